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
    watched: set[Place] = set()
    is_first = True
    # An app makes some of its folders only when it first needs them.
    while not stop.is_set():
        present = {place for place in places if place.path.exists()}
        fresh = present - watched
        watched = present
        for changed in _changes(watched, stop):
            if is_first:
                is_first, fresh = False, set()
                yield backlog(places)
            for path in (*changed, *(place.path for place in fresh)):
                waiting[path] = time.monotonic(), _stamp(path)
            fresh = set()
            yield _at_rest(waiting, watched)
            if watched != {place for place in places if place.path.exists()}:
                break


def _changes(places: set[Place], stop: Event) -> Iterator[list[Path]]:
    from watchfiles import watch

    # A file is replaced as often as it is written, so its folder is watched.
    folders = {place.path if place.path.is_dir() else place.path.parent for place in places}
    named: dict[str, Path] = {os.path.realpath(folder): folder for folder in folders}
    while not named and not stop.wait(_TICK_MILLISECONDS / 1000):
        yield []
    try:
        for changes in (
            watch(
                *named,
                watch_filter=None,
                step=_STEP_MILLISECONDS,
                stop_event=stop,
                rust_timeout=_TICK_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            if named
            else ()
        ):
            yield [
                folder / Path(path).relative_to(real)
                for _, path in changes
                for real, folder in named.items()
                if Path(path).is_relative_to(real)
            ]
    except OSError as error:
        raise ForensicsError(
            f"the folders cannot be watched ({error}). Name fewer, or use --once."
        ) from error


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
