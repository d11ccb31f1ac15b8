"""The tables of what the runs met: cutpoints, sizes, the heat maps and paging."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any

import pandas

from forensics.dataset.frame import NOT_RECORDED, frame_of, grouped
from forensics.dataset.model import BASES, Cutpoint, Dataset, Paging, edited_rows
from forensics.dataset.profiles import Rows
from forensics.dataset.tables.table import (
    EDITED,
    Cell,
    Line,
    Table,
    count,
    count_if_any,
    marked,
    span,
    table_of,
)
from forensics.merge.columns import CHARS, VERDICT
from forensics.plurals import counted

HEAT_MAPS = {"route": "Route", "truncated": "Class of truncation", VERDICT: "Verdict"}
_UNCOMPARED = (NOT_RECORDED, "no_screenshots", "no_transcript")
_KEYS = {"platform": "Platform", "test_id": "Test", "model": "Model", "level": "Level"}
BASES_NOTE = (
    "Observed is in a tool's output, claimed is the agent's word, and typed is a person's note. "
    "One run can be in several of them."
)


class Measures:
    """The groups behind both the tables and the plots."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._all = frame_of(dataset)
        self.frame = self._all[self._all["is_counted"]]
        in_order_given = sorted(grouped(self.frame, ["group"]).items(), key=lambda pair: pair[1][0])
        self.files = {name: rows for (name,), rows in in_order_given}
        self.platforms = {platform: rows for (platform,), rows in grouped(self.frame, ["platform"]).items()}
        self.edited_sizes = edited_rows(dataset.rows, CHARS)

    def cutpoints_by(self, keys: Sequence[str]) -> dict[tuple[Any, ...], list[Cutpoint]]:
        return self._by(self.dataset.cutpoints, ("value", "layer", "basis"), keys)

    def paging_by(self, keys: Sequence[str]) -> dict[tuple[Any, ...], list[Paging]]:
        return self._by(self.dataset.paging, ("unit", "basis"), keys)

    def _by(
        self, items: Sequence[Any], own: Sequence[str], keys: Sequence[str]
    ) -> dict[tuple[Any, ...], list[Any]]:
        frame = self._all.loc[[item.row for item in items]].reset_index(drop=True)
        frame = frame.assign(**{name: [getattr(item, name) for item in items] for name in own})
        return {key: [items[at] for at in places] for key, places in grouped(frame, keys).items()}

    @cached_property
    def heat_maps(self) -> dict[tuple[str, str], dict[tuple[Any, ...], Rows]]:
        """By platform and column, the rows of each model, level, test and value. None is made of nothing."""
        maps = {}
        for platform, rows in self.platforms.items():
            frame = self.frame.loc[list(rows)]
            for column in HEAT_MAPS:
                if not frame[column].isin(_UNCOMPARED).all():
                    maps[platform, column] = grouped(frame, ["model", "level", "test_id", column])
        return maps

    def is_edited(self, row: int) -> bool:
        return self.dataset.rows[row].cells.get(VERDICT) == "edited"


def cutpoint_tables(measures: Measures) -> Iterator[Table]:
    cutpoints = measures.dataset.cutpoints
    platforms = {measures.dataset.rows[cut.row].platform for cut in cutpoints}
    without = measures.frame.index.difference([cut.row for cut in cutpoints])
    whole = sum(measures.dataset.rows[at].cells.get("view_end") == "complete" for at in without)
    note = f"The last line of a web view, and how many runs saw it. {BASES_NOTE}"
    note += f" In {counted(whole, 'run')} the view reached the end of the page." * bool(whole)
    note += f" For {counted(len(without) - whole, 'run')} no cutpoint is recorded." * (len(without) > whole)
    views = (("by test", ["test_id"]), ("by test, model and level", ["test_id", "model", "level"]))
    for title, keys in views if cutpoints else ():
        keys = ["platform"] * (len(platforms) > 1) + keys
        lines = [
            [*key[:-2], *_of_cutpoint(cuts, measures)]
            for key, cuts in measures.cutpoints_by([*keys, "value", "layer"]).items()
        ]
        bases = [basis.title() for basis in BASES]
        headings = (*map(_KEYS.get, keys), "Cutpoint", "Page lines", *bases, "Of edited runs")
        is_main = "model" not in keys
        yield table_of(
            "cutpoints",
            f"Cutpoints {title}",
            list(map(str, headings)),
            lines,
            note * is_main,
            is_main=is_main,
            always=bases,
        )


def line_of(cut: Cutpoint) -> str:
    return f"L{cut.value}" + ", the last line" * (cut.layer == "extraction")


def edit_mark(cuts: Sequence[Cutpoint]) -> str:
    """The figure on a screenshot is the earlier one, and is "edited later"."""
    edited = [cut for cut in cuts if cut.is_edited]
    words = EDITED + " later" * all(cut.source.box for cut in edited)
    return (
        "" if not edited else words if len(edited) == len(cuts) else f"{len(edited)} of {len(cuts)} {words}"
    )


def _of_cutpoint(cuts: Sequence[Cutpoint], measures: Measures) -> list[Cell]:
    rows = count(cut.row for cut in cuts).rows
    totals = sorted({cut.total for cut in cuts if cut.total})
    with_total = count(cut.row for cut in cuts if cut.total).rows
    return [
        Cell(line_of(cuts[0]), rows, edit_mark(cuts)),
        Cell(totals[0] if len(totals) == 1 else " or ".join(f"{n:,}" for n in totals), with_total),
        *(count(cut.row for cut in cuts if cut.basis == basis) for basis in BASES),
        count_if_any(filter(measures.is_edited, rows)),
    ]


