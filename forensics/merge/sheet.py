"""A CSV file held as its exact text, so that whatever is not filled in keeps its bytes.

The `csv` module cannot say where a cell stands in the file, and so would requote cells that nobody touched.
"""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from forensics.errors import ForensicsError
from forensics.inputs.other_files import what_else
from forensics.inputs.text import encoding_of
from forensics.output import inert_cell

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_SNIFFED_CHARS = 2000
_MARK = "\ufeff"
_DAMAGED = "is damaged text. Save it again as CSV UTF-8."
_QUOTED = r'"(?:[^"]++|"")*+"'
_LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n|\Z")


@dataclass(frozen=True, slots=True)
class Row:
    """One row. `fields` are as written, quotes and all."""

    line: int
    fields: tuple[str, ...]
    ending: str

    def value(self, position: int | None) -> str:
        if position is None or position >= len(self.fields):
            return ""
        return _unquoted(self.fields[position])

    @property
    def values(self) -> list[str]:
        return list(map(_unquoted, self.fields))

    @property
    def is_blank(self) -> bool:
        return not any(map(_unquoted, self.fields))


def _unquoted(field: str) -> str:
    field = field.strip()
    if field.startswith('"') and (quoted := re.match(_QUOTED, field)):
        return (quoted[0][1:-1].replace('""', '"') + field[quoted.end() :]).strip()
    return field


@dataclass(frozen=True)
class Sheet:
    path: str
    header: Row
    rows: tuple[Row, ...] = ()
    # Title rows, blank rows and Excel's `sep=;` line.
    above: tuple[Row, ...] = ()
    separator: str = ","
    encoding: str = "utf-8"
    mark: bytes = b""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return _names(self.header)

    def is_ragged(self, row: Row) -> bool:
        return len(row.fields) != len(self.header.fields) and not row.is_blank

    def stored(self, text: str) -> str:
        """`text` as a cell will hold it: on one line, in the file's encoding, and never a formula."""
        return inert_cell(text).encode(self.encoding, "backslashreplace").decode(self.encoding)

    def with_cells(self, fills: Mapping[int, Mapping[int, str]]) -> "Sheet":
        """Writes cells, given by the line of their row and then by position."""
        return replace(self, rows=tuple(self._filled(row, fills.get(row.line, {})) for row in self.rows))

    def with_rows(self, added: Sequence[Mapping[int, str]]) -> "Sheet":
        if not added:
            return self
        records = [self.header, *self.rows]
        endings = Counter(record.ending for record in records if record.ending)
        newline = endings.most_common(1)[0][0] if endings else "\r\n"
        last = records[-1] = replace(records[-1], ending=records[-1].ending or newline)
        line = last.line + _line_count(last)
        for offset, cells in enumerate(added):
            fields = tuple(self._field(cells.get(position, "")) for position in range(len(self.names)))
            records.append(Row(line + offset, fields, newline))
        return replace(self, header=records[0], rows=tuple(records[1:]))

    def to_bytes(self) -> bytes:
        records = (*self.above, self.header, *self.rows)
        text = "".join(self.separator.join(record.fields) + record.ending for record in records)
        return self.mark + text.encode(self.encoding, _error_handler(self.encoding))

    def _filled(self, row: Row, cells: Mapping[int, str]) -> Row:
        fields = (self._field(cells[at]) if at in cells else field for at, field in enumerate(row.fields))
        return replace(row, fields=tuple(fields))

    def _field(self, text: str) -> str:
        text = self.stored(text)
        quotes_all = all(field.startswith('"') for field in self.header.fields)
        # A spreadsheet set to another separator would split there, and run what follows as a formula.
        risky = re.search(r"[,;|]\s*[=+@-]", text)
        if quotes_all or risky or self.separator in text or '"' in text:
            return '"' + text.replace('"', '""') + '"'
        return text


