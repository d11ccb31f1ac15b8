"""Replaces a researcher's file so that a kill, a full disk or another writer loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from forensics.errors import ForensicsError
from forensics.inputs.files import describe_os_error
from forensics.output import drafted

LOCK_WAIT_SECONDS = 30.0


class ChangedMeanwhileError(ForensicsError):
    """Another program wrote to the file after it was read. Nothing was replaced."""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other merges out of `path`'s folder. The system frees the lock if we are killed."""
    folder = _real(path).parent
    lock = FileLock(folder / ".forensics.lock", timeout=LOCK_WAIT_SECONDS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise ForensicsError("another merge is writing here. Wait for it, then run again.", path) from error
    except OSError as error:
        raise _cannot_write(path, error) from error
    try:
        yield
    finally:
        lock.release()


def read_bytes(path: Path) -> bytes:
    """The file's content, which is nothing if it does not exist yet."""
    try:
        if path.exists() and not path.is_file():
            raise ForensicsError("is not a file. Name a CSV file, such as results/results.csv.", path)
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise ForensicsError(describe_os_error(error), path) from error


def swap_file(path: Path, old: bytes, new: bytes, *, keep_backup: bool) -> Path | None:
    """Swaps `old` for `new` in one step and returns the backup. Call it while `locked`."""
    target = _real(path)
    # One fixed name, so that a draft left by a kill is taken up by the next merge.
    draft = target.with_name(f".{target.name}.forensics.draft")
    backup = _backup_name(target) if keep_backup and old else None
    if target.exists() and not os.access(target, os.W_OK):
        raise ForensicsError("is read-only. Make it writable, or merge into a copy.", path)
    try:
        with drafted(draft, [new]):
            if target.exists():
                with suppress(OSError):  # Some network and FAT volumes have no modes.
                    shutil.copymode(target, draft)
            if backup:
                _keep(target, backup, old)
            if read_bytes(target) != old:
                raise ChangedMeanwhileError("keeps changing. Stop the program that writes to it.", path)
            draft.replace(target)
    except (OSError, ChangedMeanwhileError) as error:
        if backup:
            with suppress(OSError):
                backup.unlink()
        if isinstance(error, OSError):
            raise _cannot_write(path, error) from error
        raise
    if backup and read_bytes(backup) != old:
        message = f"was edited at the instant of the merge. That edit is in {backup.name}: copy it across."
        raise ForensicsError(message, path)
    return backup


def _keep(target: Path, backup: Path, old: bytes) -> None:
    try:
        # A link also catches what is appended between the last check and the swap.
        backup.hardlink_to(target)
    except (OSError, NotImplementedError):
        with drafted(backup.with_name(f".{backup.name}"), [old]) as draft:
            draft.replace(backup)


def _backup_name(target: Path) -> Path:
    stem = f"{target.name}.{datetime.now():%Y%m%d-%H%M%S}"
    names = (target.with_name(f"{stem}{f'-{number}' if number > 1 else ''}.bak") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _real(path: Path) -> Path:
    """Through a symbolic link, so that the link survives and its target gets the rows."""
    return Path(os.path.realpath(path))


def _cannot_write(path: Path, error: OSError) -> ForensicsError:
    remedy = (
        "Close it in your spreadsheet and check the folder's permissions."
        if isinstance(error, PermissionError)
        else "Free some space, or choose another place."
    )
    return ForensicsError(f"cannot be written ({error.strerror or error}), and is as it was. {remedy}", path)
