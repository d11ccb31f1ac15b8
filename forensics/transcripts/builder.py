"""The conversation under construction. Readers add to it; it numbers turns and keeps the accounts."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from itertools import accumulate
from typing import Any, Protocol, runtime_checkable

from forensics.model.conversation import (
    Anomaly,
    Conversation,
    Event,
    EventKind,
    RecordCounts,
    Session,
    Span,
    ToolCall,
    Turn,
)
from forensics.model.source import Problem, Source
from forensics.transcripts.unread import Signs, names_a_call_or_message, unread_lines, unread_message
from forensics.transcripts.values import JsonObject

NumberedLine = tuple[int, str]
Records = Iterable[tuple[Source, JsonObject]]

# Characters of tool text that a conversation keeps whole. Past that, each event keeps only its start.
KEPT_TOOL_TEXT = 16_000_000
_KEPT_START = 240
_MOST_PROBLEMS = 20


class Watcher(Protocol):
    """Sees each tool call and output whole, as it is read, even where the conversation will not keep it."""

    def begin(self, format_name: str) -> None: ...

    def see(self, index: int, event: Event) -> None: ...


@runtime_checkable
class MarkerWatcher(Watcher, Protocol):
    """A watcher that looks for the apps' markers in the output that it sees."""

    def name_tools(self, app: str) -> None: ...

    def unread_markers(self) -> Iterable[Source]:
        """The places of what looks like a marker, and matches no rule."""


@dataclass(frozen=True, slots=True)
class Format:
    """`name` begins with the app's. Both functions take a record stream, a JSON document or text lines."""

    name: str
    recognises: Callable[[Any], bool]
    read: Callable[[Any, "ConversationBuilder"], None]
    records_calls: bool = True
    records_web_output: bool = False
    # Of a text format, what its calls and speakers look like.
    signs: Signs | None = None


