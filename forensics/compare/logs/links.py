"""Compares where the links of two logs' messages lead, which no screen shows."""

import re
from collections.abc import Iterator

from forensics.alignment import common
from forensics.compare.logs.steps import Steps
from forensics.model.change import Change, ChangeKind
from forensics.model.conversation import Event

_INLINE = re.compile(r"\[([^\[\]\n]*)\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)[^()\n]*\)")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:[ \t]*<?([^\s>]+)", re.MULTILINE)
_WEB = ("http://", "https://")


def link_changes(steps: Steps) -> Iterator[Change]:
    for one, other in steps.paired("prompt", "prose"):
        if one.text == other.text:
            continue
        links, other_links = _links(one), _links(other)
        if not steps.share_format:
            # Each format has its own way to write a file's path, and may leave a link out.
            links, other_links = (
                [each for each in side if each[2].startswith(_WEB)] for side in (links, other_links)
            )
        links, other_links = _without(links, other_links), _without(other_links, links)
        pairs = dict(common([link[1] for link in links], [link[1] for link in other_links]))
        for at, link in enumerate(links):
            if at in pairs:
                yield _change("changed", one, other, link, other_links[pairs[at]])
            elif steps.share_format and _is_bare(link, other):
                yield _change("removed", one, other, link, None)
        for to, link in enumerate(other_links):
            if steps.share_format and to not in pairs.values() and _is_bare(link, one):
                yield _change("added", one, other, None, link)


def _links(event: Event) -> list[re.Match[str]]:
    return [*_INLINE.finditer(event.text), *_DEFINITION.finditer(event.text)]


def _without(links: list[re.Match[str]], others: list[re.Match[str]]) -> list[re.Match[str]]:
    """A link whose label alone differs is a matter of wording."""
    spare = [other.groups() for other in others]
    left = []
    for link in links:
        if link.groups() in spare:
            spare.remove(link.groups())
        else:
            left.append(link)
    return left


def _is_bare(link: re.Match[str], event: Event) -> bool:
    """Whether the message has the link's label and not its target. If it lacks both, words were lost."""
    return link[1] in event.text and link[2] not in event.text


def _change(
    kind: ChangeKind, one: Event, other: Event, link: re.Match[str] | None, other_link: re.Match[str] | None
) -> Change:
    label = next(each[1] for each in (link, other_link) if each)
    return Change(
        kind,
        link[2] if link else "",
        other_link[2] if other_link else "",
        one.source_of(*link.span(2)) if link else one.source,
        other.source_of(*other_link.span(2)) if other_link else other.source,
        leading=f"[{label}](",
        trailing=")",
        proof=("anchored",),
    )
