"""Says what an edit does to the findings, such as "cutpoint L305 became L385"."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from forensics.findings import Rules, find
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.model.source import Source


class Excerpt(NamedTuple):
    """An edit's words with their surroundings, all as one record has them."""

    leading: str
    words: str
    trailing: str


def effects_of(before: Excerpt, after: Excerpt, rules: Rules) -> tuple[str, ...]:
    """The findings that this edit alters, without those that only a nearby edit alters."""
    earlier, later = _findings_in(" ".join(before), rules), _findings_in(" ".join(after), rules)
    undone = _findings_in(" ".join(after._replace(words=before.words)), rules)
    done = _findings_in(" ".join(before._replace(words=after.words)), rules)
    gone, new = _only_in(_only_in(earlier, later), done), _only_in(_only_in(later, earlier), undone)
    return tuple(
        effect
        for kind in dict.fromkeys(finding.kind for finding in (*gone, *new))
        for effect in _worded(*([each for each in side if each.kind == kind] for side in (gone, new)))
    )


def _only_in(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    known = [(other.kind, other.value) for other in others]
    return [finding for finding in findings if (finding.kind, finding.value) not in known]


def _findings_in(text: str, rules: Rules) -> list[Finding]:
    return find(Conversation("", "passage", (Event("prose", text, Source("")),), markdown=False), rules)


def _worded(gone: list[Finding], new: list[Finding]) -> Iterator[str]:
    for one, other in zip_longest(gone, new):
        if one and other:
            yield f"{_named(one)} became {_value(other)}"
        else:
            yield f"{_named(one)} is gone" if one else f"{_named(other)} is new"


def _named(finding: Finding) -> str:
    return f"{finding.kind.replace('_', ' ')} {_value(finding)}".strip()


def _value(finding: Finding) -> str:
    return "" if finding.value is None else f"{'L' * (finding.kind == 'cutpoint')}{finding.value}"
