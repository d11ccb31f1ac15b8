"""What the researcher asks of a merge, beyond the runs themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal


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
    now: datetime = field(default_factory=datetime.now)
