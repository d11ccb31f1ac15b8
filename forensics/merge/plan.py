"""What a merge will do, or did: for each run, and to the file as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from forensics.merge.history import Entry
from forensics.merge.saved_outputs.flags import RowFlag
from forensics.merge.sheet import Sheet
from forensics.model.source import Problem
from forensics.study.run import Run


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A typed cell that the evidence contradicts. The cell is kept."""

    column: str
    typed: str
    found: str


@dataclass(frozen=True, slots=True)
class RowPlan:
    """What the merge does for one run. `path` is the run's transcript, or else its first screenshot."""

    run: str
    path: str
    action: Literal["filled", "appended", "unchanged", "left"]
    line: int | None = None
    cells: Mapping[str, str] = field(default_factory=dict)
    disagreements: tuple[Disagreement, ...] = ()
    reason: str | None = None
    # What some of `cells` held before. An earlier merge wrote them, from less evidence.
    replaced: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Plan:
    sheet: Sheet
    rows: tuple[RowPlan, ...]
    saved_outputs: tuple[RowPlan, ...]
    problems: tuple[Problem, ...]
    history: tuple[Entry, ...]
    # The runs whose cuts are to be listed, each with the hashes by which it was known before.
    listed: tuple[tuple[Run, tuple[str, ...]], ...]
    # What saved files show against rows.
    flags: tuple[RowFlag, ...] = ()

    @property
    def content(self) -> bytes:
        return self.sheet.to_bytes()

    @property
    def uses_saved_outputs(self) -> bool:
        """Whether one was joined to a row, or could not be."""
        is_used = bool(self.saved_outputs or self.flags)
        return is_used or any(problem.path != self.sheet.path for problem in self.problems)
