"""`forensics extract` on a huge invented rollout, against a loop that only calls `json.loads` on each line.

python -m benchmarks.extract_speed [--megabytes 500] [--repeats 3]

Exits 1 if it takes over 4 times as long as the loop, uses over 400 MB, or misses a planted finding.
Memory is read with `resource`, so it runs on Linux and macOS.
"""

import argparse
import json
import resource
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.invented.long_rollout import write_rollout
from benchmarks.tables import print_table
from benchmarks.timing import time_forensics, time_python

MOST_TIMES_THE_LOOP = 4
MOST_MEGABYTES = 400
_LOOP = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)\nprint('done')"


def _peak_megabytes() -> float:
    """Of the largest child process so far. macOS counts in bytes, Linux in kibibytes."""
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=3, help="the best time of each is reported")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        log, cache = Path(name, "rollout.jsonl"), Path(name, "cache")
        planted = write_rollout(log, arguments.megabytes * 1_000_000)
        size, loops, extracts = log.stat().st_size, [], []
        for _ in range(arguments.repeats):
            loops.append(time_python("-c", _LOOP, log)[0])
            seconds, output = time_forensics("extract", log, "--json", cache=cache)
            extracts.append(seconds)
    ratio, peak, document = min(extracts) / min(loops), _peak_megabytes(), json.loads(output)
    found = Counter(each["kind"] for each in document["findings"] if each["basis"] == "observed")
    figures = {
        "Rollout": f"{size / 1e6:.0f} MB",
        "Records": f"{sum(document['runs'][0]['records'].values()):,}",
        "Findings": f"{len(document['findings']):,}",
        "json.loads loop": f"{min(loops):.2f} s",
        "extract": f"{min(extracts):.2f} s",
        "Ratio": f"{ratio:.2f}",
        "Peak memory": f"{peak:.0f} MB",
    }
    print_table(list(figures), [list(figures.values())])
    if wrong := {kind: (found[kind], count) for kind, count in planted.items() if found[kind] != count}:
        sys.exit(f"Found and planted differ: {wrong}")
    if ratio > MOST_TIMES_THE_LOOP or peak > MOST_MEGABYTES:
        sys.exit(f"Over the target of {MOST_TIMES_THE_LOOP} times the loop in {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
