"""Times whole processes, start-up included, as a user waits for them."""

import os
import subprocess
import sys
import time
from pathlib import Path

from forensics.documents.base import Exit


def time_python(*arguments: object, **environment: str) -> tuple[float, str]:
    """The seconds that Python took with `arguments`, and what it printed."""
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - start
    if done.returncode not in (Exit.DONE, Exit.EDIT_FOUND, Exit.NEEDS_ATTENTION) or not done.stdout:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return seconds, done.stdout


def time_forensics(*arguments: object, cache: Path) -> tuple[float, str]:
    return time_python("-m", "forensics", *arguments, FORENSICS_CACHE_DIR=str(cache))
