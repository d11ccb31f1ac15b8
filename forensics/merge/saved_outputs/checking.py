"""All that saved files say of one results file's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forensics.merge.columns import SHARED
from forensics.merge.matching.keys import Cells
from forensics.merge.saved_outputs.counts import MD5, counts_of
from forensics.merge.saved_outputs.flags import RowFlag, flags_of_rows
from forensics.merge.saved_outputs.joining import Joins, checksum_in, join
from forensics.study.facts.surfaces import app_of_row


@dataclass(frozen=True)
class Checked:
    joins: Joins
    # The `verified_*` cells that each joined file gives, by its row's line.
    cells: dict[int, Cells]
    flags: list[RowFlag]


def check_rows(paths: Sequence[str], names: Sequence[str], rows: Mapping[int, Cells]) -> Checked:
    """`names` are the file's columns, as it has them."""
    joins, cells = join(paths, rows), dict[int, Cells]()
    for line, file in joins.files.items():
        app = app_of_row(names, [rows[line].get(name, "") for name in SHARED])
        # A row that was verified with other bytes must not get these bytes' counts.
        is_same = checksum_in(rows[line], MD5) in (None, file.md5)
        cells[line] = {MD5: file.md5, **(counts_of(file.path, app) if is_same else {})}
    return Checked(joins, cells, sorted(flags_of_rows(rows, joins, cells), key=lambda flag: flag.line))
