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


def home_at(folder):
    """Variables that keep a command away from the real apps' folders."""
    elsewhere = ("CODEX_HOME", "CODEX_SQLITE_HOME", "CLAUDE_CONFIG_DIR", "COPILOT_HOME", "XDG_CONFIG_HOME")
    elsewhere += ("XDG_PICTURES_DIR", "XDG_VIDEOS_DIR", "XDG_DESKTOP_DIR")
    return dict.fromkeys(elsewhere, "") | dict.fromkeys(("HOME", "USERPROFILE"), str(folder))
