"""One record of a run, as events in order."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from forensics.model.source import Problem, Source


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
    # The character of the page that a fetch was asked to begin at.
    offset: int | None = None
    command: str | None = None
    query: str | None = None
    asks_approval: bool | None = None
    # True where a script computed some argument, so that the log does not hold its value.
    computed: bool | None = None
    # The arguments given beside a command, such as its folder and its output limit.
    options: str = field(default="", compare=False)
    # True where a sub-agent made the call on the run's behalf.
    sub_agent: bool | None = None


@dataclass(frozen=True, slots=True)
class LateCut:
    """A cut that the app made in an output after logging it whole. `sent` is what the model got."""

    sent: str
    original_tokens: int
    kept_tokens: int


EventKind = Literal[
    "instructions", "prompt", "prose", "reasoning", "tool_call", "tool_output", "row", "timer", "gap"
]
"""`instructions` are injected and never drawn. A `row` is the app's own label, such as "Ran 2 commands".
A `gap` stands for whatever lies between two screenshots that do not overlap, or for text that a log
left out."""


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
    late_cut: LateCut | None = None
    # Of an output: whether the log marks its call as failed, and the HTTP status if the log gives one.
    failed: bool | None = None
    status: int | None = None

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
        boxes = [other.box for other in others if other.box and replace(other, box=source.box) == source]
        return replace(source, box=source.box.union(*boxes))


# An app's live timer stops when the answer starts, and can be this much below a turn's `answer_after`.
TIMER_SLACK_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn's logged timings. `answer_after` is the seconds until the final answer began to stream."""

    index: int
    source: Source
    started: datetime | None = None
    seconds: float | None = None
    answer_after: float | None = None
    finished: bool | None = None
    model: str | None = None
    effort: str | None = None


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
    # The Codex rollout that holds the earlier turns of a fork or a revert. A revert keeps its thread's `id`.
    parent_id: str | None = None
    # Of a sub-agent's own log, the session that started it.
    spawned_by: str | None = None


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
    # The path and SHA-256 of each other file that earlier turns were read from, nearest first.
    inherited: tuple[tuple[str, str], ...] = ()
    # True for the log of a sub-agent, or of a thread that the app runs for itself, such as its reviewer.
    of_sub_agent: bool = False
    # True where a sub-agent's log may begin with a copy of its parent's turns.
    copies_parent: bool = False
    # How many sub-agents' own logs were joined to it. None are needed where it holds their calls itself.
    sub_agent_logs: int = 0
    # The code page that it was read in, if it is not Unicode. Letters outside ASCII may then be wrong.
    guessed_encoding: str | None = None
    # Where a format holds the chats of several apps, the one whose tools wrote this chat's output.
    tools_of: str | None = None

    def without_turns(self, indexes: Collection[int]) -> "Conversation":
        events = tuple(event for event in self.events if event.turn not in indexes)
        return replace(self, events=events, turns=tuple(t for t in self.turns if t.index not in indexes))
