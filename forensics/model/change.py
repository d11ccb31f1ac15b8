"""How two records of one run differ."""

from dataclasses import dataclass, field
from typing import Literal

from forensics.model.conversation import Anomaly
from forensics.model.source import Source

ChangeKind = Literal[
    "changed",
    "removed",
    "added",
    "duplicate_render",
    "timer_drift",
    "timer_removed",
    "panel_collapsed",
    "unlogged_activity",
    "unclear",
]
EDITS: frozenset[ChangeKind] = frozenset({"changed", "removed", "added"})
Verdict = Literal["edited", "inconclusive", "display_only", "unchanged"]
Condition = Literal["anchored", "visible", "comparable", "ordered", "read"]
"""What must be shown before a difference is an edit. Text has no pixels, so there two do not apply."""
Answer = Literal["same", "edit", "unsure"]
Outcome = Literal["agrees", "differs", "not compared"]
_DECIDED: dict[Answer, Verdict] = {"same": "unchanged", "edit": "edited", "unsure": "inconclusive"}


@dataclass(frozen=True, slots=True)
class Moment:
    """Words that came or went in a recording. `source` is a frame that shows them."""

    time: float
    kind: Literal["appeared", "vanished"]
    text: str
    source: Source


@dataclass(frozen=True, slots=True)
class Measurement:
    """What showed that a difference met one condition."""

    condition: Condition
    sentence: str
    # The figures in the sentence, by name.
    values: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Change:
    """One difference. A side with no words has the source of the place where they would stand."""

    kind: ChangeKind
    before: str
    after: str
    before_source: Source | None = None
    after_source: Source | None = None
    # The agreeing words on either side, for display.
    leading: str = ""
    trailing: str = ""
    reason: str | None = None
    # By how many nats the pixels prefer their own wording to the other record's.
    evidence: float | None = None
    expected: bool | None = None
    # What the edit does to the findings, such as "cutpoint L305 became L385".
    effects: tuple[str, ...] = ()
    # Depends only on the files' content and the change's place in them.
    id: str = ""
    # The conditions that an edit met.
    proof: tuple[Condition, ...] = ()
    # The condition that an unclear change did not meet.
    failed: Condition | None = None
    # What a person who looked at it decided.
    decision: Answer | None = None
    # In a recording, what later stood where these words had come to rest.
    replacement: Moment | None = None
    # For each condition in `proof`.
    measurements: tuple[Measurement, ...] = field(default=(), hash=False)

    @property
    def verdict(self) -> Verdict:
        """That of a comparison with no other change."""
        if self.decision:
            return _DECIDED[self.decision]
        if self.kind in EDITS:
            return "edited"
        return "inconclusive" if self.kind == "unclear" else "display_only"


@dataclass(frozen=True, slots=True)
class Uncompared:
    """A stretch of either record that was left out of the comparison."""

    text: str
    source: Source
    reason: str


@dataclass(frozen=True, slots=True)
class Phrase:
    """Neighbouring words of one line, with what the comparison made of them."""

    text: str
    source: Source
    outcome: Outcome
    # Tells the two records apart. It does not say which is the earlier.
    record: int
    message: int
    is_prompt: bool
    opens_line: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    verdict: Verdict
    coverage: float
    changes: tuple[Change, ...] = ()
    # The verdict in one plain sentence.
    summary: str = ""
    # Why it is inconclusive, each with what to capture instead.
    reasons: tuple[str, ...] = ()
    not_compared: tuple[Uncompared, ...] = ()
    anomalies: tuple[Anomaly, ...] = ()
    # What the tool found by itself. `verdict` follows a person's decisions.
    unreviewed_verdict: Verdict | None = None
    # What a person decided about `reasons`.
    decision: Answer | None = None
    # Of the recordings among the records.
    timeline: tuple[Moment, ...] = ()
    # The prompts and prose of both records. Kept only if there are `reasons`, for a person to judge by.
    phrases: tuple[Phrase, ...] = field(default=(), metadata={"private": True})

    @property
    def is_reviewed(self) -> bool:
        return bool(self.decision) or any(change.decision for change in self.changes)
