"""Tables as Markdown. Text from inputs stays text."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

from forensics.dataset.tables.table import Table
from forensics.report.text import inert

# The pages' script uses this too, so it must be valid in JavaScript.
MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_of(table: Table) -> str:
    return markdown_table(
        table.headings, ([cell.text for cell in line] for line in table.lines), table.number_columns
    )


def markdown_table(
    header: Sequence[str], rows: Iterable[Sequence[Hashable]], numbers: Sequence[bool] = ()
) -> str:
    rule = ["--:" if is_number else "---" for is_number in numbers or [False] * len(header)]
    lines = (map(escaped, header), rule, *(map(escaped, row) for row in rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


@lru_cache(maxsize=4096, typed=True)
def escaped(value: Hashable) -> str:
    return "" if value is None else MARKUP.sub(r"\\\g<0>", inert(" ".join(str(value).split())))
