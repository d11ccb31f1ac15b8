"""Where forensics keeps files of its own."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(
        os.environ.get("FORENSICS_CACHE_DIR") or platformdirs.user_cache_dir("forensics", appauthor=False)
    )
