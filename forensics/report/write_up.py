"""The tables of the study's own write-ups: a summary of each test, and two surfaces side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, zip_longest

from forensics.dataset.frame import UNKNOWN
from forensics.inputs.files import natural_order
from forensics.report.study_tables import (
    CHARS,
    RETRIEVAL,
    TOKENS,
    TOOLS_NAMED,
    TRUNCATED,
    Column,
    in_order,
)
from forensics.study.draft_note import run_in_words
from forensics.study.names import level_rank
from forensics.study.run import Run

Value = str | int | None

SUMMARY_COLUMNS = (
    Column("Agent", lambda run: _agent(run)),
    CHARS,
    TOKENS,
    TRUNCATED,
    Column("Last 50 chars", lambda run: run.report.last_50_chars if run.report else None),
    TOOLS_NAMED,
    # Whether the agent answered from the workspace is the researcher's judgement. A flag is only a lead.
    Column("Workspace sub.", lambda run: "flagged" if "reads_foreign_file" in run.flag_kinds else None),
    Column("Notes", lambda run: _notes(run)),
)
COMPARED_COLUMNS = (
    CHARS,
    TRUNCATED,
    Column("Cutpoint", lambda run: _cutpoint(run)),
    RETRIEVAL,
    Column("Seconds", lambda run: _seconds(run), is_number=True),
)


@dataclass(frozen=True)
class Summary:
    title: str
    # Indexes of the runs.
    runs: list[int]


@dataclass(frozen=True)
class Pair:
    """A run on each surface. Where one surface has more re-runs, the other's place is None."""

    test: str
    agent: str
    runs: tuple[int | None, int | None]


@dataclass(frozen=True)
class SurfaceComparison:
    surfaces: tuple[str, str]
    pairs: list[Pair]


def summaries(runs: Sequence[Run]) -> list[Summary]:
    """One for each test, and for each surface if there are several, as the study keeps them."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    has_several = len(set(filter(None, map(_surface, runs)))) > 1
    for index in _by_agent(runs):
        if test := runs[index].identity.test_id:
            surface = _surface(runs[index]) if has_several else None
            groups[f"{test} on {surface}" if surface else test].append(index)
    return [Summary(title, groups[title]) for title in in_order(groups)]


def surface_comparisons(runs: Sequence[Run]) -> list[SurfaceComparison]:
    """One for each two surfaces that ran the same test with the same model and level."""
    by_surface: defaultdict[str, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    for index in _by_agent(runs):
        run = runs[index]
        if run.identity.test_id and run.identity.model and (surface := _surface(run)):
            by_surface[surface].setdefault((run.identity.test_id, _agent(run)), []).append(index)
    comparisons = []
    for surfaces in combinations(sorted(by_surface), 2):
        left, right = (by_surface[surface] for surface in surfaces)
        keys = sorted((key for key in left if key in right), key=lambda key: natural_order(key[0]))
        if pairs := [Pair(*key, both) for key in keys for both in zip_longest(left[key], right[key])]:
            comparisons.append(SurfaceComparison(surfaces, pairs))
    return comparisons


def side_by_side(pair: Pair, runs: Sequence[Run]) -> list[list[Value]]:
    """For each of `COMPARED_COLUMNS`, its value on the two surfaces."""
    return [
        [None if at is None else column.value(runs[at]) for at in pair.runs] for column in COMPARED_COLUMNS
    ]


def _by_agent(runs: Sequence[Run]) -> list[int]:
    identities = [run.identity for run in runs]
    ranks = [(natural_order(each.model or UNKNOWN), level_rank(each.level)) for each in identities]
    return sorted(range(len(runs)), key=ranks.__getitem__)


def _surface(run: Run) -> str | None:
    return run.identity.surface or run.identity.app


def _agent(run: Run) -> str:
    return " ".join(filter(None, (run.identity.model or UNKNOWN, run.identity.level)))


def _notes(run: Run) -> str | None:
    cuts = run.facts.truncation_note
    return " ".join(filter(None, (cuts and f"{cuts[0].upper()}{cuts[1:]}.", run_in_words(run)))) or None


def _cutpoint(run: Run) -> str | None:
    line = run.facts.cutpoint_line
    return None if line is None else f"L{line}" + " (claimed)" * (run.facts.cutpoint_basis == "claimed")


def _seconds(run: Run) -> int | None:
    return None if run.facts.duration_seconds is None else int(run.facts.duration_seconds)
