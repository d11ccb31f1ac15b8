"""Times a first and a second `watch --once` over many chats: `python -m benchmarks.watch_restart`."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.custody_scale import write_sessions
from benchmarks.timing import time_python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=5000)
    parser.add_argument("--tests", type=int, default=250, help="how many of them are tests")
    parser.add_argument("--kilobytes", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        logs = write_sessions(Path(home, ".codex"), arguments.chats, arguments.kilobytes)
        for log in logs[: arguments.tests]:
            log.write_bytes(log.read_bytes().replace(b" Test ID", b"\\nTest ID"))
        for log in logs[arguments.tests :]:
            log.write_bytes(log.read_bytes().replace(b" Test ID", b" Room"))
        command = (
            "-m",
            "forensics",
            "watch",
            "--once",
            "--store",
            f"{home}/sealed",
            "--csv",
            f"{home}/rows.csv",
        )
        times = []
        for name in ("first", "second"):
            spent = sum(os.times()[2:4])
            seconds, _ = time_python(*command, HOME=home, CODEX_HOME="", FORENSICS_CACHE_DIR=f"{home}/cache")
            times.append((seconds, sum(os.times()[2:4]) - spent))
            print(f"The {name}: {times[-1][0]:.2f} s, and {times[-1][1]:.2f} s of processor time.")
    clock, processor = (second / first for first, second in zip(*times, strict=True))
    print(f"The second takes {clock:.2f} as long (target 0.1), and {processor:.2f} of the processor time.")


if __name__ == "__main__":
    main()
