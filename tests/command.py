"""Runs the real command in a process of its own."""

import os
import subprocess
import sys

COMMAND = (sys.executable, "-m", "forensics")


def run(*arguments, cwd=None, **variables):
    """Whatever the input, it must not crash. `variables` are added to the environment."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in done.stderr
    assert "This is a bug" not in done.stderr
    return done
