"""Reads a researcher's notes by the rules that read an agent's claims."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from forensics.dataset.model import RowBasis
from forensics.findings import Rules
from forensics.findings.claims import claims_in
from forensics.findings.subjects import Subjects
from forensics.merge.columns import NOTE, NOTES, whole_number
from forensics.merge.matching.keys import Cells
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.study.facts.last_line import is_at_the_end, last_line_cut
from forensics.study.facts.truncation_note import CLAIM, is_generated_note

# Most notes name no line, and are spared the rules.
_NAMES_A_LINE = re.compile(r"L\d|(?i:line\D{0,14}\d|(?:last|final) line)")
_LINE_ALONE = re.compile(r"(?:^|[,;] )(?:web[\w.]*(?: (?:view|tool|open))?:? )?(~?L\d+)(?:$|[,;] (?!L\d))")
_NOTHING_SAID = re.compile(r"(?i)(?:none(?: recorded)?|n/a|null|unknown|yes|see notes|-)\.?")
_GIVES_A_LENGTH = re.compile(r"(?i)lines?\b")
_GENERATED_STOP = re.compile(r"(?:stopped at|(?P<end>last line,)) L(?P<line>\d+)(?: of (?P<total>\d+))?")


class Stop(NamedTuple):
    """Where a row says that a view stopped."""

    value: int
    total: int | None
    basis: RowBasis
    layer: Literal["web_view", "extraction"]
    text: str
    is_edited: bool = False


class NoteReader:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._claims: dict[str, list[Finding]] = {}

    def stops_in(self, row: Cells) -> list[Stop]:
        """In the order of the row's views. What a merge wrote keeps the basis that it had."""
        own = [cell for name in (NOTE, f"reported_{NOTE}") if (cell := row.get(name, ""))]
        written = _in_columns(row) or [stop for cell in own[:1] for stop in _in_generated_note(cell)]
        # The general notes retell the run, and may speak of other runs, so they serve only in a cell's stead.
        is_said = bool(written) or any(not _NOTHING_SAID.fullmatch(cell) for cell in own)
        texts = [*(cell for cell in own if not is_generated_note(cell)), row.get(NOTES, "")]
        read = (self._typed(text, texts) for text in (texts[:-1] if is_said else texts))
        typed = next(filter(None, read), [])
        if not typed and row.get("truncated", "").lower() in ("yes", "mixed"):
            # The cell answers "where was it cut?", so a line that stands alone in it is that answer.
            alone = (_LINE_ALONE.search(cell) for cell in texts[:-1])
            typed = next((self._typed(f"Cut at {line[1]}", texts) for line in alone if line), [])
        return [*written, *(stop for stop in typed if not (written and written[0][:3] == stop[:3]))]

    def _typed(self, text: str, row_texts: list[str]) -> list[Stop]:
        if not _NAMES_A_LINE.search(text):
            return []
        findings = self._findings(text)
        if not _lengths(findings):
            others = (each for each in row_texts if each != text and _GIVES_A_LENGTH.search(each))
            findings = [
                *findings,
                *(f for each in others for f in self._findings(each) if f.kind == "total_lines"),
            ]
        lengths = _lengths(findings)
        stops = []
        for cut in (f for f in findings if f.kind == "cutpoint" and not is_at_the_end(f, findings)):
            if isinstance(cut.value, int):
                total = min(lengths) if len(lengths) == 1 and cut.value < min(lengths) else None
                stops.append(Stop(cut.value, total, "typed", "web_view", cut.text))
        if not stops and (end := last_line_cut(_as_prose(text), findings, None)):
            last = int(str(end.details["last"]))
            stops.append(Stop(last, last + 1, "typed", "extraction", end.text))
        return list({stop.value: stop for stop in stops}.values())

    def _findings(self, text: str) -> list[Finding]:
        if text not in self._claims:
            note = _as_prose(text)
            passage = self._rules.passage(note.events[0], "paste")
            subjects = Subjects(self._rules, note, has_fetched=True)
            self._claims[text] = list(claims_in(passage, self._rules, subjects))
        return self._claims[text]


def _as_prose(text: str) -> Conversation:
    return Conversation("", "text", (Event("prose", text, Source("")),), marks_speakers=False)


def _lengths(findings: list[Finding]) -> set[int]:
    return {each.value for each in findings if each.kind == "total_lines" and isinstance(each.value, int)}


def _in_columns(row: Cells) -> list[Stop]:
    line, total = (
        whole_number(row.get(name, "").lstrip("L")) for name in ("cutpoint_line", "web_total_lines")
    )
    if line is None:
        return []
    stop = Stop(line, total, "typed", "web_view", f"cutpoint_line: {line}")
    basis = row.get("cutpoint_basis", "").lower()
    return [
        stop._replace(
            basis="observed" if basis == "observed" else "claimed" if basis == "claimed" else "typed"
        )
    ]


def _in_generated_note(note: str) -> Iterator[Stop]:
    part = note.partition("; ")[0]
    if is_generated_note(note) and (stop := _GENERATED_STOP.search(part)):
        line = int(stop["line"])
        basis: RowBasis = "claimed" if CLAIM in part else "observed"
        if stop["end"]:
            yield Stop(line, line + 1, basis, "extraction", part)
        else:
            yield Stop(line, whole_number(stop["total"] or ""), basis, "web_view", part)
