"""A rollout holds each message up to three times, and the reader keeps one. An edit may be in another."""

from collections.abc import Iterator
from dataclasses import replace

from forensics.compare.logs import word_changes
from forensics.inputs.text import open_lines
from forensics.model.change import Change
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from forensics.transcripts.records import record_in
from forensics.transcripts.values import object_of, parts_text


def changed_copies(sealed: Conversation, present: Conversation) -> Iterator[Change]:
    for one, other in (*_answers(sealed, present), *_prompts(sealed, present)):
        for change in word_changes(one, other):
            yield replace(change, proof=(*change.proof, "comparable", "ordered"))


def _answers(sealed: Conversation, present: Conversation) -> Iterator[tuple[Event, Event]]:
    answers = {event.text: event for event in sealed.events if event.kind == "prose"}
    known = {(each.text, each.other_text) for each in sealed.anomalies}
    for anomaly in present.anomalies:
        if anomaly.kind == "copies_differ" and (anomaly.text, anomaly.other_text) not in known:
            copies = [(anomaly.text, anomaly.source), (anomaly.other_text, anomaly.other_source)]
            for (kept, _), (text, source) in (copies, copies[::-1]):
                if kept in answers and source:
                    yield answers[kept], Event("prose", text or "", source)


def _prompts(sealed: Conversation, present: Conversation) -> Iterator[tuple[Event, Event]]:
    """The model's copy of a prompt may rightly differ from the one shown, so it is held against its like."""
    for (shown, one), (other_shown, other) in zip(_as_sent(sealed), _as_sent(present), strict=False):
        if one and other and shown == other_shown:
            yield one, other


def _as_sent(log: Conversation) -> Iterator[tuple[str, Event | None]]:
    prompts = [event for event in log.events if event.kind == "prompt" and event.mirrors]
    wanted = {source.line for event in prompts for source in (event.source, *event.mirrors)}
    sent: dict[int | None, Event] = {}
    with open_lines(log.path) as lines:
        for number, line in enumerate(lines, 1):
            item = object_of(record_in(line), "payload") if number in wanted else {}
            if item.get("role") == "user":
                sent[number] = Event("prompt", parts_text(item.get("content")), Source(log.path, number))
    for event in prompts:
        yield event.text, sent.get(event.source.line) or sent.get(event.mirrors[0].line)
