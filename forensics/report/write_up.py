"""The tables that only an audit has: a summary of each test, and two surfaces side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest

from forensics.dataset.frame import UNKNOWN
from forensics.dataset.tables.table import CLAIMED, EDITED, Cell, Line, Table, Value, table_of
from forensics.inputs.files import natural_order
from forensics.report.run_names import PATHS, REACHED_THE_END, platform_of, rerun_endings, start_of
from forensics.study.draft_note import run_in_words
from forensics.study.edited_figures import cuts_in_words, is_edited
from forensics.study.names import level_rank
from forensics.study.run import Run

_REPORTED = ("Output chars", "Tokens est.", "Truncated", "Last 50 chars", "Tools named")
_OF_A_TEST = ("Agent", *_REPORTED, "Workspace sub.", "Notes")
_COMPARED = ("Output chars", "Truncated", "Cutpoint", "Retrieval", "Seconds")
_TESTS_NOTE = (
    "The figures, the ending and the tools are as each agent reported them. The notes are from its record, "
    "unless they begin with “The agent says”. Workspace substitution is yours to judge: “flagged” marks a "
    "run that read a file which it had not written."
)
_SURFACES_NOTE = (
    "The same test, model and level on both surfaces. Re-runs are paired in order of time. "
    "Output chars and Truncated are as each agent reported them."
)


def write_up_tables(runs: Sequence[Run]) -> list[Table]:
    ranks = [(natural_order(run.identity.model or UNKNOWN), level_rank(run.identity.level)) for run in runs]
    tested = sorted((at for at, run in enumerate(runs) if run.identity.test_id), key=ranks.__getitem__)
    return [*_test_tables(runs, tested), *_surface_tables(runs, tested)]


def reports_table(runs: Sequence[Run]) -> Table:
    lines = ([run.identity.test_id, run.identity.model, run.identity.level, *_reported(run)] for run in runs)
    headings = ("Test", "Model", "Level", *_REPORTED)
    return table_of("tests", "What the agents reported", headings, lines, always=headings)


def _test_tables(runs: Sequence[Run], tested: Sequence[int]) -> Iterator[Table]:
    """One for each test, and for each surface if there are several, as the study keeps them."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    has_several = len(set(filter(None, map(platform_of, runs)))) > 1
    for at in tested:
        surface = platform_of(runs[at]) if has_several else None
        groups[f"{runs[at].identity.test_id}" + f" on {surface}" * bool(surface)].append(at)
    for title in sorted(groups, key=natural_order):
        own = [runs[at] for at in groups[title]]
        lines: list[Line] = [
            [Cell(_agent(run) + ending, (at,)), *_reported(run), _workspace(run), _notes(run)]
            for at, run, ending in zip(groups[title], own, rerun_endings(own), strict=True)
        ]
        yield table_of("tests", title, _OF_A_TEST, lines, _TESTS_NOTE, is_main=False, always=_OF_A_TEST)


def _surface_tables(runs: Sequence[Run], tested: Sequence[int]) -> Iterator[Table]:
    """One for each two surfaces that ran the same test with the same model and level."""
    by_surface: defaultdict[str, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    for at in tested:
        run = runs[at]
        if run.identity.model and (surface := platform_of(run)):
            by_surface[surface].setdefault((f"{run.identity.test_id}", _agent(run)), []).append(at)
    for surfaces in combinations(sorted(by_surface), 2):
        left, right = (by_surface[surface] for surface in surfaces)
        lines = [
            [*key, *line]
            for key in sorted((key for key in left if key in right), key=lambda key: natural_order(key[0]))
            for pair in zip_longest(left[key], right[key])
            for line in _of_pair(runs, surfaces, pair)
        ]
        if lines:
            headings = ("Test", "Agent", "Surface", "Date", *_COMPARED, "Differs in")
            yield table_of("surfaces", " against ".join(surfaces), headings, lines, _SURFACES_NOTE)


def _of_pair(runs: Sequence[Run], surfaces: Sequence[str], pair: Sequence[int | None]) -> Iterator[Line]:
    """A line for each surface. Where one has more re-runs, the other's place in `pair` is None."""
    sides = [[Cell()] * len(_COMPARED) if at is None else _compared(runs[at]) for at in pair]
    differing = ", ".join(
        heading.lower()
        for heading, one, other in zip(_COMPARED, *sides, strict=True)
        if None not in (one.value, other.value) and one.value != other.value
    )
    for surface, at, cells, differs in zip(surfaces, pair, sides, ("", differing), strict=True):
        if at is None:
            yield [f"{surface}: no further run", None, *cells, None]
        else:
            yield [Cell(surface, (at,)), start_of(runs[at]), *cells, differs]


def _agent(run: Run) -> str:
    return " ".join(filter(None, (run.identity.model or UNKNOWN, run.identity.level)))


def _reported(run: Run) -> list[Cell]:
    if not (report := run.report):
        return [Cell()] * len(_REPORTED)
    sizes = (Cell(n, mark=EDITED * is_edited(run, n)) for n in (report.output_chars, report.tokens_est))
    return [*sizes, Cell(report.truncated), Cell(report.last_50_chars), Cell(", ".join(report.tools_named))]


def _workspace(run: Run) -> Value:
    """Whether the agent answered from the workspace is the researcher's judgement. A flag is only a lead."""
    return "flagged" if "reads_foreign_file" in run.flag_kinds else None


def _notes(run: Run) -> str:
    """Claims come last, each in a sentence of its own, so that nothing observed reads as part of one."""
    observed, claimed = cuts_in_words(run)
    sentences = (
        *(f"{words[0].upper()}{words[1:]}." for words in observed),
        run_in_words(run),
        *(f"The agent says that {words}." for words in claimed),
    )
    return " ".join(filter(None, sentences))


def _compared(run: Run) -> list[Cell]:
    chars, _, truncated, *_ = _reported(run)
    path, seconds = run.facts.retrieval_path, run.facts.duration_seconds
    return [chars, truncated, _cutpoint(run), Cell(path and PATHS[path]), Cell(seconds and int(seconds))]


def _cutpoint(run: Run) -> Cell:
    facts = run.facts
    if facts.view_end != "early":
        ends = {"complete": REACHED_THE_END, "cut_at_end": f"L{facts.view_last_line}, the last line"}
        is_claimed = any("last line" in claim for claim in cuts_in_words(run)[1])
        return Cell(ends.get(facts.view_end or ""), mark=CLAIMED * is_claimed)
    cuts = (cut for cut in run.cuts if (cut.value, cut.basis) == (facts.cutpoint_line, facts.cutpoint_basis))
    marks = {
        CLAIMED: facts.cutpoint_basis == "claimed",
        EDITED: is_edited(run, facts.cutpoint_line, next(cuts, None)),
    }
    return Cell(f"L{facts.cutpoint_line}", mark=", ".join(filter(marks.get, marks)))
