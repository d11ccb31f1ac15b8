"""The types that every stage shares. A screenshot and a transcript both become a `Conversation`."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who wants none."""


class Box(NamedTuple):
    """A rectangle in the file's own pixels. Right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle_y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds_middle_of(self, other: "Box") -> bool:
        return self.left <= other.middle_x <= self.right and self.top <= other.middle_y <= self.bottom

    def shared_width(self, other: "Box") -> int:
        """Negative when the boxes are apart, by the size of the gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> int:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def overlaps(self, other: "Box") -> bool:
        return self.shared_width(other) > 0 and self.shared_height(other) > 0

    def union(self, *others: "Box") -> "Box":
        lefts, tops, rights, bottoms = zip(self, *others, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, across: int, down: int) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def clipped(self, bounds: "Box") -> "Box":
        return Box(
            max(self.left, bounds.left),
            max(self.top, bounds.top),
            min(self.right, bounds.right),
            min(self.bottom, bounds.bottom),
        )


@dataclass(frozen=True, slots=True)
class Source:
    """Where something stands in an input: a line from 1, a box in an image, or a JSON pointer."""

    path: str
    line: int | None = None
    box: Box | None = None
    pointer: str | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """Something unreadable, ambiguous or unpaired. As a note, it is only worth knowing."""

    path: str
    message: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Span:
    """The source of an event's text from offset `start` up to the next span."""

    start: int
    source: Source


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One thing asked of a tool. A `web.run` call that opens three pages is three of these."""

    name: str
    action: str | None = None
    url: str | None = None
    ref_id: str | None = None
    lineno: int | None = None
    response_length: str | None = None
    position: int | None = None
    command: str | None = None
    query: str | None = None
    asks_approval: bool | None = None
    # True where a script computed some argument, so that the log does not hold its value.
    computed: bool | None = None


EventKind = Literal[
    "instructions", "prompt", "prose", "reasoning", "tool_call", "tool_output", "row", "timer", "gap"
]
"""`instructions` are injected and never drawn. A `row` is the app's own label, such as "Ran 2 commands".
A `gap` stands for whatever lies between two screenshots that do not overlap."""


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    text: str
    source: Source
    turn: int = 0
    time: datetime | None = None
    spans: tuple[Span, ...] = ()
    # Offsets of characters that OCR was unsure of.
    doubtful: frozenset[int] = frozenset()
    # True for a turn's final answer, False for commentary, None where the record does not say.
    final: bool | None = None
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    seconds: float | None = None
    # Rolled back: still in the log, but no longer drawn.
    withdrawn: bool = False
    # Where the log repeats this very event.
    mirrors: tuple[Source, ...] = ()
    # `text` is only part of what there was: the log shortened it, or it is tool text of a huge log.
    shortened: bool = False
    # Output that the log wrote down for itself and the model was not sent.
    stored: bool = False

    def source_of(self, start: int, end: int) -> Source:
        """The place of `text[start:end]`: its first line, or the box around its words in one image."""
        if not self.spans:
            return self.source
        first = max(bisect_right(self.spans, start, key=lambda span: span.start) - 1, 0)
        last = bisect_right(self.spans, end - 1, key=lambda span: span.start)
        source = self.spans[first].source
        if source.box is None:
            return source
        others = [span.source for span in self.spans[first + 1 : last]]
        boxes = [other.box for other in others if other.box and other.path == source.path]
        return replace(source, box=source.box.union(*boxes))


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn's logged timings. `answer_after` is the seconds until the final answer began to stream."""

    index: int
    source: Source
    started: datetime | None = None
    seconds: float | None = None
    answer_after: float | None = None
    finished: bool | None = None


@dataclass(frozen=True, slots=True)
class Anomaly:
    """A place where a log disagrees with itself. For `copies_differ`, the two texts are given."""

    kind: Literal["copies_differ", "records_after_turn", "repeated_ordinal"]
    message: str
    source: Source
    other_source: Source | None = None
    text: str | None = None
    other_text: str | None = None


@dataclass(frozen=True, slots=True)
class Session:
    """What a record says about its run. None means "not recorded"."""

    id: str | None = None
    app: str | None = None
    model: str | None = None
    effort: str | None = None
    started: datetime | None = None
    ended: datetime | None = None
    timezone: str | None = None
    cwd: str | None = None
    context_tokens: int | None = None
    context_window: int | None = None


@dataclass(frozen=True, slots=True)
class RecordCounts:
    used: int = 0
    skipped: int = 0
    unknown: int = 0
    damaged: int = 0


@dataclass(frozen=True, slots=True)
class Conversation:
    path: str
    format: str
    events: tuple[Event, ...]
    session: Session = Session()
    turns: tuple[Turn, ...] = ()
    # What the format can hold. Where it cannot, absence is no evidence.
    records_calls: bool = False
    records_web_output: bool = False
    # False for pasted text, where prompts, prose and the app's rows are not told apart.
    marks_speakers: bool = True
    # False where the text is already as drawn (pasted or pictured), so `*` and `#` are literal.
    markdown: bool = True
    counts: RecordCounts = RecordCounts()
    anomalies: tuple[Anomaly, ...] = ()
    problems: tuple[Problem, ...] = ()
    notes: tuple[Problem, ...] = ()


Basis = Literal["observed", "claimed"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One fact. `details` holds the fields of its kind, such as `unit` or `total`; JSON shows them inline."""

    kind: str
    value: int | str | None
    basis: Basis
    text: str
    source: Source
    details: Mapping[str, object] = field(default_factory=dict, metadata={"inline": True})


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


@dataclass(frozen=True, slots=True)
class Uncompared:
    """A stretch of either record that was left out of the comparison."""

    text: str
    source: Source
    reason: str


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
