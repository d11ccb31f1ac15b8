"""How verdicts and changes are named and numbered, so that the terminal and the page agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from forensics.model.change import Answer, Change, ChangeKind, Comparison, Condition, Verdict
from forensics.model.conversation import Anomaly

# Gravest first.
VERDICT_NAMES: Mapping[Verdict, str] = {
    "edited": "Edited",
    "inconclusive": "Inconclusive",
    "display_only": "Display changes only",
    "unchanged": "Unchanged",
}
_TITLES: Mapping[ChangeKind, str] = {
    "changed": "Words changed",
    "removed": "Words removed",
    "added": "Words added",
    "duplicate_render": "Shown twice, recorded once",
    "timer_drift": "The timer differs",
    "timer_removed": "The timer is gone",
    "panel_collapsed": "Activity folded away",
    "unlogged_activity": "Activity that the log lacks",
    "unclear": "This cannot be settled",
}
_DECIDED: Mapping[Answer, str] = {
    "same": "a person found no edit",
    "edit": "a person confirmed an edit",
    "unsure": "a person could not tell",
}
_CONDITIONS: Mapping[Condition, str] = {
    "anchored": "it lies within a message that otherwise agrees, or at its proven end",
    "visible": "nothing covers, cuts or fades the place",
    "comparable": "the words belong to the text around them, and not to the app",
    "ordered": "they are not merely in another place",
    "read": "a second reading rules out the other wording",
}
_CONTEXT_WORDS = 6


@dataclass(frozen=True)
class Entry:
    number: int
    change: Change

    @property
    def title(self) -> str:
        return _TITLES[self.change.kind]

    @property
    def tone(self) -> Verdict:
        return self.change.verdict

    @property
    def proof(self) -> list[tuple[str, str]]:
        """Each condition that an edit met, by name and in plain words."""
        return [(condition.capitalize(), _CONDITIONS[condition]) for condition in self.change.proof]

    @property
    def caveat(self) -> str | None:
        if self.change.decision:
            return _DECIDED[self.change.decision]
        if self.tone == "edited":
            return None
        return "explained by the log" if self.change.expected else "not counted as an edit"


def entries_of(comparison: Comparison) -> list[Entry]:
    """The changes, gravest first and otherwise in their own order."""
    gravity = list(VERDICT_NAMES)
    changes = sorted(comparison.changes, key=lambda change: gravity.index(change.verdict))
    return [Entry(number, change) for number, change in enumerate(changes, 1)]


def differences_in(anomaly: Anomaly) -> list[Change]:
    """Where a log's two copies of a message part. One digit is hard to spot in two whole reports."""
    one, other = (anomaly.text or "").split(), (anomaly.other_text or "").split()
    agreeing = Levenshtein.opcodes(one, other).as_matching_blocks()
    differences = []
    start = other_start = shared = 0
    for block in agreeing:
        if block.a > start or block.b > other_start:
            differences.append(
                Change(
                    "changed",
                    " ".join(one[start : block.a]),
                    " ".join(other[other_start : block.b]),
                    anomaly.source,
                    anomaly.other_source,
                    leading=" ".join(one[start - min(shared, _CONTEXT_WORDS) : start]),
                    trailing=" ".join(one[block.a : block.a + min(block.size, _CONTEXT_WORDS)]),
                )
            )
        start, other_start, shared = block.a + block.size, block.b + block.size, block.size
    return differences


def percent_compared(comparison: Comparison) -> int:
    """Rounded down: 99.6% is not everything."""
    return math.floor(round(comparison.coverage * 100, 6))
