"""What a typed cell holds: a number, a word for "unknown", or text."""

import re
from functools import lru_cache

from forensics.merge.columns import is_whole_number, whole_number

_NULLS = frozenset({"null", "none", "n/a", "na", "nan", "#n/a", "unknown", "-", "–", "—", "?"})
_COUNTS = re.compile(r"(?:^|_)(?:chars|tokens|bytes|lines?|words|blocks|rows|headers|calls|chunks)(?:_|$)")
_DECIMAL = re.compile(r"[~≈]? ?(-?\d{1,15}(?:[.,]\d+)?)")


def is_null(cell: str) -> bool:
    return cell.lower() in _NULLS


@lru_cache(maxsize=1024)
def holds_counts(column: str) -> bool:
    return is_whole_number(column) or (bool(_COUNTS.search(column)) and "_per_" not in column)


def number_in(cell: str, column: str) -> float | None:
    """`1.234` is over a thousand in a column of counts, and a fraction in any other."""
    whole, decimal = whole_number(cell), _DECIMAL.fullmatch(cell)
    if whole is not None and (holds_counts(column) or not decimal or "." not in cell):
        return whole
    return float(decimal[1].replace(",", ".")) if decimal else None
