"""Runs the real command in a process of its own."""

import subprocess
import sys

COMMAND = (sys.executable, "-m", "forensics")


def run(*arguments, **settings):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=300, **settings
    )
