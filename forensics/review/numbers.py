"""Asks about the doubtful numbers that would reach a run's row, and writes in what a person read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from forensics.findings.misreadings import AS_DIGITS
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.model.review import Question
from forensics.model.source import Source
from forensics.review.answers import SAME, UNSURE
from forensics.review.questions import Questions, question_id
from forensics.study.reviewer import Find

_IN_A_ROW = {
    "cutpoint": "a cutpoint",
    "total_lines": "a page’s length",
    "truncation": "the size of a cut",
}
# With the letters that OCR takes for digits, where they do not begin a word.
_NUMBER = re.compile(r"[OoIl|SB]*[0-9](?:[0-9]|[,.](?=[0-9Oo])|[OoIl|SB](?![a-km-np-z]))*")
_REPORTS_A_COUNT = re.compile(r"char|token", re.IGNORECASE)
_SHORTEST_COUNT_DIGITS = 3
_CARD = "It is the last line that a tool’s card shows, and a card may show less than it holds."


@dataclass(frozen=True, slots=True)
class _Number:
    event: int
    start: int
    end: int
    reading: str
    source: Source
    is_doubtful: bool


def proofread(
    shown: Conversation, find: Find, logged: Sequence[Finding] | None, questions: Questions
) -> tuple[Conversation, list[Finding]]:
    findings = find(shown)
    settled: dict[_Number, str] = {}
    for number, (asked, reason) in _worth_asking(shown, findings, logged).items():
        source = number.source
        files = questions.evidence([source.path])
        # One word, such as L0-L305, can hold two numbers.
        offset = len(re.split(r"\s", shown.events[number.event].text[: number.start])[-1])
        identifier = question_id("number", files[0].sha256, source.box, source.time, offset, number.reading)
        question = Question(
            identifier,
            "number",
            asked,
            files,
            (reason,),
            pictures=(questions.picture_of(source),),
            source=source,
            reading=number.reading,
        )
        answer = questions.ask(question)
        if answer and answer != UNSURE:
            settled[number] = number.reading if answer == SAME else answer
    if not settled:
        return shown, findings
    events = list(shown.events)
    for number in sorted(settled, key=lambda number: -number.start):
        events[number.event] = _retyped(events[number.event], number, settled[number])
    retyped = replace(shown, events=tuple(events))
    return retyped, [_marked(finding, list(settled)) for finding in find(retyped)]


def _worth_asking(
    shown: Conversation, findings: Sequence[Finding], logged: Sequence[Finding] | None
) -> dict[_Number, tuple[str, str]]:
    """Each with its question and the reason. Captures fill a row only where the transcript is silent."""
    kinds = _IN_A_ROW.keys() - {finding.kind for finding in logged or ()}
    doubted = [finding for finding in findings if finding.kind in kinds and finding.details.get("doubtful")]
    asked = {}
    for number in _numbers_in(shown) if doubted or logged is None else ():
        finding = next((finding for finding in doubted if _stands_in(number, finding)), None)
        question = f"Does this read {number.reading}?"
        if finding and _is_from_a_card(finding):
            asked[number] = f"Did the view stop at line {number.reading}?", _CARD
        elif finding and number.is_doubtful:
            asked[number] = question, f"OCR was unsure of a digit in {_IN_A_ROW[finding.kind]}."
        elif logged is None and number.is_doubtful and _may_be_a_count(number, shown.events[number.event]):
            asked[number] = question, "OCR was unsure of a digit in a count that the agent reports."
    return asked


def _numbers_in(shown: Conversation) -> Iterator[_Number]:
    for index, event in enumerate(shown.events):
        for match in _NUMBER.finditer(event.text):
            reading = match[0].translate(AS_DIGITS)
            is_doubtful = reading != match[0] or not event.doubtful.isdisjoint(range(*match.span()))
            yield _Number(index, *match.span(), reading, event.source_of(*match.span()), is_doubtful)


def _stands_in(number: _Number, finding: Finding) -> bool:
    box, around = number.source.box, finding.source.box
    is_same_picture = replace(number.source, box=around) == finding.source
    return bool(is_same_picture and box and around and around.holds_middle_of(box))


def _is_from_a_card(finding: Finding) -> bool:
    return finding.kind == "cutpoint" and finding.basis == "observed"


def _may_be_a_count(number: _Number, event: Event) -> bool:
    is_long = len(number.reading) >= _SHORTEST_COUNT_DIGITS
    return is_long and event.kind == "prose" and bool(_REPORTS_A_COUNT.search(event.text))


def _retyped(event: Event, number: _Number, digits: str) -> Event:
    def moved(offset: int) -> int:
        return offset + (len(digits) - (number.end - number.start)) * (offset >= number.end)

    return replace(
        event,
        text=event.text[: number.start] + digits + event.text[number.end :],
        spans=tuple(replace(span, start=moved(span.start)) for span in event.spans),
        doubtful=frozenset(moved(at) for at in event.doubtful if not number.start <= at < number.end),
    )


def _marked(finding: Finding, settled: Sequence[_Number]) -> Finding:
    if not any(_stands_in(number, finding) for number in settled):
        return finding
    details = {**finding.details, "reviewed": True}
    if _is_from_a_card(finding):
        details.pop("doubtful", None)
    return replace(finding, details=details)
