"""Which app and surface a file is about. The study keeps a file for each, with the same tests in all."""

from collections import Counter
from collections.abc import Mapping, Sequence

from forensics.merge.columns import SHARED, SURFACE
from forensics.study.facts.surfaces import app_named_in, app_of_row
from forensics.study.names import fold
from forensics.study.run import Run

_OVERRIDE = "Name its own file with --csv, or add --any-surface to log it here."


class Scope:
    def __init__(self, names: Sequence[str], rows: Sequence[Mapping[str, str]]) -> None:
        self._surfaces = {_word(row[SURFACE]): row[SURFACE] for row in rows if row.get(SURFACE)}
        # None stands for rows that do not say, which could be of any app.
        described = {tuple(row.get(name, "") for name in SHARED) for row in rows}
        self._apps = {app_of_row(names, cells) for cells in described}
        spellings = {name: Counter(row[name] for row in rows if row.get(name)) for name in SHARED}
        self._shared = {
            name: found.most_common(1)[0][0]
            for name, found in spellings.items()
            if len(set(map(_word, found))) == 1
        }

    def refusal(self, run: Run) -> str | None:
        app, surface = app_named_in(run.identity.app), run.identity.surface
        if app and self._apps and not self._apps & {app, None}:
            theirs = " and ".join(sorted(map(str, self._apps)))
            return f"it is a run of {app}, and this file's rows are of {theirs}. {_OVERRIDE}"
        if surface and self._surfaces and _word(surface) not in self._surfaces:
            theirs = " and ".join(sorted(self._surfaces.values()))
            return f"its surface is {surface}, and this file's rows have {theirs}. {_OVERRIDE}"
        return None

    def shared_with(self, run: Run) -> Mapping[str, str]:
        """The values that all the file's rows have, unless the run is from elsewhere."""
        return {} if self.refusal(run) else self._shared


def _word(cell: str) -> str:
    return fold(cell).rstrip(".")
