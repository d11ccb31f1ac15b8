"""`forensics results --latest` in a sessions folder of invented chats about other work.

python -m benchmarks.latest_speed [--chats 5000] [--kilobytes 200]
"""

import argparse
import json
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.invented.archives import rollout
from benchmarks.invented.chat import Chat, Command, Turn
from benchmarks.tables import print_table
from benchmarks.timing import time_forensics

_START = datetime(2026, 7, 1, tzinfo=UTC)
_REPEATS = 3


def _write_sessions(folder: Path, chats: int, kilobytes: int) -> None:
    test = Turn(
        "Fetch https://example.org/\n\nTest ID: BL-1", (), "1. Characters: 900\n2. Truncated: No.", 30
    )
    steps = (Command("cat notes.md", "A line of a long file.\n" * 200),) * max(kilobytes // 5, 1)
    other = Turn("Mend the failing test.", steps, "It passes now.", 30)
    for number in range(chats + 1):
        started = _START + timedelta(minutes=number)
        chat = Chat("A chat", (other if number else test,), f"session-{number}", started=started)
        path = folder / f"{started:%Y/%m/%d}/rollout-{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(rollout(chat), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=5000)
    parser.add_argument("--kilobytes", type=int, default=200, help="of each chat, roughly")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        sessions, cache = Path(name, "sessions"), Path(name, "cache")
        _write_sessions(sessions, arguments.chats, arguments.kilobytes)
        megabytes = sum(path.stat().st_size for path in sessions.rglob("*.jsonl")) / 1e6
        command = ("results", sessions, "--csv", Path(name, "results.csv"), "--dry-run", "--json")
        seconds = {}
        for case, wanted in (("The test run is the oldest", "session-0"), ("It is the newest", "newest")):
            timings = [time_forensics(*command, "--latest", cache=cache) for _ in range(_REPEATS)]
            if [run["session_id"] for run in json.loads(timings[0][1])["runs"]] != [wanted]:
                sys.exit(f"{case}: the wrong run was chosen.")
            seconds[case] = f"{min(timings)[0]:.2f} s"
            oldest = next(sessions.rglob("rollout-0.jsonl")).read_text(encoding="utf-8")
            newest = oldest.replace("session-0", "newest").replace("2026-", "2030-")
            (sessions / "rollout-newest.jsonl").write_text(newest, encoding="utf-8")
    print_table(
        ["Other chats", "Size", *seconds], [[arguments.chats, f"{megabytes:.0f} MB", *seconds.values()]]
    )


if __name__ == "__main__":
    main()