def outcome_tables(measures: Measures) -> Iterator[Table]:
    headings = ("Test", "Expected", "Route", "Runs", "Least", "Median", "Most", "Share")
    for platform, rows in measures.platforms.items():
        frame = measures.frame.loc[list(rows)]
        sizes = frame.groupby(["test_id", "route"]).agg(
            expected=("expected", "median"),
            median=("received", "median"),
            min=("received", "min"),
            max=("received", "max"),
        )
        known: Mapping[Any, Any] = sizes.astype(object).where(sizes.notna(), None).to_dict("index")
        received, has_routes = frame["received"].to_dict(), set(frame["route"]) != {NOT_RECORDED}
        lines = [
            [key[0], *_of_outcome(key[1] * has_routes, own, known[key], received, measures.edited_sizes)]
            for key, own in grouped(frame, ["test_id", "route"]).items()
        ]
        claimed = sum(measures.dataset.rows[at].route_basis == "claimed" for at in rows)
        note = "The characters that the agents report. Share is their median over what the prompt expects."
        note += " No run gives its route." * (not has_routes)
        note += f" For {counted(claimed, 'run')} the route rests on the tools that the agent named." * bool(
            claimed
        )
        yield table_of(
            "outcomes", f"Retrieval outcomes: {platform}", (*headings, "Zero", "No size"), lines, note
        )


def _of_outcome(
    route: str, rows: Rows, sizes: Mapping[str, float | None], received: Mapping[Any, float], edited: Set[int]
) -> list[Cell]:
    sized = tuple(at for at in rows if not pandas.isna(received[at]))
    expected, median = sizes["expected"], sizes["median"]
    return [
        Cell(expected, rows),
        Cell(route),
        count(rows),
        *(marked(Cell(sizes[name], sized), edited) for name in ("min", "median", "max")),
        Cell(_percent(median / expected) if expected and median is not None else None, sized),
        count_if_any(at for at in sized if not received[at]),
        count_if_any({*rows} - {*sized}),
    ]


def heat_map_tables(measures: Measures) -> Iterator[Table]:
    for (platform, column), groups in measures.heat_maps.items():
        tests = [
            test for (test,) in grouped(measures.frame.loc[list(measures.platforms[platform])], ["test_id"])
        ]
        agents: dict[tuple[str, str], dict[str, dict[str, Rows]]] = {}
        for (model, level, test, value), rows in groups.items():
            agents.setdefault((model, level), {}).setdefault(test, {})[value] = rows
        lines: list[Line] = [
            [*agent, *(_of_square(own.get(test, {})) for test in tests)] for agent, own in agents.items()
        ]
        yield table_of(
            "heat_map", f"{HEAT_MAPS[column]}: {platform}", ("Model", "Level", *tests), lines, is_main=False
        )


def _of_square(values: Mapping[str, Rows]) -> Cell:
    words = (value.replace("_", " ") + f" ×{len(rows)}" * (len(rows) > 1) for value, rows in values.items())
    return Cell(", ".join(words) or "no run", count(at for rows in values.values() for at in rows).rows)


def paging_tables(measures: Measures) -> Iterator[Table]:
    paging = measures.dataset.paging
    has_several = len({measures.dataset.rows[each.row].platform for each in paging}) > 1
    for unit in dict.fromkeys(each.unit for each in paging):
        without = len(measures.frame) - sum(each.unit == unit for each in paging)
        note = f"The {unit} that a run read, against those that the page had."
        note += ' "Read all" is of the runs that give both.'
        note += " A view that is cut in its last line has not read all." * (unit == "lines")
        note += f" Neither is given by {counted(without, 'run')}." * bool(without)
        for title, keys in (
            ("by test", ["test_id"]),
            ("by test, model and level", ["test_id", "model", "level"]),
        ):
            keys = ["platform"] * has_several + keys
            groups = measures.paging_by(["unit", *keys, "basis"]).items()
            lines = [
                [*key[1:], *_of_paging(some, measures.dataset)] for key, some in groups if key[0] == unit
            ]
            headings = (
                *(_KEYS[key] for key in keys),
                "Basis",
                "Runs",
                "Read",
                "There were",
                "Read all",
                "Read not given",
            )
            is_main = "model" not in keys
            yield table_of(
                "pagination",
                f"{unit.title()} read, {title}",
                headings,
                lines,
                note * is_main,
                is_main=is_main,
            )


def _of_paging(some: Sequence[Paging], dataset: Dataset) -> list[Cell]:
    read = {each.row: each.read for each in some if each.read is not None}
    totals = {each.row: each.total for each in some if each.total is not None}
    both = [row for row in read if row in totals]
    uncut = (row for row in both if dataset.rows[row].cells.get("view_end") != "cut_at_end")
    whole = tuple(row for row in uncut if read[row] >= totals[row])
    return [
        count(each.row for each in some),
        span(min(read.values(), default=None), max(read.values(), default=None), tuple(read)),
        Cell(" or ".join(f"{total:,}" for total in sorted(set(totals.values()))), tuple(totals)),
        Cell(f"{len(whole)} of {len(both)}", whole or tuple(both)) if both else Cell(),
        count_if_any(each.row for each in some if each.read is None),
    ]


def _percent(share: float) -> str:
    return f"{share:,.0%}" if share >= 0.01 or not share else "<1%"
