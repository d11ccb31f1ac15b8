"""cutpoints.csv: every cut with its basis and source. It only grows, so a study can be merged day by day."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Mapping, Sequence

from forensics.errors import ForensicsError
from forensics.merge.columns import EVIDENCE, LEVEL, MODEL, SESSION, TEST, as_text, positions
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
)
# Not its line: that moves when a paste is saved again, or a log writes a second copy of the answer.
_SAME_CUT = (TEST, "layer", "basis", "cutpoint_line", "removed")


def plan_cutpoints(
    path: str, data: bytes, runs: Sequence[Run], earlier: Mapping[str, str] | None = None
) -> tuple[bytes, int]:
    """The file's new content, and how many rows it gains. `earlier` maps a run's old hashes to its new."""
    remedy = "is not a list of cutpoints that forensics wrote. Move it away and run again."
    try:
        # Without the mark, Excel garbles the ellipsis in every quoted marker.
        sheet = read_sheet(path, data, ("source_path",)) or new_sheet(path, COLUMNS, BOM_UTF8)
    except ForensicsError as error:
        raise ForensicsError(remedy, path) from error
    at = positions(sheet.names)
    if not {SESSION, EVIDENCE, *_SAME_CUT} <= set(at):
        raise ForensicsError(remedy, path)
    listed = Counter(
        _identity({name: row.value(at[name]) for name in at}, earlier or {}) for row in sheet.rows
    )
    added: list[dict[int, str]] = []
    for run in runs:
        for cut in run.cuts:
            cells = {name: sheet.stored(as_text(value)) for name, value in _values(run, cut).items()}
            identity = _identity(cells, {})
            listed[identity] -= 1
            if listed[identity] < 0:
                added.append({at[name]: value for name, value in cells.items() if name in at})
    return sheet.with_rows(added).to_bytes(), len(added)


def _identity(cells: Mapping[str, str], earlier: Mapping[str, str]) -> tuple[str, ...]:
    """Leaves out the path, because studies get moved."""
    return (
        cells[SESSION] or earlier.get(cells[EVIDENCE], cells[EVIDENCE]),
        *(cells[name] for name in _SAME_CUT),
    )


def _values(run: Run, cut: Finding) -> dict[str, object]:
    is_view, source = cut.kind == "cutpoint", cut.source
    return {
        SESSION: run.identity.session_id,
        TEST: run.identity.test_id,
        MODEL: run.identity.model,
        LEVEL: run.identity.level,
        "layer": "web_view" if is_view else cut.details.get("layer"),
        "basis": cut.basis,
        "doubtful": cut.details.get("doubtful"),
        "first_line": cut.details.get("first"),
        "cutpoint_line": cut.value if is_view else None,
        "total_lines": cut.details.get("total"),
        "removed": None if is_view else cut.value,
        **{name: cut.details.get(name) for name in ("url", "kept", "original", "unit")},
        "source_path": source.path,
        "source_line": source.line,
        # A second of a recording is written as in a link to a video.
        "source_pointer": source.pointer if source.time is None else f"t={source.time}",
        "source_box": source.box and " ".join(map(str, source.box)),
        "text": cut.text,
        EVIDENCE: run.sha256,
    }
