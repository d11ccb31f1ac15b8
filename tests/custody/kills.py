"""Kills `seal` at random moments, and checks the store after each: `python -m tests.custody.kills DIR N`.

Each victim is forked from this warm process, so the kill falls in sealing and not in starting Python.
"""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from forensics.custody.ledger import read_ledger
from tests.custody.archive import LATER_TURN, Archive, append

KILLS_A_STORE = 5
LOGS = 4


def kill_while_sealing(archive, seconds):
    """Whether the kill came before the end."""
    ready, announce = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(announce, b".")
            archive.seal()
            os._exit(0)
        finally:
            os._exit(1)
    os.read(ready, 1)
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.close(ready)
    os.close(announce)
    assert code in (0, -signal.SIGKILL)
    return code != 0


def main(folder, wanted):
    chance = random.Random(13)
    kills = after_a_seal = tries = 0
    while kills < wanted:
        archive = Archive(folder / str(tries))
        files = [archive.write(number) for number in range(LOGS)]
        began = time.perf_counter()
        archive.seal()
        whole_seconds = time.perf_counter() - began
        for _ in range(KILLS_A_STORE):
            tries += 1
            for file in files:
                append(file, LATER_TURN)
            before = read_ledger(archive.store).seals
            was_killed = kill_while_sealing(archive, chance.uniform(0, whole_seconds))
            after, result = read_ledger(archive.store).seals, archive.verify()
            assert after[: len(before)] == before
            assert result.exit_code == 0, result.problems
            kills += was_killed
            after_a_seal += was_killed and len(after) > len(before)
        archive.seal()
        assert archive.statuses() == ["intact"] * LOGS
    print(json.dumps({"kills": kills, "kills_after_a_seal": after_a_seal}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
