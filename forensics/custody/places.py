"""Where the apps keep their logs and the system its screenshots, and how such a place is searched."""

import os
import plistlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

import platformdirs

from forensics.custody.ledger import LEDGER, is_store
from forensics.errors import ForensicsError
from forensics.inputs.files import describe_os_error, has_capture_name
from forensics.privacy.app_folders import log_folders
from forensics.transcripts.codex.history import SESSION_FOLDERS


@dataclass(frozen=True, slots=True)
class Place:
    path: Path
    # The app's name, or None for a path that the user gave.
    app: str | None = None
    holds: Literal["logs", "captures", "both"] = "both"
    # How the paths of an app's logs end.
    pattern: str = "*"

    def files(self, beneath: Path | None = None) -> Iterator[str]:
        """All of its files, or those of one file or folder in it."""
        start = beneath or self.path
        if not start.is_dir():
            found = iter([str(start)])
        elif self.holds == "logs":
            found = map(str, sorted(start.rglob("*")))
        elif self.holds == "captures":
            found = iter(_listed(start) if start == self.path else ())
        else:
            found = files_outside_stores(str(start))
        return (path for path in found if self.takes(Path(path)) and Path(path).is_file())

    def takes(self, path: Path) -> bool:
        if not path.is_relative_to(self.path):
            return False
        if self.holds == "logs":
            return path.match(self.pattern) and not path.name.startswith(".")
        parts = path.relative_to(self.path).parts
        if any(part.startswith(".") for part in parts):
            return False
        if self.holds == "captures":
            return len(parts) == 1 and has_capture_name(path.name)
        return not any(map(is_store, path.parents[: len(parts)]))


def _listed(folder: Path) -> list[str]:
    """macOS refuses the desktop to a terminal that was not given it."""
    try:
        return list(map(str, sorted(folder.iterdir())))
    except OSError as error:
        raise ForensicsError(describe_os_error(error), folder) from error


def log_places() -> list[Place]:
    return [Place(path, app, "logs", pattern) for app, path, pattern in log_folders()]


def capture_folders() -> list[Place]:
    pictures, videos = platformdirs.user_pictures_path(), platformdirs.user_videos_path()
    folders = {
        "darwin": [_macos_captures()],
        "win32": [pictures / "Screenshots", videos / "Screen Recordings"],
    }.get(sys.platform, [pictures / "Screenshots", videos / "Screencasts"])
    return [Place(folder, "Screenshots", "captures") for folder in folders]


def _macos_captures() -> Path:
    try:
        settings = plistlib.loads(
            (Path.home() / "Library/Preferences/com.apple.screencapture.plist").read_bytes()
        )
        return Path(settings["location"]).expanduser()
    except (OSError, ValueError, KeyError):
        return Path.home() / "Desktop"


def files_outside_stores(folder: str) -> Iterator[str]:
    """Without hidden files, and without stores: a sealed copy is not the log as it is now."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in entered or (LEDGER in names and is_store(parent)):
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (parent + os.sep + name for name in sorted(names) if not name.startswith("."))


def codex_home(log: str) -> str | None:
    """The folder above `sessions` or `archived_sessions`, if the log is in either."""
    start = max(log.rfind(f"{os.sep}{name}{os.sep}") for name in SESSION_FOLDERS)
    return log[:start] if start >= 0 else None


def codex_folders(home: str) -> list[str]:
    return [home + os.sep + name for name in SESSION_FOLDERS]


def is_in_place(path: str, origin: str) -> bool:
    """Whether the file lies where a log was sealed from, or where Codex would have moved that log."""
    here, there = (local(each).removesuffix(".zst") for each in (portable(path), origin))
    home = codex_home(there)
    return here == there or (bool(home) and codex_home(here) == home and Path(here).name == Path(there).name)


def portable(path: str) -> str:
    """As the ledger writes a path: in full, with `/`, and with `~` for the home folder."""
    full = PurePath(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow a link out of its folder
    if full.is_relative_to(Path.home()):
        full = "~" / full.relative_to(Path.home())
    return os.fsencode(full.as_posix()).decode(errors="replace")


def local(path: str) -> str:
    return os.path.expanduser(path).replace("/", os.sep)  # noqa: PTH111 - called for every seal
