"""The files of watched places, each as it comes to rest."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from forensics.custody.places import Place
from forensics.errors import ForensicsError

# A file that changed more recently may be half written.
QUIET_SECONDS = 1.5
_TICK_MILLISECONDS = 1000
_STEP_MILLISECONDS = 250

_Stamp = tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class Batch:
    """Empty at a tick when nothing happened."""

    # Each file's place, by its path.
    files: dict[str, Place] = field(default_factory=dict)
    # True where the files were there before the watch began.
    is_backlog: bool = False
    # True if anything was deleted or moved away.
    has_losses: bool = False


def backlog(places: Sequence[Place]) -> Batch:
    return Batch({path: place for place in places if place.path.exists() for path in place.files()}, True)


def batches(places: Sequence[Place], stop: Event) -> Iterator[Batch]:
    """First the backlog, once the watch is in place, so that nothing falls between the two."""
    waiting: dict[Path, tuple[float, _Stamp]] = {}
    watched = {place for place in places if place.path.exists()}
    watchers = [_changes(watched, stop)]
    changed = next(watchers[0], [])
    yield backlog(places)
    while not stop.is_set():
        present = {place for place in places if place.path.exists()}
        # An app makes some folders only when it needs them. The other watchers run on, and miss nothing.
        if fresh := present - watched:
            watchers.append(_changes(fresh, stop))
            changed += [place.path for place in fresh]
        watched = present
        changed += [path for watcher in watchers for path in next(watcher, ())]
        waiting.update((path, (time.monotonic(), _stamp(path))) for path in changed)
        changed = []
        yield _at_rest(waiting, watched)


def _changes(places: set[Place], stop: Event) -> Iterator[list[Path]]:
    """The paths that changed, at least once a tick."""
    from watchfiles import Change, watch

    # A file is replaced as often as it is written, so its folder is watched.
    folders = {place.path if place.path.is_dir() else place.path.parent for place in places}
    named = {os.path.realpath(folder): folder for folder in folders}
    try:
        for changes in watch(
            *named,
            watch_filter=None,
            step=_STEP_MILLISECONDS,
            stop_event=stop,
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            yield [
                folder / Path(path).relative_to(real)
                for change, path in changes
                # Some systems report a folder for any change in it, and only a new one need be searched.
                if change != Change.modified or not Path(path).is_dir()
                for real, folder in named.items()
                if Path(path).is_relative_to(real)
            ]
    except OSError as error:
        message = f"the folders cannot be watched ({error}). Name fewer, or use --once."
        raise ForensicsError(message) from error


def _at_rest(waiting: dict[Path, tuple[float, _Stamp]], places: set[Place]) -> Batch:
    files: dict[str, Place] = {}
    has_losses = False
    for path, (since, stamp) in list(waiting.items()):
        if time.monotonic() - since < QUIET_SECONDS:
            continue
        if (now := _stamp(path)) != stamp:
            waiting[path] = time.monotonic(), now
            continue
        del waiting[path]
        has_losses |= stamp is None
        for place in places if stamp else ():
            if path.is_relative_to(place.path):
                files.update(dict.fromkeys(place.files(path), place))
    # A folder's event must not bring forward a file in it that is still being written.
    return Batch(
        {path: place for path, place in files.items() if Path(path) not in waiting}, False, has_losses
    )


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
