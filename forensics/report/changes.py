"""How verdicts and changes are named and numbered, so that the terminal and the page agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from forensics.compare.logs import word_changes
from forensics.model.change import Answer, Change, ChangeKind, Comparison, Condition, Verdict
from forensics.model.conversation import Anomaly, Event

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
# Two logs are compared character for character, so there is nothing to measure.
_CONDITIONS: dict[Condition, str] = {
    "anchored": "It lies at the same place in both records.",
    "comparable": "Both records keep this kind of text.",
    "ordered": "The words are not merely in another place.",
}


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
        said = _CONDITIONS | {each.condition: each.sentence for each in self.change.measurements}
        return [(condition.capitalize(), said[condition]) for condition in self.change.proof]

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
    copies = ((anomaly.text, anomaly.source), (anomaly.other_text, anomaly.other_source))
    return word_changes(*(Event("prose", text or "", source or anomaly.source) for text, source in copies))


def percent_compared(comparison: Comparison) -> int:
    """Rounded down: 99.6% is not everything."""
    return math.floor(round(comparison.coverage * 100, 6))
