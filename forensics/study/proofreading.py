"""Keeps every doubtful figure of a capture out of the run's row, and has a person asked about it.

Which cells rest on a figure is found by trial: the run is described again with the figure misread, and what
changes rests on it. So a fact that is added later is covered without a rule of its own.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any

from forensics.findings.figures import Figure, figures_in, retyped
from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.describe import Described
from forensics.study.reviewer import Reviewer
from forensics.study.run import Run

Find = Callable[[Conversation], list[Finding]]
Describe = Callable[[Conversation, Sequence[Finding]], Described]
_Cell = tuple[str, str]

_PARTS = ("identity", "facts", "report", "file")
# The texts of a row that a digit changes into another test or page.
_NAMES = frozenset({"test_id", "url", "redirect_target"})


def proofread(
    shown: Conversation, find: Find, describe: Describe, reviewer: Reviewer, *, needs_cards: bool
) -> Described:
    """`needs_cards` if the row would take its cutpoint from a pictured tool card."""
    figures = figures_in(shown)
    unsure = {figure.event for figure in figures if figure.is_doubtful}
    # A timer's seconds were worked out as it was read, so no trial would change them.
    events = (
        replace(event, doubtful=frozenset(), seconds=None if at in unsure else event.seconds)
        for at, event in enumerate(shown.events)
    )
    shown = replace(shown, events=tuple(events))
    in_box = Counter(figure.source for figure in figures)
    answered = {figure for figure in figures if in_box[figure.source] == 1 and reviewer.was_read(figure)}
    readings = {
        figure: figure.reading for figure in figures if not (figure.is_doubtful or figure in answered)
    }
    settled: list[Figure] = []

    def described(misread: Mapping[Figure, str]) -> Described:
        text = retyped(shown, {**readings, **misread})
        return describe(text, [_marked(finding, settled) for finding in find(text)])

    asked: set[Figure] = set()
    cards = _ends_of_cards(figures, find(retyped(shown, readings))) if needs_cards else []
    while True:
        as_read = described({})
        doubtful = [figure for figure in figures if figure not in readings]
        bearing = _bearing(doubtful, as_read.run, lambda misread: described(misread).run)
        questions = [figure for figure in dict.fromkeys((*cards, *bearing)) if figure not in asked]
        asked.update(questions)
        answers = {each: reviewer.read_figure(each, ends_a_card=each in cards) for each in questions}
        # An answer can make another figure matter.
        if not (read := {figure: answer for figure, answer in answers.items() if answer}):
            break
        readings |= read
        settled += read
    if not doubtful:
        return as_read
    run = _without(as_read.run, {cell for cells in bearing.values() for cell in cells})
    misread = described({figure: _one_off(figure.reading) for figure in doubtful}).run
    note = _shared_parts(run.facts.truncation_note, misread.facts.truncation_note)
    basis = None if run.facts.cutpoint_line is None else run.facts.cutpoint_basis
    end = None if run.facts.view_last_line is None else run.facts.view_end
    facts = replace(run.facts, truncation_note=note, cutpoint_basis=basis, view_end=end)
    cuts = tuple(_agreed(cut, misread.cuts) for cut in run.cuts)
    return replace(as_read, run=replace(run, facts=facts, cuts=cuts))


def _bearing(
    figures: Sequence[Figure], as_read: Run, run_with: Callable[[Mapping[Figure, str]], Run]
) -> dict[Figure, set[_Cell]]:
    """The figures that the row rests on, each with its cells. Halving spares a trial of every one."""
    cells = _numbers_of(as_read)

    @cache
    def changed_by(some: tuple[Figure, ...]) -> set[_Cell]:
        near = _numbers_of(run_with({figure: _one_off(figure.reading) for figure in some}))
        # With digits that were hidden, it may be the largest cut, or a possible length of the page.
        far = _numbers_of(run_with({figure: _far_larger(figure.reading) for figure in some}))
        return {cell for cell, _ in (cells.items() ^ near.items()) | (far.items() - cells.items())}

    def search(some: tuple[Figure, ...]) -> Iterator[tuple[Figure, set[_Cell]]]:
        if not some or not changed_by(some):
            return
        halves = some[: len(some) // 2], some[len(some) // 2 :]
        found = [each for half in halves for each in search(half)] if len(some) > 1 else []
        yield from found or ((figure, changed_by(some)) for figure in some)

    return dict(search(tuple(figures)))


def _parts_of(run: Run) -> dict[str, Any]:
    owners = (run.identity, run.facts, run.report, run.report and run.report.file)
    return {part: owner for part, owner in zip(_PARTS, owners, strict=True) if owner}


def _numbers_of(run: Run) -> dict[_Cell, object]:
    owners = _parts_of(run).items()
    values = (
        ((part, each.name), getattr(owner, each.name)) for part, owner in owners for each in fields(owner)
    )
    return {
        cell: value for cell, value in values if type(value) in (int, float) or (value and cell[1] in _NAMES)
    }


def _without(run: Run, cells: Collection[_Cell]) -> Run:
    blanked: dict[str, Any] = {
        part: replace(owner, **{name: None for of, name in cells if of == part})
        for part, owner in _parts_of(run).items()
    }
    if file := blanked.pop("file", None):
        blanked["report"] = replace(blanked["report"], file=file)
    return replace(run, **blanked)


def _one_off(reading: str) -> str:
    return reading[:-1] + str(int(reading[-1]) ^ 1)


def _far_larger(reading: str) -> str:
    return "9" + reading if "." in reading else "99" + reading.replace(",", "")


def _shared_parts(note: str | None, other: str | None) -> str | None:
    return "; ".join(part for part in (note or "").split("; ") if part in (other or "").split("; ")) or None


def _agreed(cut: Finding, misread: Sequence[Finding]) -> Finding:
    """Doubtful if its own figure is, and else without the details that are."""
    twins = (
        each for each in misread if (each.kind, each.source, each.value) == (cut.kind, cut.source, cut.value)
    )
    if (twin := next(twins, None)) is None:
        return replace(cut, details={**cut.details, "doubtful": True})
    return replace(cut, details={name: v for name, v in cut.details.items() if twin.details.get(name) == v})


def _ends_of_cards(figures: Sequence[Figure], findings: Sequence[Finding]) -> list[Figure]:
    """A card may show less than it holds, so its last line is a cutpoint only if a person says so."""
    ends = list(filter(_ends_a_card, findings))
    return [figure for figure in figures if any(_stands_in(figure, end) for end in ends)]


def _ends_a_card(finding: Finding) -> bool:
    return finding.kind == "cutpoint" and finding.basis == "observed"


def _marked(finding: Finding, settled: Sequence[Figure]) -> Finding:
    if not any(_stands_in(figure, finding) for figure in settled):
        return finding
    details = {**finding.details, "reviewed": True}
    if _ends_a_card(finding):
        details.pop("doubtful", None)
    return replace(finding, details=details)


def _stands_in(figure: Figure, finding: Finding) -> bool:
    box, around = figure.source.box, finding.source.box
    is_same_picture = replace(figure.source, box=around) == finding.source
    return bool(is_same_picture and box and around and around.holds_middle_of(box))
