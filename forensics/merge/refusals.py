"""Why a run got nothing, and how to go on. Advice names only what the researcher's own file allows."""

from collections.abc import Collection, Sequence

from forensics.merge.columns import SESSION
from forensics.study.pairing.manifest import FILE_NAME
from forensics.study.run import Run

NO_TEST = f"it has no Test ID, so it got no row. If it is a run, give it a test_id in {FILE_NAME}."
RAGGED = "its row has the wrong number of cells. Mend the row and run again."
_LINES_LISTED = 8


def ambiguous(run: Run, lines: Sequence[int], columns: Collection[str]) -> str:
    doubt = f"which of lines {_listed(lines)} is" if len(lines) > 1 else f"whether line {lines[0]} is"
    session = run.identity.session_id
    alone = f"--session {session}" if session else "its file alone"
    typed = f" Or type that id into the {SESSION} cell of its row." if session and SESSION in columns else ""
    return (
        f"cannot tell {doubt} this run's row, so nothing was written for it. "
        f"Run again with {alone} and --row {'LINE' if lines[1:] else lines[0]}, or --row new.{typed}"
    )


def changed(run: Run, line: int) -> str:
    another = "" if run.identity.session_id else " If it is another run, give the file another name."
    return (
        f"its transcript is not the one from which line {line} was written, and has not merely grown. "
        f"Diff it against an earlier copy. To log it as it is now, add --accept-changed.{another}"
    )


def doubled(lines: Sequence[int], because: str) -> str:
    return (
        f"lines {_listed(sorted(lines))} seem to be one run: {because}. If so, keep one and delete the rest."
    )


def _listed(lines: Sequence[int]) -> str:
    return ", ".join(map(str, lines[:_LINES_LISTED])) + (" and others" if len(lines) > _LINES_LISTED else "")
