"""Runs `watch` beside a test."""

import csv
import os
import queue
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.command import COMMAND

# Only a broken watch waits this long.
PATIENCE_SECONDS = 180


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@contextmanager
def watching(*arguments, **variables):
    """Gives the process, and a function that waits for a line with any of the given words."""
    process = subprocess.Popen(
        [*COMMAND, "watch", *map(str, arguments), "--jobs", "1", "--json"],
        env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "400", "XDG_SESSION_TYPE": ""} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    lines, seen = queue.Queue(), []
    threading.Thread(target=lambda: [*map(lines.put, process.stderr), lines.put(None)], daemon=True).start()

    def wait_for(*phrases):
        with suppress(queue.Empty):
            while (line := lines.get(timeout=PATIENCE_SECONDS)) is not None:
                seen.append(line)
                print(line, end="")
                if any(words in line for words in phrases):
                    return line
        pytest.fail("".join(seen))

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()
