"""Says what an edit does to the findings, such as "cutpoint L305 became L385"."""

from collections.abc import Iterator
from itertools import zip_longest

from forensics.findings import Rules, find
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.model.source import Source


def effects_of(before: str, after: str, rules: Rules) -> tuple[str, ...]:
    """Each text is the same passage of prose, as one record has it."""
    earlier, later = _findings_in(before, rules), _findings_in(after, rules)
    kinds = dict.fromkeys(finding.kind for finding in (*earlier, *later))
    return tuple(
        effect
        for kind in kinds
        for effect in _differences(
            *([each for each in side if each.kind == kind] for side in (earlier, later))
        )
    )


def _findings_in(text: str, rules: Rules) -> list[Finding]:
    return find(Conversation("", "passage", (Event("prose", text, Source("")),), markdown=False), rules)


def _differences(earlier: list[Finding], later: list[Finding]) -> Iterator[str]:
    gone, new = (
        [each for each in side if each.value not in [other.value for other in others]]
        for side, others in ((earlier, later), (later, earlier))
    )
    for one, other in zip_longest(gone, new):
        if one and other:
            yield f"{_named(one)} became {_value(other)}"
        else:
            yield f"{_named(one)} is gone" if one else f"{_named(other)} is new"


def _named(finding: Finding) -> str:
    return f"{finding.kind.replace('_', ' ')} {_value(finding)}".strip()


def _value(finding: Finding) -> str:
    return "" if finding.value is None else f"{'L' * (finding.kind == 'cutpoint')}{finding.value}"
