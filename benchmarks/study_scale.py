"""How long `forensics audit` takes on a study: cold, with OCR cached, and with ten times the runs.

python -m benchmarks.study_scale [--runs 261] [--times 10] [--keep DIR]

The larger study repeats each run as a new session on a later day, so that its readings are cached too.
Only capture time then tells a run from its twins, which is harder than a real study.
Peak memory is that of the largest process. It needs macOS or Linux.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.invented.camera import chromium
from benchmarks.invented.study import Drawn, draw_runs, lay_out
from benchmarks.tables import print_table, share
from benchmarks.timing import time_python

# Adds the command's peak memory to what it printed. A child of this large process would inherit our peak.
_METERED = """
import resource, subprocess, sys
done = subprocess.run([sys.executable, "-m", "forensics", *sys.argv[1:]])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(done.returncode)
"""
_BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class _Audit:
    seconds: float
    megabytes: float
    runs: list[dict[str, Any]]


def _audit(study: Path, root: Path) -> _Audit:
    """Always into an empty folder, so that only the OCR cache can save time."""
    shutil.rmtree(root / "report", ignore_errors=True)
    arguments = ("audit", study, "--out", root / "report", "--json")
    seconds, output = time_python("-c", _METERED, *arguments, FORENSICS_CACHE_DIR=str(root / "cache"))
    document, peak = output.rsplit(maxsplit=1)
    return _Audit(seconds, int(peak) * _BYTES_A_UNIT / 1e6, json.loads(document)["runs"])


def _row(name: str, audit: _Audit, truth: Mapping[str, Drawn]) -> tuple[object, ...]:
    logged = [(run, truth[run["transcript"]]) for run in audit.runs]
    right = [truth[path] is drawn for run, drawn in logged for path in run["screenshots"]]
    found = [run["verdict"] == "edited" for run, drawn in logged if drawn.is_edited]
    accused = [run["verdict"] == "edited" for run, drawn in logged if not drawn.is_edited]
    return (
        name,
        len(audit.runs),
        f"{audit.seconds:.1f} s",
        f"{audit.megabytes:.0f} MB",
        share(sum(right), len(truth) - len(logged)),
        right.count(False),
        share(sum(found), len(found)),
        sum(accused),
    )


def _measure(root: Path, count: int, times: int) -> None:
    with chromium() as browser:
        runs = list(draw_runs(browser, count, root / "pictures"))
    truth, larger_truth = lay_out(runs, root / "study"), lay_out(runs * times, root / "larger")
    cold, cached, larger = (_audit(root / name, root) for name in ("study", "study", "larger"))
    print_table(
        ("Audit", "Runs", "Time", "Memory", "Screenshots paired", "Mispaired", "Edits found", "Accused"),
        [_row("Cold", cold, truth), _row("Cached", cached, truth), _row("Cached", larger, larger_truth)],
    )
    print_table(
        ("Figure", "Measured", "Target"),
        [
            ("Cached / cold", f"{cached.seconds / cold.seconds:.2f}", "under 0.20"),
            (f"Time for {times}x the runs", f"{larger.seconds / cached.seconds:.1f}x", f"{1.2 * times:g}x"),
            (f"Memory for {times}x the runs", f"{larger.megabytes:.0f} MB", "1000 MB"),
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=261)
    parser.add_argument("--times", type=int, default=10, help="how much larger the larger study is")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder to work in and leave behind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _measure(options.keep or Path(scratch), options.runs, options.times)


if __name__ == "__main__":
    main()
