"""Times this checkout beside an installed release, through the command and through the library.

    python -m benchmarks.release_speed PYTHON --screens FOLDER --pair SHOT LOG [--recordings PATH...]

PYTHON is the interpreter of an environment that holds the release. The two take turns, and the best time
counts. A command's time includes its start. A function's is that of its second call in one process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.ocr_peers import PROCESSES
from benchmarks.tables import print_table
from forensics.documents.base import Exit

_SECOND_CALL = """
import sys, time, forensics
for _ in range(2):
    start = time.perf_counter()
    getattr(forensics, sys.argv[1])(*sys.argv[2:], options=forensics.ReadOptions(cache=False))
print(time.perf_counter() - start)
"""


def _run(python: str, scratch: Path, *arguments: object) -> str:
    """It runs in `scratch`, since Python would import the checkout from the working folder."""
    command = [python, *map(str, arguments)]
    environment = os.environ | {"FORENSICS_CACHE_DIR": str(scratch / "cache")}
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode == Exit.COULD_NOT_RUN or not done.stdout:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def _command(arguments: list[object], python: str, scratch: Path) -> float:
    start = time.perf_counter()
    _run(python, scratch, "-m", "forensics", *arguments, "--json")
    return time.perf_counter() - start


def _function(arguments: list[object], python: str, scratch: Path) -> float:
    return float(_run(python, scratch, "-c", _SECOND_CALL, *arguments))


def _jobs(given: argparse.Namespace) -> Iterator[tuple[str, Callable[[str, Path], float], int]]:
    """Each with its name and its number of repeats."""
    shot, log = given.pair
    cold = ["--no-cache", "--jobs", PROCESSES]
    yield "`ocr` of the folder, cold", partial(_command, ["ocr", given.screens, *cold]), 1
    yield "`diff` of one screenshot, cold", partial(_command, ["diff", shot, log, *cold]), 3
    yield "`diff` of one screenshot, cached", partial(_command, ["diff", shot, log]), 4
    yield "`extract` of one small log", partial(_command, ["extract", log]), 4
    if given.recordings:
        yield "`ocr` of the recordings, cold", partial(_command, ["ocr", *given.recordings, *cold]), 1
    yield "`forensics.ocr` of one screenshot", partial(_function, ["ocr", shot]), 1
    yield "`forensics.diff` of one screenshot", partial(_function, ["diff", shot, log]), 1
    yield "`forensics.extract` of one small log", partial(_function, ["extract", log]), 3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("--screens", type=os.path.abspath, required=True)
    parser.add_argument("--pair", type=os.path.abspath, nargs=2, required=True)
    parser.add_argument("--recordings", type=os.path.abspath, nargs="+")
    given, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        sides = (given.python, Path(one)), (sys.executable, Path(other))
        for name, measure, repeats in _jobs(given):
            times = [[measure(*side) for side in sides] for _ in range(repeats)]
            release, ours = map(min, zip(*times, strict=True))
            rows.append((name, f"{release:.3g}", f"{ours:.3g}", f"{release / ours:.1f}"))
    print_table(("Work", "Release, s", "Now, s", "Times as fast"), rows)


if __name__ == "__main__":
    main()
