"""How long `forensics diff` takes: cold against cached, and as the transcript grows.

python -m benchmarks.diff_speed [--turns 25 100 400 1600]
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.invented.archives import rollout
from benchmarks.invented.camera import chromium, photograph
from benchmarks.invented.chat import Chat, Turn
from benchmarks.invented.looks import Look
from benchmarks.invented.wording import invent_chat
from benchmarks.tables import print_table
from benchmarks.timing import time_forensics


def _turns(count: int, random: Random) -> tuple[Turn, ...]:
    return tuple(invent_chat(random).turns[0] for _ in range(count))


def _time_diff(chat: Chat, folder: Path) -> tuple[float, str]:
    archive = folder / "rollout.jsonl"
    archive.write_bytes(rollout(chat).encode())
    seconds, output = time_forensics("diff", folder / "shots", archive, "--json", cache=folder / "cache")
    return seconds, json.loads(output)["verdict"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, nargs="+", default=[25, 100, 400, 1600])
    lengths = parser.parse_args().turns
    random = Random(1)
    chat = replace(invent_chat(random), turns=_turns(4, random))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with chromium() as browser:
            shots = photograph(browser, chat, Look(width=1440, height=900, column=740))
        for number, shot in enumerate(shots[-3:], 1):
            shot.save(folder / "shots" / f"shot-{number}")

        cold, verdict = _time_diff(chat, folder)
        cached = min(_time_diff(chat, folder)[0] for _ in range(3))
        print_table(
            ("Screenshots, 2880 x 1800", "Cold", "Cached", "Cached / cold", "Verdict"),
            [(len(shots[-3:]), f"{cold:.2f} s", f"{cached:.2f} s", f"{cached / cold:.2f}", verdict)],
        )

        # The earlier turns come from the same templates, which is the hardest case for alignment.
        rows = []
        for length in lengths:
            longer = replace(chat, turns=_turns(length, random) + chat.turns)
            seconds, verdict = _time_diff(longer, folder)
            words = sum(len(turn.answer.split()) for turn in longer.turns)
            extra = f"{1000 * (seconds - cached) / length:.1f} ms"
            rows.append((length, f"{words:,}", f"{seconds:.2f} s", extra, verdict))
        print_table(("Earlier turns", "Words in answers", "Cached", "Each earlier turn", "Verdict"), rows)


if __name__ == "__main__":
    main()