class ConversationBuilder:
    def __init__(
        self,
        path: str,
        form: Format,
        watcher: Watcher | None = None,
        *,
        inherit: bool = True,
        line_numbers: Sequence[int] | None = None,
    ) -> None:
        """Readers of text count lines from 1. `line_numbers` are the file's own, if they differ."""
        self.path = path
        self.inherit = inherit
        self.inherited: list[tuple[str, str]] = []
        self.events: list[Event] = []
        self.turns: list[Turn] = []
        self.anomalies: list[Anomaly] = []
        self.notes: list[Problem] = []
        self.session: dict[str, Any] = {}
        self.records_calls = form.records_calls
        self.records_web_output = form.records_web_output
        self.marks_speakers = True
        self.markdown = True
        self.of_sub_agent = self.copies_parent = False
        # The time of the record being read, which its events take.
        self.time: datetime | None = None
        self._format = form.name
        self._watcher = watcher
        self._problems: list[Problem] = []
        self._counts = asdict(RecordCounts())
        self._unknown: dict[str, Source] = {}
        self._room = KEPT_TOOL_TEXT
        self._tools_of: str | None = None
        self._line_numbers = line_numbers
        # By the number of a line that was read as a call or a speaker, the rest of its text.
        self._consumed: dict[int, str] = {}
        self._unread: list[Source] = []
        self._misses_calls = False
        if watcher:
            watcher.begin(form.name)

    @property
    def turn(self) -> int:
        return len(self.turns) - 1 if self.turns else 0

    def at_time(self, time: datetime | None) -> None:
        self.time = time
        if time:
            self.session.setdefault("started", time)
            self.session["ended"] = time

    def describe(self, **facts: object) -> None:
        """Sets session facts. The last value that a log gives for each is the one that stands."""
        self.session.update((name, value) for name, value in facts.items() if value is not None)

    def name_tools(self, app: str) -> None:
        """For a format that holds the chats of several apps. It comes before the first event."""
        self._tools_of = app
        if isinstance(self._watcher, MarkerWatcher):
            self._watcher.name_tools(app)

    def source(self, number: int) -> Source:
        return Source(self.path, self._line_numbers[number - 1] if self._line_numbers else number)

    def begin_turn(self, source: Source) -> None:
        self.turns.append(Turn(len(self.turns), source, self.time))

    def amend_turn(self, **facts: Any) -> None:
        if self.turns:
            self.turns[-1] = replace(self.turns[-1], **facts)

    def add(self, kind: EventKind, text: str, source: Source, **fields: Any) -> None:
        event = Event(kind, text, source, self.turn, self.time, **fields)
        if kind in ("prose", "tool_call") and self.turns and not self.turns[-1].model:
            self.amend_turn(model=self.session.get("model"), effort=self.session.get("effort"))
        if kind in ("tool_call", "tool_output") and self._watcher:
            self._watcher.see(len(self.events), event)
        if kind in ("tool_call", "tool_output", "instructions") and self.marks_speakers:
            self._room -= len(text)
            if self._room < 0 and len(text) > _KEPT_START:
                fields.update(spans=(), shortened=True, late_cut=None)
                event = Event(kind, text[:_KEPT_START], source, event.turn, event.time, **fields)
        self.events.append(event)

    def add_call(
        self,
        text: str,
        source: Source,
        calls: Sequence[ToolCall],
        call_id: str | None,
        *,
        sub_agent: bool = False,
    ) -> None:
        self.add("tool_call", text, source, calls=_made_by(calls, sub_agent), call_id=call_id)

    def add_result(self, text: str, source: Source, call_id: str | None, *, failed: bool | None) -> None:
        """Unless it is blank and did not fail."""
        if failed or text.strip():
            self.add("tool_output", text, source, call_id=call_id, failed=failed)

    def add_call_lines(
        self, lines: Sequence[NumberedLine], calls: Sequence[ToolCall], *, sub_agent: bool = False
    ) -> str:
        """For a text export, whose calls have no ids. Gives one for the call's output."""
        call_id = f"line {lines[0][0]}"
        self.say_lines("tool_call", lines, calls=_made_by(calls, sub_agent), call_id=call_id)
        return call_id

    def say_around(
        self, omission: re.Pattern[str], kind: EventKind, text: str, source: Source, **fields: Any
    ) -> None:
        """Adds a message, with a gap wherever the log put `omission` in place of words."""
        pieces = omission.split(text)
        if len(pieces) == 1:
            self.say(kind, text, source, **fields)
            return
        if kind == "prompt":
            self.begin_turn(source)
        for place, piece in enumerate(pieces):
            if place:
                self.add("gap", "", source)
            if piece.strip():
                self.add(kind, piece.strip(), source, **fields)

    def say(self, kind: EventKind, text: str, source: Source, **fields: Any) -> None:
        """Adds a message unless it is blank. A prompt begins a turn."""
        if text.strip():
            if kind == "prompt":
                self.begin_turn(source)
            self.add(kind, text, source, **fields)

    def say_lines(self, kind: EventKind, lines: Sequence[NumberedLine], **fields: Any) -> None:
        """Adds lines of a text file as one event, without the blank ones at either end."""
        filled = [index for index, (_, text) in enumerate(lines) if text.strip()]
        if not filled:
            return
        numbers, texts = zip(*lines[filled[0] : filled[-1] + 1], strict=True)
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        spans = tuple(Span(start, self.source(n)) for start, n in zip(starts, numbers, strict=False))
        self.say(kind, "\n".join(texts), spans[0].source, spans=spans, **fields)
        self.used()
        if kind == "tool_call":
            self.consume(numbers[0])

    def consume(self, number: int, rest: str = "") -> None:
        """The line was read as the format's own syntax, but for `rest`."""
        self._consumed[number] = rest

    def check_consumed(self, lines: Sequence[str], signs: Signs) -> None:
        for number in unread_lines(lines, signs, self._consumed):
            self.unread(self.source(number))

    def unread(self, source: Source) -> None:
        """A call or a speaker may stand here, so one that is not found proves nothing."""
        self._unread.append(source)
        self._misses_calls = True

    def amend(self, index: int, **fields: Any) -> None:
        self.events[index] = replace(self.events[index], **fields)

    def withdraw(self, turns: Collection[int]) -> None:
        """Marks turns that were rolled back."""
        for index, event in enumerate(self.events if turns else ()):
            if event.turn in turns:
                self.amend(index, withdrawn=True)

    def used(self) -> None:
        self._counts["used"] += 1

    def skipped(self) -> None:
        self._counts["skipped"] += 1

    def unknown(self, type_name: str, source: Source, *, has_content: bool = False) -> None:
        """`has_content` is true for a record with the fields of a message or a call."""
        self._counts["unknown"] += 1
        if has_content or names_a_call_or_message(type_name):
            self.unread(source)
        elif len(self._unknown) < _MOST_PROBLEMS:
            self._unknown.setdefault(type_name[:80], source)

    def damaged(self, message: str, source: Source) -> None:
        self._counts["damaged"] += 1
        if self._counts["damaged"] <= _MOST_PROBLEMS:
            self.problem(message, source)

    def missing(self, message: str, source: Source) -> None:
        """Part of the conversation is not there, so a call that is not found proves nothing."""
        self.add("gap", "", source, shortened=True)
        self.problem(message, source)

    def problem(self, message: str, source: Source) -> None:
        self._problems.append(Problem(source.path, message, source.line))

    def finish(self) -> Conversation:
        self._mark_final_answers()
        if isinstance(self._watcher, MarkerWatcher):
            self._unread += self._watcher.unread_markers()
        return Conversation(
            self.path,
            self._format,
            tuple(self.events),
            Session(**self.session),
            tuple(self.turns),
            self.records_calls and not self._misses_calls,
            self.records_web_output,
            self.marks_speakers,
            self.markdown,
            RecordCounts(**self._counts),
            tuple(self.anomalies),
            tuple(self._all_problems()),
            tuple(self._all_notes()),
            tuple(self.inherited),
            self.of_sub_agent,
            self.copies_parent,
            tools_of=self._tools_of,
        )

    def _mark_final_answers(self) -> None:
        """Where the log is silent, prose that closes a turn is its answer and earlier prose is commentary."""
        if not self.marks_speakers:
            return
        unfinished = {turn.index for turn in self.turns if turn.finished is False}
        closed = {event.turn for event in self.events if event.final}
        answer: Source | None = None
        for index in reversed(range(len(self.events))):
            event = self.events[index]
            if event.kind == "prose" and event.final is None:
                # A gap can part one answer into several events.
                is_parted = event.source == answer and self.events[index + 1].kind == "gap"
                if event.turn in closed and not is_parted:
                    self.amend(index, final=False)
                elif event.turn not in unfinished:
                    self.amend(index, final=True)
                    answer = event.source
            if event.kind in ("prose", "tool_call"):
                closed.add(event.turn)

    def _all_problems(self) -> Iterator[Problem]:
        yield from self._problems
        if self._unread:
            first, *others = sorted(dict.fromkeys(self._unread), key=lambda source: source.line or 0)
            yield Problem(first.path, unread_message(self._format, first, others), first.line)
        if (more := self._counts["damaged"] - _MOST_PROBLEMS) > 0:
            yield Problem(self.path, f"{more} more records are damaged. Copy the original again.")
        if all(
            event.kind in ("instructions", "gap") or not (event.text or event.calls) for event in self.events
        ):
            remedy = "If the chat had any, its format may be newer than this version of forensics."
            yield Problem(self.path, f"read as {self._format}, it holds no message or tool call. {remedy}")

    def _all_notes(self) -> Iterator[Problem]:
        yield from self.notes
        for name, source in self._unknown.items():
            yield Problem(source.path, f"records of the unknown type {name!r} were passed over.", source.line)


def _made_by(calls: Sequence[ToolCall], sub_agent: bool) -> tuple[ToolCall, ...]:
    return tuple(replace(call, sub_agent=True) for call in calls) if sub_agent else tuple(calls)
