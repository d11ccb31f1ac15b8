"""Reads a row that has more or fewer cells than its header, as far as that can be done without a guess.

The surplus or the gap is tried at every place. The places at which most cells look like their columns win,
and a cell is read only if they all agree on it.
"""

import re
from collections.abc import Collection, Sequence

from forensics.dataset.cells import holds_counts, is_null
from forensics.dataset.model import UNPLACED

_SHAPES = re.compile(
    r"(?P<checksum>[0-9a-f]{32,64})|(?P<number>[~-]?[\d,]+(?:\.\d+)?)|(?P<date>\d{4}-\d\d-\d\d.*)"
    r"|(?P<version>\d+\.\d+\.\d.*)|(?P<address>https?://\S+)|(?P<hypothesis>H\d.*)"
    r"|(?P<word>\S+(?: \S+){0,3})",
    re.DOTALL,
)
# For a column that no sound row shows the look of, by the end of its name.
_BY_NAME = {
    "checksum": {"checksum"},
    "timestamp": {"date"},
    "date": {"date"},
    "url": {"address"},
    "version": {"version", "number"},
    "hypothesis_match": {"hypothesis", "word"},
    "notes": {"prose", "word"},
    **{name: {"word"} for name in ("test_id", "truncated", "track", "method", "model", "surface")},
}


def shapes_of(names: Sequence[str], sound_rows: Sequence[Sequence[str]]) -> list[set[str]]:
    """How each column's cells look. An empty set allows anything."""
    shapes = []
    for at, name in enumerate(names):
        seen = {_shape(cell) for cell in {row[at] for row in sound_rows}} - {""}
        named = next((each for end, each in _BY_NAME.items() if name.endswith(end)), set())
        shapes.append(seen | ({"number"} if holds_counts(name) and not named else named))
    return shapes


def placed(cells: Sequence[str], shapes: Sequence[Collection[str]]) -> list[str]:
    """A cell for each column."""
    surplus = len(cells) - len(shapes)
    looks = {cell: _shape(cell) for cell in (*cells, "")}
    trials = []
    for at in range(min(len(cells), len(shapes)) + 1):
        row = [*cells[:at], *[""] * -surplus, *cells[at + max(surplus, 0) :]]
        misfits = sum(
            bool(looks[c] and shape and looks[c] not in shape) for c, shape in zip(row, shapes, strict=True)
        )
        trials.append((misfits + sum(map(bool, cells[at : at + max(surplus, 0)])), row))
    fewest = min(misfits for misfits, _ in trials)
    best = (row for misfits, row in trials if misfits == fewest)
    return [column[0] if len(set(column)) == 1 else UNPLACED for column in zip(*best, strict=True)]


def _shape(cell: str) -> str:
    if not cell or is_null(cell):
        return ""
    return (match.lastgroup or "") if (match := _SHAPES.fullmatch(cell)) else "prose"
