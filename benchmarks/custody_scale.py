"""Times `verify` on intact sessions against hashing them once: `python -m benchmarks.custody_scale`."""

import argparse
import hashlib
import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import forensics

_REPEATS = 5
_WORDS = ("tide", "table", "harbour", "pier", "06:40", "spring", "neap", "ebb", "flood", "metres")


def write_sessions(folder: Path, count: int, kilobytes: int) -> list[Path]:
    """Invented rollouts, most of whose bytes are a tool's output, as in real ones."""
    page = " ".join(random.Random(0).choices(_WORDS, k=kilobytes * 165))
    paths = []
    for number in range(count):
        name = f"0198f3a2-0000-7000-8000-{number:012}"
        payloads = (
            ("session_meta", {"id": name}),
            ("event_msg", {"type": "user_message", "message": f"Fetch the page. Test ID: BL-{number}"}),
            ("response_item", {"type": "function_call_output", "call_id": "c1", "output": page}),
            ("event_msg", {"type": "agent_message", "message": "The view stopped at L305."}),
        )
        records = ({"timestamp": "2026-07-01T10:00:00Z", "type": kind, "payload": p} for kind, p in payloads)
        paths.append(folder / f"sessions/2026/07/{number // 50:02}/rollout-{name}.jsonl")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return paths


def fastest(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and of processor time, each the least of several runs."""
    runs = []
    for _ in range(_REPEATS):
        began = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - began[0], time.process_time() - began[1]))
    return min(wall for wall, _ in runs), min(processor for _, processor in runs)


def measure(count: int, kilobytes: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        home, store = Path(name, "codex"), Path(name, "sealed")
        paths = write_sessions(home, count, kilobytes)
        began = time.perf_counter()
        forensics.seal(home, store=store)
        sealing = time.perf_counter() - began

        def hash_each() -> None:
            for path in paths:
                with path.open("rb") as stream:
                    hashlib.file_digest(stream, "sha256")

        def verify() -> None:
            statuses = [session.status for session in forensics.verify(home, store=store).sessions]
            if statuses != ["intact"] * count:
                raise SystemExit("not every session was found intact")

        (hashing, hashing_processor), (verifying, processor) = fastest(hash_each), fastest(verify)
    print(
        f"{count} sessions of {kilobytes} kB: seal {sealing:.2f} s, hash {hashing:.3f} s, "
        f"verify {verifying:.3f} s. That is {verifying / hashing:.2f} times as long as hashing (target 3), "
        f"and {processor / hashing_processor:.2f} times the processor time."
    )
    return verifying


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--kilobytes", type=int, default=100)
    arguments = parser.parse_args()
    few, many = (
        measure(count, arguments.kilobytes) for count in (arguments.sessions // 10, arguments.sessions)
    )
    print(f"Ten times the sessions take {many / few:.1f} times as long (target 12).")


if __name__ == "__main__":
    main()
