"""cutpoints.csv: every cut with its basis and source. A study can be merged into it day by day."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from forensics.errors import ForensicsError
from forensics.merge.columns import EVIDENCE, LEVEL, MODEL, SESSION, TEST, as_text, positions
from forensics.merge.matching.keys import Cells
from forensics.merge.sheet import new_sheet, read_sheet
from forensics.model.finding import Finding
from forensics.study.run import Run

FILE_NAME = "cutpoints.csv"
COLUMNS = (
    SESSION,
    TEST,
    MODEL,
    LEVEL,
    "layer",
    "basis",
    "doubtful",
    "url",
    "first_line",
    "cutpoint_line",
    "total_lines",
    "removed",
    "kept",
    "original",
    "unit",
    "source_path",
    "source_line",
    "source_pointer",
    "source_box",
    "text",
    EVIDENCE,
    "lower_bound",
)
# Not its line: that moves when a paste is saved again, or a log writes a second copy of the answer.
_SAME_CUT = (TEST, "layer", "basis", "cutpoint_line", "removed")
_FIGURES = ("first_line", "cutpoint_line", "total_lines", "removed", "kept", "original")


class Listing(NamedTuple):
    content: bytes
    # Each new row, in the form that `is_ours` is later asked about.
    added: list[bytes]


def plan_cutpoints(
    path: str,
    data: bytes,
    runs: Sequence[Run],
    earlier: Mapping[str, str] | None = None,
    is_ours: Callable[[bytes], bool] = lambda _: False,
) -> Listing:
    """`earlier` maps a run's old hashes to its new.

    A row that `is_ours`, as nobody has changed it, goes if the file that it cites no longer gives it.
    """
    remedy = "is not a list of cutpoints that forensics wrote. Move it away and run again."
    try:
        # Without the mark, Excel garbles the ellipsis in every quoted marker.
        sheet = read_sheet(path, data, ("source_path",)) or new_sheet(path, COLUMNS, BOM_UTF8)
    except ForensicsError as error:
        raise ForensicsError(remedy, path) from error
    at = positions(sheet.names)
    if not {SESSION, EVIDENCE, *_SAME_CUT} <= set(at):
        raise ForensicsError(remedy, path)
    earlier = earlier or {}
    cuts = [
        {name: sheet.stored(as_text(value)) for name, value in _values(run, cut).items()}
        for run in runs
        for cut in run.cuts
    ]
    read = {
        (run.identity.session_id or run.sha256, PurePath(file).name) for run in runs for file in run.files
    }
    given = {(_identity(cells, {}), *map(cells.get, _FIGURES)) for cells in cuts}

    def is_outdated(cells: Cells) -> bool:
        identity = _identity(cells, earlier)
        is_read = (identity[0], PurePath(cells["source_path"]).name) in read
        return is_read and (identity, *map(cells.get, _FIGURES)) not in given and is_ours(_as_one(cells))

    rows = {row: {name: row.value(at[name]) for name in at} for row in sheet.rows}
    rows = {row: cells for row, cells in rows.items() if not is_outdated(cells)}
    listed = Counter(_identity(cells, earlier) for cells in rows.values())
    added = []
    for cells in cuts:
        listed[_identity(cells, {})] -= 1
        if listed[_identity(cells, {})] < 0:
            added.append({name: value for name, value in cells.items() if name in at})
    placed = [{at[name]: value for name, value in cells.items()} for cells in added]
    return Listing(replace(sheet, rows=tuple(rows)).with_rows(placed).to_bytes(), list(map(_as_one, added)))


def _as_one(cells: Cells) -> bytes:
    return repr(sorted((name, value) for name, value in cells.items() if value)).encode("utf-8", "replace")


def _identity(cells: Mapping[str, str], earlier: Mapping[str, str]) -> tuple[str, ...]:
    """Leaves out the path, because studies get moved."""
    return (
        cells[SESSION] or earlier.get(cells[EVIDENCE], cells[EVIDENCE]),
        *(cells[name] for name in _SAME_CUT),
    )


def _values(run: Run, cut: Finding) -> dict[str, object]:
    is_view, source = cut.kind == "cutpoint", cut.source
    values: dict[str, object] = {
        SESSION: run.identity.session_id,
        TEST: run.identity.test_id,
        MODEL: run.identity.model,
        LEVEL: run.identity.level,
        "layer": "web_view" if is_view else cut.details.get("layer"),
        "basis": cut.basis,
        "doubtful": cut.details.get("doubtful"),
        "first_line": cut.details.get("first"),
        "cutpoint_line": cut.value if is_view else cut.details.get("last"),
        "total_lines": cut.details.get("total"),
        "removed": None if is_view else cut.value,
        **{name: cut.details.get(name) for name in ("url", "kept", "original", "unit", "lower_bound")},
        "source_path": source.path,
        "source_line": source.line,
        # A second of a recording is written as in a link to a video.
        "source_pointer": source.pointer if source.time is None else f"t={source.time}",
        "source_box": source.box and " ".join(map(str, source.box)),
        "text": cut.text,
        EVIDENCE: run.sha256,
    }
    return values | dict.fromkeys(_FIGURES) if cut.details.get("doubtful") else values
