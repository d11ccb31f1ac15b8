"""Where the apps keep their logs and the system its screenshots, and how such a place is searched."""

import errno
import os
import plistlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path, PurePath
from typing import Literal
from xml.parsers.expat import ExpatError

import platformdirs

from forensics.custody.ledger import LEDGER, is_store
from forensics.inputs.files import DESKTOP_FILES, describe_os_error, has_capture_name
from forensics.model.source import Problem
from forensics.privacy.app_folders import log_folders
from forensics.transcripts.codex.history import SESSION_FOLDERS

_MACOS_KINDS = ("screenshot", "screenrecording")


@dataclass(frozen=True, slots=True)
class Place:
    path: Path
    # The app's name, or None for a path that the user gave.
    app: str | None = None
    holds: Literal["logs", "captures", "both"] = "both"
    # How the paths of an app's logs end.
    pattern: str = "*"

    @property
    def exists(self) -> bool:
        """True too where the system will not say."""
        try:
            self.path.stat()
        except OSError as error:
            return isinstance(error, PermissionError)
        return True

    @property
    def is_readable(self) -> bool:
        try:
            os.scandir(self.path).close()
        except OSError as error:
            return isinstance(error, NotADirectoryError) and self.exists
        return True

    def files(self, beneath: Path | None = None, problems: list[Problem] | None = None) -> Iterator[str]:
        """All of its files, or those of one file or folder in it. A refused folder is added to `problems`."""

        def refused(error: OSError) -> None:
            if problems is not None and not isinstance(error, FileNotFoundError):
                problems.append(Problem(error.filename, _why_refused(error)))

        start = str(beneath or self.path)
        if os.path.isfile(start):  # noqa: PTH113 - never raises
            found = [start] if self.takes(start) else []
        elif self.holds == "captures":
            names = (
                next(os.walk(self.path, onerror=refused), ("", [], []))[2] if start == str(self.path) else []
            )
            found = [path for name in sorted(names) if self.takes(path := start + os.sep + name)]
        elif start == str(self.path) or self._is_plain(start):
            found = list(filter(self._is_named_so, files_outside_stores(start, refused)))
        else:
            found = []
        # Opening a named pipe would wait for ever.
        return filter(os.path.isfile, found)

    def takes(self, path: str) -> bool:
        if not (Path(path).is_relative_to(self.path) and self._is_plain(path)):
            return False
        if self.holds == "captures":
            return Path(path).parent == self.path and has_capture_name(path)
        return self._is_named_so(path)

    def _is_named_so(self, path: str) -> bool:
        if self.pattern == "*":
            return True
        patterns = self.pattern.split("/")
        return all(map(fnmatch, path.split(os.sep)[-len(patterns) :], patterns))  # noqa: PTH206 - for speed

    def _is_plain(self, path: str) -> bool:
        """Neither hidden, nor in a store."""
        parts = Path(path).relative_to(self.path).parts
        is_hidden = any(part.startswith(".") for part in parts)
        return not is_hidden and not any(map(is_store, Path(path).parents[: len(parts)]))


def _why_refused(error: OSError) -> str:
    if sys.platform == "darwin" and error.errno == errno.EPERM:
        settings = "System Settings, Privacy & Security, Files and Folders"
        return f"macOS does not let this terminal read it. Allow that in {settings}."
    return describe_os_error(error)


def log_places() -> list[Place]:
    return [Place(path, app, "logs", pattern) for app, path, pattern in log_folders()]


def capture_folders() -> list[Place]:
    pictures, videos = platformdirs.user_pictures_path(), platformdirs.user_videos_path()
    if sys.platform == "darwin":
        folders = _macos_captures()
    elif sys.platform == "win32":
        folders = [pictures / "Screenshots", videos / "Screen Recordings", videos / "Captures"]
    else:
        folders = [
            pictures / "Screenshots",
            videos / "Screencasts",
            pictures,
            platformdirs.user_desktop_path(),
        ]
    return [Place(folder, "Screenshots", "captures") for folder in dict.fromkeys(folders)]


def _macos_captures() -> list[Path]:
    """From macOS 27 each kind has a setting of its own. If its folder is gone, the desktop is used."""
    settings = {}
    with suppress(OSError, ValueError, ExpatError):
        file = Path.home() / "Library/Preferences/com.apple.screencapture.plist"
        settings = plistlib.loads(file.read_bytes())
    chosen = (settings.get(f"location-{kind}") or settings.get("location") for kind in _MACOS_KINDS)
    folders = (Path(folder or "~/Desktop").expanduser() for folder in chosen)
    return [folder if Place(folder).exists else Path.home() / "Desktop" for folder in folders]


def files_outside_stores(folder: str, refused: Callable[[OSError], None] | None = None) -> Iterator[str]:
    """Without hidden files, and without stores: a sealed copy is not the log as it is now."""
    entered = set()
    for parent, folders, names in os.walk(folder, onerror=refused, followlinks=True):
        real = os.path.realpath(parent)
        if real in entered or (LEDGER in names and is_store(parent)):
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        shown = (name for name in sorted(names) if not name.startswith(".") and name not in DESKTOP_FILES)
        yield from (parent + os.sep + name for name in shown)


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
