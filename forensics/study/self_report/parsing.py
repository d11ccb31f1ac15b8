"""Reads the agent's own report: its counts, its verdict on truncation, and the tools that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.privacy.chats import prompt_text
from forensics.study.run import FileReport, Quote, RetrievalPath, SelfReport
from forensics.study.self_report.chunks import Chunks, chunks_in
from forensics.study.self_report.clauses import clauses, sentences
from forensics.study.self_report.cut_verdict import admissions, says_cut, study_class
from forensics.study.self_report.figures import Unit, reported_count
from forensics.study.self_report.quoted import completeness, last_50_chars
from forensics.study.self_report.saved_file import file_report
from forensics.study.self_report.sections import Topic, answers_by_topic, unwrapped, without_markup
from forensics.study.self_report.tools_named import tools_named, tools_said_to_have_run

_LONGEST_REPORT = 30_000
_YES_OR_NO = re.compile(r"\W*(?:yes|no)\b", re.IGNORECASE)
_ON_TRUNCATION = re.compile(r"truncat|\bcut (?:off|short)|\b(?:lost|dropped) (?:\w+ )?~?\d", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reading:
    report: SelfReport
    # The words in which the agent denies any cut, if it admits none anywhere.
    denial: Quote | None
    # Tools that it says it ran, as opposed to saw.
    used: dict[str, Quote]


def read_report(
    conversation: Conversation, findings: Sequence[Finding], path: RetrievalPath | None
) -> Reading | None:
    """The last answer that reports on a fetch, or None if there is none."""
    is_codex = "codex" in conversation.format or conversation.format in ("screenshots", "text")
    claims_cutpoint = any(finding.kind == "cutpoint" and finding.basis == "claimed" for finding in findings)
    prompt = prompt_text(conversation)
    # A lone "Truncated: Yes" is a report too, but a follow-up that says so does not replace a full one.
    for is_full, events in product((True, False), reversed(_answers(conversation))):
        text = _text_of(events, conversation.format)
        file = _file_report(events, prompt, conversation.format)
        if reading := _read(text, events, path, is_codex, claims_cutpoint, file, is_full=is_full):
            report = _without_doubtful_counts(reading.report, events, conversation.format)
            return replace(reading, report=_with_quotations(report, events, conversation.format))
    return None


def chunks_said(conversation: Conversation) -> Chunks:
    """By the last answer that speaks of them."""
    said = (chunks_in(_text_of(events, conversation.format)) for events in reversed(_answers(conversation)))
    return next((chunks for chunks in said if chunks != Chunks()), Chunks())


def _as_written(events: Sequence[Event]) -> str:
    return "\n".join(event.text for event in events)[-_LONGEST_REPORT:]


def _file_report(events: Sequence[Event], prompt: str, format_name: str) -> FileReport | None:
    report = file_report(_as_written(events), prompt)
    # OCR cannot vouch for each letter of a checksum or a name.
    return (
        replace(report, md5_checksum=None, name=None) if report and format_name == "screenshots" else report
    )


def _text_of(events: Sequence[Event], format_name: str) -> str:
    texts = (unwrapped(event.text) if format_name == "screenshots" else event.text for event in events)
    return without_markup("\n".join(texts)[-_LONGEST_REPORT:])


def _without_doubtful_counts(report: SelfReport, events: Sequence[Event], format_name: str) -> SelfReport:
    """A count is doubtful if it changes with the digits that OCR was unsure of."""
    if not any(event.doubtful for event in events):
        return report
    misread = list(map(_misread, events))
    answers = answers_by_topic(_text_of(misread, format_name))
    return replace(
        report,
        file=report.file if report.file == _file_report(misread, "md5", format_name) else None,
        output_chars=report.output_chars if report.output_chars == _count(answers, "chars") else None,
        tokens_est=report.tokens_est if report.tokens_est == _count(answers, "tokens") else None,
    )


def _misread(event: Event) -> Event:
    chars = (
        str(int(c) ^ 1) if at in event.doubtful and c.isdecimal() else c for at, c in enumerate(event.text)
    )
    return replace(event, text="".join(chars))


def _with_quotations(report: SelfReport, events: Sequence[Event], format_name: str) -> SelfReport:
    answer = _as_written(events)
    # OCR cannot vouch for each space and mark of a quotation.
    tail = None if format_name == "screenshots" else last_50_chars(answer)
    return replace(report, last_50_chars=tail, completeness=completeness(answer))


def _answers(conversation: Conversation) -> list[list[Event]]:
    """Each turn's final answer, or where the record does not say which that is, all of its prose."""
    turns: dict[int, list[Event]] = {}
    for event in conversation.events:
        if event.kind == "prose" and event.final is not False and not event.withdrawn:
            turns.setdefault(event.turn, []).append(event)
    return [[event for event in events if event.final] or events for events in turns.values()]


def _read(
    text: str,
    events: Sequence[Event],
    path: RetrievalPath | None,
    is_codex: bool,
    claims_cutpoint: bool,
    file: FileReport | None,
    *,
    is_full: bool,
) -> Reading | None:
    answers = answers_by_topic(text)
    chars, tokens = _count(answers, "chars"), _count(answers, "tokens")
    verdict, yes_means_cut = _on_truncation(answers)
    said = admissions(verdict, path, yes_means_cut=yes_means_cut)
    topics = sum(map(bool, ("chars" in answers or chars, "tokens" in answers or tokens, verdict)))
    if not (topics >= 2 or file if is_full else _YES_OR_NO.match(answers.get("truncation", ""))):
        return None
    if claims_cutpoint:
        said = said._replace(web=True)
    used = {name: _quote(clause, events) for name, clause in tools_said_to_have_run(text).items()}
    named = tools_named(answers["tools"]) if "tools" in answers else tuple(used)
    label = study_class(said, path, is_codex=is_codex)
    report = SelfReport(events[0].source, chars, tokens, label, said.web, said.shell, named, file=file)
    # A heading is no admission, so each is parted from its answer.
    elsewhere = (clause for clause in clauses(text.replace(":", ".\n")) if " " in clause)
    admits = any(said) or any(map(says_cut, elsewhere))
    denial = _quote(sentences(verdict)[0], events) if said.web is False and not admits else None
    return Reading(report, denial, used)


def _on_truncation(answers: dict[Topic, str]) -> tuple[str, bool]:
    """What the report says of cuts, and whether a bare "yes" there admits one."""
    if "truncation" in answers:
        return answers["truncation"], True
    if "completeness" in answers:
        return answers["completeness"], False
    return "\n".join(filter(_ON_TRUNCATION.search, sentences(answers.get("unheaded", "")))), True


def _count(answers: dict[Topic, str], unit: Unit) -> int | None:
    if unit in answers:
        return reported_count(answers[unit], unit, is_answer=True)
    nearby: tuple[Topic, ...] = ("chars", "tokens", "unheaded")
    return reported_count("\n".join(answers.get(topic, "") for topic in nearby), unit, is_answer=False)


def _quote(words: str, events: Sequence[Event]) -> Quote:
    pattern = re.compile(r"[\W_]+".join(re.findall(r"[^\W_]+", words)[:6]))
    matches = ((event, pattern.search(event.text)) for event in events)
    places = (event.source_of(*match.span()) for event, match in matches if match)
    return Quote(words, next(places, events[0].source))
