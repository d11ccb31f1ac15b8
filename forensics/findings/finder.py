"""Goes through a conversation's events, and hands each to the code for its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forensics.findings.claims import Claims, claims_in
from forensics.findings.coverage import chunk_coverage
from forensics.findings.fetch_errors import FetchErrors
from forensics.findings.outputs import Outputs
from forensics.findings.passage import Medium, Passage
from forensics.findings.rules import Rules
from forensics.findings.subjects import Subjects
from forensics.findings.tokens import Meter, Tokenizer
from forensics.model.conversation import Conversation, Event, Span
from forensics.model.finding import Finding
from forensics.model.source import Source

_MEDIA: dict[str, Medium] = {"text": "paste", "screenshots": "picture"}


def find(conversation: Conversation, rules: Rules, tokenizer: Tokenizer | None = None) -> list[Finding]:
    """In the conversation's order, then each page's coverage."""
    finder = Finder(rules, tokenizer)
    finder.begin(conversation.format)
    if conversation.tools_of:
        finder.name_tools(conversation.tools_of)
    for index, event in enumerate(conversation.events):
        if event.kind in ("tool_call", "tool_output"):
            finder.see(index, event)
    return finder.finish(conversation)


class Finder:
    """As a reader's watcher, it sees tool output while a log streams, so none of that need stay in memory."""

    def __init__(self, rules: Rules, tokenizer: Tokenizer | None = None) -> None:
        self._rules, self._meter = rules, Meter(tokenizer or Tokenizer())
        self._claims = Claims()
        self.begin("text")

    def begin(self, format_name: str) -> None:
        self._medium = _MEDIA.get(format_name, "log")
        self._outputs = Outputs(self._rules, self._meter, format_name if self._medium == "log" else None)
        self._fetch_errors = FetchErrors(self._rules)

    def name_tools(self, app: str) -> None:
        self._outputs.tools_of = app

    def unread_markers(self) -> Sequence[Source]:
        return self._outputs.unread

    def see(self, index: int, event: Event) -> None:
        self._fetch_errors.see(index, event, self._medium)
        if event.kind == "tool_call":
            self._outputs.read_call(index, event)
        # A pictured output is read later, with its neighbours.
        elif self._medium != "picture":
            self._outputs.read_output(index, self._rules.passage(event, self._medium))

    def finish(self, conversation: Conversation) -> list[Finding]:
        events, found = conversation.events, self._outputs.found
        self._fetch_errors.add_to(found, conversation)
        subjects = Subjects(self._rules, conversation, has_fetched=self._fetch_errors.has_fetched)
        for index, event in enumerate(events):
            if event.kind in ("prose", "reasoning"):
                self._read_prose(index, event, subjects)
            elif event.kind == "timer" and event.seconds is not None:
                found[index] = [
                    Passage(event, self._medium).finding("timer", int(event.seconds), (0, len(event.text)))
                ]
            elif event.kind == "row":
                self._read_row(index, event)
            elif event.kind == "tool_output" and self._medium == "picture":
                self._read_card(index, events)
            if event.withdrawn and index in found:
                found[index] = [
                    replace(each, details={**each.details, "withdrawn": True}) for each in found[index]
                ]
        for index, finding in (*self._claims.findings(), *_logged_durations(conversation)):
            found.setdefault(index, []).append(finding)
        findings = [finding for index in sorted(found) for finding in found[index]]
        return [
            *findings,
            *self._outputs.coverage.findings(),
            *chunk_coverage(findings, conversation.records_calls),
        ]

    def _read_prose(self, index: int, event: Event, subjects: Subjects) -> None:
        passage = self._rules.passage(event, self._medium)
        shown = self._outputs.shown_calls(passage) if "web" in passage.text else ()
        for finding in (*shown, *claims_in(passage, self._rules, subjects)):
            self._claims.add(index, passage, self._fetch_errors.classified(finding))

    def _read_row(self, index: int, event: Event) -> None:
        """On a screenshot, what looks like a row may be a line of output."""
        passage = self._rules.passage(event, self._medium)
        if self._medium == "picture":
            self._outputs.read_output(index, passage, runs_off=True)
        found = self._outputs.found.setdefault(index, [])
        for hit in self._rules.hits(passage, ("row",)):
            if (finding := hit.finding(passage)) not in found:
                found.append(finding)

    def _read_card(self, index: int, events: Sequence[Event]) -> None:
        """One output may have been seen as several blocks."""
        if index and events[index - 1].kind == "tool_output":
            return
        end = next((at for at in range(index, len(events)) if events[at].kind != "tool_output"), len(events))
        runs_off = end == len(events) or events[end].kind == "gap"
        passage = self._rules.passage(_joined(events[index:end]), "picture")
        self._outputs.read_output(index, passage, runs_off=runs_off)


def _joined(events: Sequence[Event]) -> Event:
    spans: list[Span] = []
    doubtful: set[int] = set()
    offset = 0
    for event in events:
        spans += [Span(offset + span.start, span.source) for span in event.spans or [Span(0, event.source)]]
        doubtful.update(offset + at for at in event.doubtful)
        offset += len(event.text) + 1
    text = "\n".join(event.text for event in events)
    return replace(events[0], text=text, spans=tuple(spans), doubtful=frozenset(doubtful))


def _logged_durations(conversation: Conversation) -> Iterator[tuple[int, Finding]]:
    """Each after its turn's last event, rounded down as the apps show it."""
    last_events = {event.turn: index for index, event in enumerate(conversation.events)}
    for turn in conversation.turns:
        if turn.seconds is not None:
            details = {"milliseconds": round(turn.seconds * 1000)}
            text = f"{details['milliseconds']} ms"
            yield (
                last_events.get(turn.index, 0),
                Finding("timer", int(turn.seconds), "observed", text, turn.source, details),
            )
