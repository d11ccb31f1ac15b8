"""A run's steps in order, each in a line."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.study.run import Step
from forensics.study.self_report.sections import without_markup

_LONGEST_TEXT = 240
_LONGEST_READ = 4 * _LONGEST_TEXT
_MOST_STEPS = 1000
_NOTABLE = frozenset({"cutpoint", "truncation", "cache_miss", "fetch_error", "internal_leak", "chunk_index"})


def timeline(conversation: Conversation, findings: Sequence[Finding]) -> tuple[Step, ...]:
    """Prompts, calls and prose, each followed by the notable findings in it. Tool output shows only those."""
    waiting = [finding for finding in findings if finding.kind in _NOTABLE]
    start = conversation.session.started
    steps: list[Step] = []
    for event in conversation.events:
        seconds = _seconds_between(start, event.time)
        steps += [Step(kind, _one_line(text), event.source, seconds) for kind, text in _describe(event)]
        here = [finding for finding in waiting if stands_in(finding.source, event)]
        steps += [_finding_step(finding, seconds) for finding in here]
        waiting = [finding for finding in waiting if finding not in here]
        if len(steps) >= _MOST_STEPS:
            return (*steps, Step("gap", "Later steps are left out.", event.source))
    return (*steps, *(_finding_step(finding, None) for finding in waiting))


def _describe(event: Event) -> Iterator[tuple[str, str]]:
    if event.kind == "tool_call":
        for call in event.calls:
            line = None if call.lineno is None else f"at line {call.lineno}"
            line = f"at character {call.offset}" if call.offset else line
            chunk = None if call.position is None else f"position {call.position}"
            target = call.command or call.url or call.query or call.ref_id
            yield "call", " ".join(filter(None, (call.name, call.action, target, line, chunk)))
    elif event.kind in ("prompt", "prose", "row", "timer") and event.text.strip():
        kind = "withdrawn" if event.withdrawn else "answer" if event.final else event.kind
        yield kind, without_markup(event.text[:_LONGEST_READ]) if event.kind == "prose" else event.text


def places_of(event: Event) -> list[Source]:
    return [event.source, *(span.source for span in event.spans)]


def stands_in(source: Source, event: Event) -> bool:
    places = places_of(event)
    if box := source.box:
        return any(p.path == source.path and p.box and p.box.overlaps(box) for p in places)
    return source in places


def _finding_step(finding: Finding, seconds: float | None) -> Step:
    text = f"{finding.kind.replace('_', ' ')}, {finding.basis}: {finding.text}"
    return Step("finding", _one_line(text), finding.source, seconds)


def _one_line(text: str) -> str:
    words = " ".join(text[:_LONGEST_READ].split())
    # At a space, so that no half of a user name is left for redaction to miss.
    return words if len(words) <= _LONGEST_TEXT else words[:_LONGEST_TEXT].rpartition(" ")[0] + " …"


def _seconds_between(start: datetime | None, moment: datetime | None) -> float | None:
    return (moment - start).total_seconds() if start and moment else None