def new_sheet(path: str, columns: Sequence[str], mark: bytes = b"") -> Sheet:
    separator = "\t" if path.lower().endswith(".tsv") else ","
    return Sheet(path, Row(1, tuple(columns), "\r\n"), separator=separator, mark=mark)


def read_sheet(path: str, data: bytes, key_columns: Collection[str]) -> Sheet | None:
    """The file, or None if it holds nothing. Its header is the first row that names one of `key_columns`."""
    mark, encoding, text = _decode(path, data)
    if not text.strip():
        return None
    separator, header_line = _find_header(path, text, key_columns)
    records = list(_records(path, text, separator))
    index = sum(record.line <= header_line for record in records) - 1
    above, rows = tuple(records[:index]), tuple(records[index + 1 :])
    return Sheet(path, records[index], rows, above, separator, encoding, mark)


def column_name(heading: str) -> str:
    """`Test ID`, ` test_id` and `TestId` all name `test_id`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", heading).casefold()).strip("_")


def _names(record: Row) -> tuple[str, ...]:
    return tuple(column_name(record.value(at)) for at in range(len(record.fields)))


def _error_handler(encoding: str) -> str:
    return "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"


def _decode(path: str, data: bytes) -> tuple[bytes, str, str]:
    """The byte order mark, a codec that gives the same bytes back, and the text."""
    if other := what_else(data):
        raise ForensicsError(
            other if "CSV" in other else f"{other.partition('. ')[0]}. Name a CSV file.", path
        )
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        # These would write the file back in this machine's byte order.
        encoding += "-be" if data.startswith(_MARK.encode(f"{encoding}-be")) else "-le"
    with suppress(UnicodeError):
        text = data.decode(encoding, _error_handler(encoding))
        if text.encode(encoding, _error_handler(encoding)) == data:
            mark = _MARK.encode(encoding) if text.startswith(_MARK) else b""
            return mark, encoding, text.removeprefix(_MARK)
    raise ForensicsError(_DAMAGED, path)


def _find_header(path: str, text: str, key_columns: Collection[str]) -> tuple[str, int]:
    """Each line is sniffed by itself: titles above the header, and ragged rows below, would mislead."""
    # A line with the name alone may be a title, so it serves only if no wider one follows.
    alone: list[tuple[str, int]] = []
    for number, line in enumerate(
        re.split(r"\r\r\n|\r\n|\r|\n", text, maxsplit=_HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES], 1
    ):
        separator = ","
        with suppress(csv.Error):  # There is one column.
            separator = csv.Sniffer().sniff(line[:_SNIFFED_CHARS], _SEPARATORS).delimiter
        with suppress(ForensicsError, StopIteration):
            names = _names(next(_records(path, line + '"' * (line.count('"') % 2), separator)))
            if any(name in key_columns for name in names):
                if sum(map(bool, names)) > 1:
                    return separator, number
                alone.append((separator, number))
    if not alone:
        wanted = " or ".join(sorted(key_columns))
        message = f"has no header with a {wanted} column. Add one, or name another file with --csv."
        raise ForensicsError(_DAMAGED if "\0" in text else message, path)
    return alone[0]


def _records(path: str, text: str, separator: str) -> Iterator[Row]:
    bare = f"[^{re.escape(separator)}\r\n]*+"
    field_pattern = re.compile(f'{_QUOTED}{bare}|(?!"){bare}')
    offset, line = 0, 1
    while offset < len(text):
        fields: list[str] = []
        while True:
            field = field_pattern.match(text, offset)
            if field is None:
                message = f"the row at line {line} opens a quote that never closes. Mend it and run again."
                raise ForensicsError(message, path)
            fields.append(field[0])
            if ending := _LINE_END.match(text, field.end()):
                break
            offset = field.end() + 1
        record = Row(line, tuple(fields), ending[0])
        yield record
        offset, line = ending.end(), line + _line_count(record)


def _line_count(record: Row) -> int:
    return 1 + len(re.findall(r"\r\n|\r|\n", "".join(record.fields)))
