"""Holds typed rows against the files that their runs saved, and those files against each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from forensics.dataset.joining import shared_depth
from forensics.dataset.model import ItemToCheck, StudyRow
from forensics.dataset.typed_files import TypedFile
from forensics.inputs.files import InputFile
from forensics.merge.columns import SHARED, disagrees
from forensics.merge.matching.keys import Cells
from forensics.merge.saved_outputs.checking import check_rows
from forensics.merge.saved_outputs.counts import MD5, SIZE
from forensics.merge.saved_outputs.flags import report_differences
from forensics.merge.saved_outputs.joining import no_file_noted
from forensics.model.source import Source

# Cursor's files have these, and no `verified_*` columns.
_PLAIN_NAMES = {"file_size_bytes": SIZE, "md5_checksum": MD5}
_SIGNS_OF_A_FILE = ("md5_checksum", "size_bytes", "artifact_path")


class SavedFiles:
    def __init__(self, saved: Sequence[InputFile], typed: Sequence[TypedFile]) -> None:
        self._saved = saved
        # The rows that each saved file was joined to.
        self.owners: defaultdict[str, list[int]] = defaultdict(list)
        # Several platforms name their files alike, so each goes to the nearest file of a raw track.
        self._near: defaultdict[str, list[str]] = defaultdict(list)
        raw = [file.path for file in typed if any(map(_saved_a_file, file.placed_rows.values()))]
        for file in saved:
            depths = {path: shared_depth(path, file.path) for path in raw}
            for path in (path for path in raw if depths[path] == max(depths.values())):
                self._near[path].append(file.path)

    def against(self, file: TypedFile, indexes: Mapping[int, int]) -> Iterator[ItemToCheck]:
        """`indexes` gives each line's place among all the rows."""
        rows = file.placed_rows
        checked = check_rows(self._near[file.path], file.sheet.names, rows) if self._near[file.path] else None
        flags = checked.flags if checked else []
        for flag in flags:
            yield ItemToCheck("saved_file", flag.message, Source(file.path, flag.line), (indexes[flag.line],))
        for problem in checked.joins.problems if checked else ():
            yield ItemToCheck("saved_file", f"For {file.path}, it {problem.message}", Source(problem.path))
        flagged = {flag.line for flag in flags}
        for line, row in rows.items():
            source, own = Source(file.path, line), (indexes[line],)
            if checked and line in checked.cells:
                path = checked.joins.files[line].path
                self.owners[path] += own
                if differences := _differences(row, checked.cells[line]):
                    yield ItemToCheck("differs_from_file", f"{differences} by {path}.", source, own)
            if line in flagged:
                continue
            if differences := report_differences(row, row) or "":
                yield ItemToCheck("saved_file", f"The report gives {differences} as verified.", source, own)
            elif _saved_a_file(row) and (words := no_file_noted(row)):
                yield ItemToCheck("saved_file", f'Its file is missing: the notes say "{words}".', source, own)

    def identical(self) -> list[tuple[str, ...]]:
        by_content: defaultdict[str, list[str]] = defaultdict(list)
        for file in self._saved:
            by_content[file.sha256].append(file.path)
        return [tuple(paths) for paths in by_content.values() if len(paths) > 1]

    def copies(self, rows: Sequence[StudyRow]) -> Iterator[ItemToCheck]:
        for first, *others in self.identical():
            owners = sorted({index for path in (first, *others) for index in self.owners[path]})
            platforms = sorted({rows[index].platform for index in owners})
            doubt = f" They are of {' and '.join(platforms)}, so one may be a copy." * (len(platforms) > 1)
            message = f"It has the same bytes as {', '.join(others)}.{doubt}"
            yield ItemToCheck("identical_files", message, Source(first), tuple(owners))


def _saved_a_file(row: Cells) -> bool:
    is_raw = any("raw" in row.get(name, "").lower() for name in SHARED)
    return is_raw or any(cell and name.endswith(_SIGNS_OF_A_FILE) for name, cell in row.items())


def _differences(row: Cells, counts: Cells) -> str:
    found = {**counts, **{name: counts[ours] for name, ours in _PLAIN_NAMES.items() if ours in counts}}
    differing = (name for name in found if disagrees(name, row.get(name, ""), found[name]))
    return "; ".join(f"{name} is {row[name]}, but {found[name]}" for name in differing)
