"""`forensics extract` on a huge invented rollout, against a loop that only calls `json.loads` on each line.

python -m benchmarks.extract_speed [--megabytes 500] [--repeats 3] [--release PROGRAM]

It also times a small log, beside the `forensics` program of release 86d976c if that is given. Exits 1 if the
huge log takes over 3 times as long as the loop, uses over 400 MB or misses a planted finding, if the small
one is not 1.5 times as fast as the release, or if ten times the failed fetches take over 12 times as long.
Memory is read with `resource`, so it runs on Linux and macOS.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.invented.archives import rollout
from benchmarks.invented.chat import Command
from benchmarks.invented.long_rollout import write_rollout
from benchmarks.invented.wording import invent_chat
from benchmarks.tables import print_table
from benchmarks.timing import time_forensics, time_python

MOST_TIMES_THE_LOOP = 3
LEAST_TIMES_THE_RELEASE = 1.5
MOST_TIMES_FOR_TEN = 12
MOST_MEGABYTES = 400
_SMALL_LOG = Path(__file__).parent.parent / "samples" / "study" / "1-untouched" / "rollout.jsonl"
_LOOP = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)\nprint('done')"


def _peak_megabytes() -> float:
    """Of the largest child process so far. macOS counts in bytes, Linux in kibibytes."""
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def _huge_log(folder: Path, megabytes: int, repeats: int) -> list[str]:
    """Each of these prints its figures, and gives the targets that it missed."""
    log = folder / "rollout.jsonl"
    planted = write_rollout(log, megabytes * 1_000_000)
    loops, extracts = [], []
    for _ in range(repeats):
        loops.append(time_python("-c", _LOOP, log)[0])
        seconds, output = time_forensics("extract", log, "--json", cache=folder / "cache")
        extracts.append(seconds)
    ratio, peak, document = min(extracts) / min(loops), _peak_megabytes(), json.loads(output)
    found = Counter(each["kind"] for each in document["findings"] if each["basis"] == "observed")
    figures = {
        "Rollout": f"{log.stat().st_size / 1e6:.0f} MB",
        "Records": f"{sum(document['runs'][0]['records'].values()):,}",
        "Findings": f"{len(document['findings']):,}",
        "json.loads loop": f"{min(loops):.2f} s",
        "extract": f"{min(extracts):.2f} s",
        "Ratio": f"{ratio:.2f}",
        "Peak memory": f"{peak:.0f} MB",
    }
    print_table(list(figures), [list(figures.values())])
    wrong = {kind: (found[kind], count) for kind, count in planted.items() if found[kind] != count}
    misses = {
        f"Found and planted differ: {wrong}": wrong,
        f"The huge log took over {MOST_TIMES_THE_LOOP} times the loop.": ratio > MOST_TIMES_THE_LOOP,
        f"The huge log took over {MOST_MEGABYTES} MB.": peak > MOST_MEGABYTES,
    }
    return [words for words, is_missed in misses.items() if is_missed]


def _small_log(release: str | None) -> list[str]:
    programs = {
        "This version": [sys.executable, "-m", "forensics"],
        **({"Release": [release]} if release else {}),
    }
    # In turns, so that a busy moment slows both.
    rounds = [[_seconds(*each, "extract", _SMALL_LOG) for each in programs.values()] for _ in range(15)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    rows = [
        [name, f"{each:.3f} s", f"{each / best[0]:.2f}"] for name, each in zip(programs, best, strict=True)
    ]
    print_table(["One small log", "extract", "Ratio"], rows)
    is_missed = release and best[1] / best[0] < LEAST_TIMES_THE_RELEASE
    return [f"The small log is not {LEAST_TIMES_THE_RELEASE} times as fast as the release."] * bool(is_missed)


def _failed_fetches(folder: Path) -> list[str]:
    chat, log, times = invent_chat(Random(1)), folder / "failures.jsonl", {}
    failure = Command("curl -sS https://example.com/", "curl: (6) Could not resolve host: example.com")
    turn = replace(chat.turns[0], steps=(failure,) * 10)
    for count in (1000, 10_000):
        log.write_text(rollout(replace(chat, turns=(turn,) * (count // 10))), encoding="utf-8")
        times[count] = time_forensics("extract", log, "--json", cache=folder / "cache")[0]
    print_table(["Failed fetches", "extract"], [[f"{n:,}", f"{each:.2f} s"] for n, each in times.items()])
    is_missed = times[10_000] / times[1000] > MOST_TIMES_FOR_TEN
    return [f"Ten times the failed fetches took over {MOST_TIMES_FOR_TEN} times as long."] * is_missed


def _seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=3, help="the best time of each is reported")
    parser.add_argument("--release", metavar="PROGRAM", help="the forensics program of release 86d976c")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        misses = _huge_log(Path(name), arguments.megabytes, arguments.repeats)
        misses += _small_log(arguments.release) + _failed_fetches(Path(name))
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
