"""Makes one dataset of typed rows, runs and saved files. A row and its transcript are one run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, get_args

from forensics.dataset import checks
from forensics.dataset.joining import join_runs
from forensics.dataset.marks import claimed_columns, edited_columns
from forensics.dataset.model import (
    UNPLACED,
    CheckKind,
    Cutpoint,
    Dataset,
    ItemToCheck,
    Paging,
    RowBasis,
    StudyRow,
)
from forensics.dataset.notes import NoteReader, Stop
from forensics.dataset.routes import route_of
from forensics.dataset.saved_files import SavedFiles
from forensics.dataset.typed_files import TypedFile, short_names
from forensics.findings import Rules
from forensics.inputs.files import InputFile
from forensics.merge.columns import (
    DATE,
    LEVEL,
    MODEL,
    NOTE,
    NOTES,
    SHARED,
    SURFACE,
    TEST,
    VERDICT,
    cells_of,
    whole_number,
)
from forensics.merge.conventions import Conventions
from forensics.merge.matching.keys import Cells
from forensics.merge.plan import RowPlan
from forensics.merge.saved_outputs.flags import KINDS as FILE_FLAGS
from forensics.model.source import Source
from forensics.study.edited_figures import is_edited
from forensics.study.facts.last_line import EXTRACTION
from forensics.study.facts.surfaces import app_named_in, app_of_row, platform_name
from forensics.study.names import fold, level_name, split_label
from forensics.study.run import Run
from forensics.study.self_report.chunks import chunks_in

_OTHER_RUNS = "Other runs"
# A run gives only one of their values, and `paginated` and `approvals` say as much.
_ONLY_IN_FILES = ("pagination_observed", "approval_required")
_split_label, _level_name = lru_cache(maxsize=1024)(split_label), lru_cache(maxsize=1024)(level_name)


def dataset_of(
    runs: Sequence[Run],
    files: Sequence[TypedFile] = (),
    saved: Sequence[InputFile] = (),
    rules: Rules | None = None,
) -> Dataset:
    """Typed rows come first, then the other runs in their own order. `rules` read the typed notes."""
    builder = _Builder(NoteReader(rules) if rules else None)
    found, outputs = join_runs(files, runs), SavedFiles(saved, files)
    names = short_names([file.path for file in files])
    for file in files:
        joined = {
            line: found.joined[file.path, line] for line in file.rows if (file.path, line) in found.joined
        }
        indexes = builder.add_file(
            file, names[file.path], {n: (runs[at], plan) for n, (at, plan) in joined.items()}
        )
        builder.to_check += [*checks.in_typed_file(file, indexes), *outputs.against(file, indexes)]
    have_rows = {index for index, _ in found.joined.values()}
    for index, run in enumerate(runs):
        if index not in have_rows:
            builder.add_run(run, found.in_doubt.get(index, ()), beside_files=bool(files))
    rows = _with_one_spelling(builder.rows)
    cutpoints = (
        Cutpoint(
            test_id=rows[at].test_id,
            model=rows[at].model,
            level=rows[at].level,
            **stop._asdict(),
            source=source,
            row=at,
        )
        for at, stop, source in builder.stops
    )
    to_check = (*builder.to_check, *outputs.copies(rows), *checks.in_rows(rows))
    return Dataset(
        rows=rows,
        cutpoints=tuple(cutpoints),
        paging=tuple(builder.paging),
        to_check=tuple(sorted(to_check, key=lambda check: get_args(CheckKind).index(check.kind))),
        identical_files=tuple(outputs.identical()),
    )


class _Builder:
    def __init__(self, notes: NoteReader | None) -> None:
        self._notes = notes
        self.rows: list[StudyRow] = []
        self.stops: list[tuple[int, Stop, Source]] = []
        self.paging: list[Paging] = []
        self.to_check: list[ItemToCheck] = []

    def add_file(self, file: TypedFile, name: str, runs: dict[int, tuple[Run, RowPlan]]) -> dict[int, int]:
        """Gives each line's place among all the rows."""
        conventions = Conventions(file.sheet) if runs else None
        app_of = lru_cache(maxsize=None)(lambda described: app_of_row(file.sheet.names, described))
        first = len(self.rows)
        for line, typed in file.rows.items():
            index, source = len(self.rows), Source(file.path, line)
            run, plan = runs.get(line, (None, None))
            cells = {column: cell for column, cell in typed.items() if cell}
            app = app_of(tuple(typed.get(column, "") for column in SHARED))
            stops = self._notes.stops_in(file.placed_rows[line]) if self._notes else []
            if run and plan and conventions:
                lacking = {column: cell for column, cell in _cells_of(run).items() if column not in typed}
                cells = lacking | conventions.cells_for(run) | cells
                app = app or app_named_in(run.identity.app)
                # The others are what a merge took from this very run.
                stops = [stop for stop in stops if stop.basis == "typed"]
                self._compare(plan, source, index)
            platform = platform_name(app, cells.get(SURFACE)) or name
            self._add(StudyRow(source=source, group=name, platform=platform, cells=cells), run)
            self.stops += [(index, stop, source) for stop in stops]
        return {line: first + offset for offset, line in enumerate(file.rows)}

    def add_run(self, run: Run, rivals: Sequence[tuple[str, RowPlan]], *, beside_files: bool) -> None:
        """`rivals` are the rows that may be its own."""
        platform = platform_name(app_named_in(run.identity.app), run.identity.surface) or _OTHER_RUNS
        group = f"{platform}, with no row" if beside_files else platform
        if rivals:
            places = " or ".join(f"{path}:{plan.line}" for path, plan in rivals)
            why = rivals[0][1].reason or "rows of several files fit it."
            message = f"It is not counted, as it may be the run of {places}: {why}"
            self.to_check.append(
                ItemToCheck(
                    "unmatched_run", message.partition(" Run again")[0], Source(run.path), (len(self.rows),)
                )
            )
        row = StudyRow(source=Source(run.path), group=group, platform=platform, cells=_cells_of(run))
        self._add(replace(row, is_counted=not rivals), run)

    def _add(self, row: StudyRow, run: Run | None) -> None:
        index = len(self.rows)
        cells = {column: cell for column, cell in row.cells.items() if cell != UNPLACED}
        model, level = _split_label(cells.get(MODEL))
        route, basis = route_of(cells)
        self.rows.append(
            replace(
                row,
                transcript=run.transcript if run else None,
                test_id=cells.get(TEST),
                model=model,
                level=_level_name(cells.get(LEVEL)) or level,
                route=route,
                route_basis=basis,
                edited=edited_columns(cells, run),
                claimed=claimed_columns(cells, run),
            )
        )
        self.paging += _paging(index, cells) if row.is_counted else ()
        if run:
            self.stops += [(index, stop, source) for stop, source in _stops_of(run)]
            flags = (flag for flag in run.flags if flag.kind in FILE_FLAGS)
            self.to_check += [
                ItemToCheck("saved_file", flag.message, Source(run.path), (index,)) for flag in flags
            ]

    def _compare(self, plan: RowPlan, source: Source, index: int) -> None:
        if plan.disagreements:
            cells = (f'{each.column} is "{each.typed}", but "{each.found}"' for each in plan.disagreements)
            message = f"{'; '.join(cells)} by {plan.path}."
            self.to_check.append(ItemToCheck("differs_from_transcript", message, source, (index,)))


