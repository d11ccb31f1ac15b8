"""What the researcher asks of a merge, beyond the runs themselves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from typing import Literal

from forensics.errors import ForensicsError
from forensics.merge import columns
from forensics.merge.sheet import Sheet, column_name


@dataclass(frozen=True, kw_only=True)
class Request:
    # Values by column, for the blank cells of every run's row.
    given: Mapping[str, str] = field(default_factory=dict)
    # The same for single runs, by their index.
    answers: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    # The line of the one run's row, where the researcher knows better than the matching.
    row: int | Literal["new"] | None = None
    any_surface: bool = False
    accept_changed: bool = False
    # Files that may be what an agent saved.
    saved_outputs: Sequence[str] = ()
    # True to leave the rows of other runs out of that join.
    chosen_only: bool = False
    # The hashes of all the files that were read, whichever run each went to.
    inputs: frozenset[str] = frozenset()
    # Whether a run that has no row may get one, given its index and whether a merge wrote it one before.
    adds: Callable[[int, bool], bool] = lambda index, had_row: True
    now: datetime = field(default_factory=datetime.now)


def checked_values(values: Mapping[str, str], sheet: Sheet) -> dict[str, str]:
    """The researcher's own values, by our names for their columns and as they would be stored."""
    at, checked = columns.positions(sheet.names), {}
    for heading, value in values.items():
        name = column_name(heading)
        name = name if name in at else columns.our_name(name)
        if name not in at:
            near = get_close_matches(name, sheet.names, 1)
            hint = f"Did you mean {near[0]}?" if near else "Add it to the header first."
            raise ForensicsError(f"has no column {heading!r}. {hint}", sheet.path)
        if columns.is_whole_number(name) and value.strip() and not value.strip().isdecimal():
            raise ForensicsError(f"{heading} takes a whole number, and {value!r} is none.")
        checked[name] = sheet.stored(value)
    return {name: value for name, value in checked.items() if value}
