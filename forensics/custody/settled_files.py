"""Remembers the files that an earlier `watch` had done with, so that a restart need not open them."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from forensics.errors import ForensicsError
from forensics.folders import cache_folder
from forensics.output import replace_file
from forensics.version import VERSION

NO_TEST = ""
# A file that is written twice within one step of its volume's clock keeps its times.
_FINE_STEP_NS, _COARSE_STEP_NS = 50_000_000, 2_000_000_000


class SettledFiles:
    """It lies in the cache and only saves time. A file is known by a hash, so no private chat is named."""

    def __init__(self, store: Path, choice: object, *, is_kept: bool) -> None:
        """`choice` stands for the options that decide which chats are taken."""
        name = hashlib.sha256(ascii((VERSION, os.path.realpath(store), choice)).encode()).hexdigest()[:40]
        self._file = cache_folder() / "watch" / name if is_kept else None
        self._earlier: dict[str, str] = {}
        self._now: dict[str, str] = {}
        self._stamps: dict[str, str] = {}
        if self._file:
            with suppress(OSError, ValueError):
                self._earlier = msgspec.json.decode(self._file.read_bytes(), type=dict[str, str])

    def recall(self, path: str) -> str | None:
        """What `settle` was told, if the file is as it was then. Call it before the file is read."""
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
            step = _FINE_STEP_NS if status.st_ctime_ns % 10_000_000 else _COARSE_STEP_NS
            if time.time_ns() - status.st_ctime_ns > step:
                facts = (path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
                self._stamps[path] = hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]
        return self._earlier.get(self._stamps.get(path, ""))

    def settle(self, path: str, last_seal: str) -> None:
        """`last_seal` is the hash of the latest seal of the log that the file is, or `NO_TEST`."""
        # Windows has no time of change that an app cannot set back, so a sealed log is always read there.
        if (stamp := self._stamps.get(path)) and (last_seal == NO_TEST or sys.platform != "win32"):
            self._now[stamp] = last_seal

    def save(self) -> None:
        if self._file and self._now != self._earlier:
            with suppress(ForensicsError):
                replace_file(self._file, msgspec.json.encode(self._now))
        self._earlier, self._now, self._stamps, self._file = {}, {}, {}, None