def _cells_of(run: Run) -> dict[str, str]:
    cells = {column: cell for column, cell in cells_of(run).items() if column not in _ONLY_IN_FILES}
    return cells | {VERDICT: run.verdict} | ({DATE: run.began.date().isoformat()} if run.began else {})


def _stops_of(run: Run) -> Iterator[tuple[Stop, Source]]:
    """Each line once on each basis. A figure that OCR doubted is none."""
    seen = set()
    for cut in run.cuts:
        is_at_end = cut.details.get("layer") == EXTRACTION
        line = cut.details.get("last") if is_at_end else cut.value if cut.kind == "cutpoint" else None
        is_firm = not (cut.details.get("doubtful") or cut.details.get("withdrawn"))
        if isinstance(line, int) and is_firm and (line, cut.basis) not in seen:
            seen.add((line, cut.basis))
            total = cut.details.get("total") or run.facts.web_total_lines
            total = total if isinstance(total, int) and total > line else None
            layer: Literal["extraction", "web_view"] = "extraction" if is_at_end else "web_view"
            yield Stop(line, total, cut.basis, layer, cut.text, is_edited(run, line, cut)), cut.source


def _paging(index: int, cells: Cells) -> Iterator[Paging]:
    def count(column: str) -> int | None:
        return whole_number(cells.get(column, ""))

    if (lines := count("lines_read")) is not None:
        yield Paging(index, "lines", lines, count("web_total_lines"), "observed")
    read, total = count("chunks_read"), count("chunks_total")
    stated = cells.get("chunks_basis")
    basis: RowBasis = "observed" if stated == "observed" else "claimed" if stated == "claimed" else "typed"
    if read is None and total is None:
        read, total = chunks_in("\n".join(cells.get(column, "") for column in (NOTE, NOTES)))
    if read or total:
        yield Paging(index, "chunks", read, total, basis)


def _with_one_spelling(rows: Sequence[StudyRow]) -> tuple[StudyRow, ...]:
    """Each test and model in its commonest spelling."""
    commonest: dict[str | None, str | None] = {None: None}
    for names in (Counter(row.test_id for row in rows), Counter(row.model for row in rows)):
        alike = defaultdict(list)
        for name, _ in names.most_common():
            alike[name and fold(name)].append(name)
        commonest |= {name: spellings[0] for spellings in alike.values() for name in spellings}
    return tuple(
        row
        if (commonest[row.test_id], commonest[row.model]) == (row.test_id, row.model)
        else replace(row, test_id=commonest[row.test_id], model=commonest[row.model])
        for row in rows
    )
