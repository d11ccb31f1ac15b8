"""How long `forensics summary` takes on a study's typed files, and on ten times their rows.

python -m benchmarks.summary_speed [--times 10] [--rounds 3] [--keep DIR]

The goals are under 3 s for the study, and at most twelve times as long for ten times the rows.
"First" is a run with an empty cache folder, in which the plotting library has yet to list its fonts.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.invented.typed_study import write_study
from benchmarks.tables import print_table
from benchmarks.timing import time_forensics


def _seconds(study: Path, root: Path, rounds: int) -> list[float]:
    """The first report, the best later one, and the best run that only prints."""

    def report() -> float:
        shutil.rmtree(root / "report", ignore_errors=True)
        return time_forensics("summary", study, "--out", root / "report", cache=root / "cache")[0]

    shutil.rmtree(root / "cache", ignore_errors=True)
    first, later = report(), min(report() for _ in range(rounds))
    return [
        first,
        later,
        min(time_forensics("summary", study, cache=root / "cache")[0] for _ in range(rounds)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="A new folder in which to leave the files.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root, timed = options.keep or Path(scratch), {}
        for times in (1, options.times):
            rows = write_study(root / f"study-{times}", times)
            timed[rows] = _seconds(root / f"study-{times}", root, options.rounds)
    small, large = timed.values()
    lines = [[f"{rows:,}", *(f"{each:.2f} s" for each in seconds)] for rows, seconds in timed.items()]
    ratios = ["Ratio", *(f"{more / less:.1f}" for less, more in zip(small, large, strict=True))]
    print_table(("Rows", "With --out, first", "With --out", "Printed only"), [*lines, ratios])


if __name__ == "__main__":
    main()
