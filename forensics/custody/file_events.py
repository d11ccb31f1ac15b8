"""The files of watched places, each as it comes to rest."""

import os
import time
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from forensics.custody.places import Place
from forensics.errors import ForensicsError
from forensics.model.source import Problem

# A file that changed more recently may be half written.
QUIET_SECONDS = 1.5
_TICK_MILLISECONDS = 250
# So many of the files that changed last are looked at in each tick, and so many of the others in turn.
_RECENT_FILES, _OTHER_FILES = 50, 200

_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True, slots=True)
class Batch:
    """Empty at a tick when nothing happened."""

    # Each file's place, by its path.
    files: dict[str, Place] = field(default_factory=dict)
    # Those that are still being written.
    growing: dict[str, Place] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # True where the files were there before the watch began.
    is_backlog: bool = False
    # True if anything was deleted or moved away.
    has_losses: bool = False
    # True if no other batch follows.
    is_last: bool = False


def backlog(places: Sequence[Place], *, is_last: bool = True) -> Batch:
    problems: list[Problem] = []
    files = {path: place for place in places if place.exists for path in place.files(problems=problems)}
    return Batch(files, problems=problems, is_backlog=True, is_last=is_last)


class FileEvents:
    """macOS reports a write only when the file is closed, and Codex keeps its log open.

    So the system's events only find new files quickly, and the known ones are looked at too.
    """

    def __init__(self, places: Sequence[Place], stop: Event) -> None:
        self._places, self._stop = places, stop
        self._watched: set[Place] = set()
        self._watcher: Iterator[list[Path]] = iter(())
        self._stamps: dict[str, _Stamp] = {}
        self._recent: deque[str] = deque(maxlen=_RECENT_FILES)
        self._others: deque[str] = deque()
        # Since when each changed file has been as it is.
        self._waiting: dict[str, float] = {}
        self._problems: list[Problem] = []

    def first(self) -> Batch:
        """The backlog, once the watch is in place, so that nothing falls between the two."""
        self._watch_present_places()
        batch = backlog(self._places, is_last=False)
        self._stamps = {path: _stamp(path) for path in batch.files}
        self._others.extend(self._stamps)
        self._recent.extend(sorted(self._stamps, key=lambda path: (self._stamps[path] or (0,))[0]))
        return batch

    def next(self) -> Batch:
        """Takes a tick."""
        for path in self._watch_present_places() or next(self._watcher, []):
            self._search(path)
        if not self._watched:
            self._stop.wait(_TICK_MILLISECONDS / 1000)
        for _ in range(min(_OTHER_FILES, len(self._others))):
            self._others.rotate()
            self._look_at(self._others[0])
        return self._at_rest()

    def last(self) -> Batch:
        """Looks at everything once more, and gives what has just changed the time to come to rest."""
        for place in self._places:
            self._search(place.path)
        for path in list(self._stamps):
            self._look_at(path)
        if self._waiting:
            time.sleep(max(max(self._waiting.values()) + QUIET_SECONDS - time.monotonic(), 0))
        return self._at_rest(is_last=True)

    def _watch_present_places(self) -> list[Path]:
        """An app makes some folders only when it needs them. Gives the places to search, if any is new."""
        present = {place for place in self._places if place.is_readable}
        is_new, self._watched = bool(present - self._watched), present
        if not is_new:
            return []
        self._watcher = _changes(present, self._stop)
        next(self._watcher, None)
        return [place.path for place in present]

    def _search(self, path: Path) -> None:
        """`path` is a file or a folder, and may be gone."""
        for place in self._places:
            if path.is_relative_to(place.path) and os.path.exists(path):  # noqa: PTH110 - never raises
                for file in place.files(path, self._problems):
                    self._look_at(file)
        if not os.path.lexists(path):
            for file in [file for file in self._stamps if f"{file}{os.sep}".startswith(f"{path}{os.sep}")]:
                self._look_at(file)

    def _look_at(self, path: str) -> None:
        if (stamp := _stamp(path)) == self._stamps.get(path):
            return
        if path not in self._stamps:
            self._others.append(path)
        if path not in self._recent:
            self._recent.append(path)
        self._stamps[path], self._waiting[path] = stamp, time.monotonic()

    def _at_rest(self, *, is_last: bool = False) -> Batch:
        for path in {*self._recent, *self._waiting}:
            self._look_at(path)
        files: dict[str, Place] = {}
        growing: dict[str, Place] = {}
        has_losses = False
        for path, since in list(self._waiting.items()):
            if is_at_rest := time.monotonic() - since >= QUIET_SECONDS:
                del self._waiting[path]
                has_losses |= self._stamps[path] is None
            for place in self._places if self._stamps[path] else ():
                if place.takes(path):
                    (files if is_at_rest else growing)[path] = place
        problems, self._problems = self._problems, []
        return Batch(files, growing, problems, has_losses=has_losses, is_last=is_last)


def _changes(places: set[Place], stop: Event) -> Iterator[list[Path]]:
    """The paths that changed, at least once a tick."""
    from watchfiles import Change, watch

    # A file is replaced as often as it is written, so its folder is watched.
    folders = {place.path if place.path.is_dir() else place.path.parent for place in places}
    named = {Path(os.path.realpath(folder)): folder for folder in folders}
    try:
        for changes in watch(
            *named,
            watch_filter=None,
            debounce=_TICK_MILLISECONDS,
            step=_TICK_MILLISECONDS // 2,
            stop_event=stop,
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            yield [
                folder / inner
                for change, path in changes
                # Some systems report a folder for any change in it, and only a new one need be searched.
                if change != Change.modified or not os.path.isdir(path)  # noqa: PTH112
                for real, folder in named.items()
                if (inner := _beneath(Path(path), real)) is not None
            ]
    except OSError as error:
        message = f"the folders cannot be watched ({error}). Name fewer, or use --once."
        raise ForensicsError(message) from error


def _beneath(path: Path, folder: Path) -> Path | None:
    """An event has the folder's name as it is on disk, which the user may have typed in another case."""
    count = len(folder.parts)
    typed, actual = (unicodedata.normalize("NFC", str(each)) for each in (folder, Path(*path.parts[:count])))
    return Path(*path.parts[count:]) if typed.casefold() == actual.casefold() else None


def _stamp(path: str) -> _Stamp:
    """With the time of the last change of any kind, which an app cannot set back."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size
