"""Adds to a store, so that a kill, a full disk or a second writer loses nothing.

A copy is on disk under its final name before its line is appended, and the line before HEAD moves.
Only then is a shorter copy of the same log removed. Whichever step is the last, no sealed byte is lost.
"""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from forensics.custody.content import Content, blocks_of, content_of, prefix_hashes
from forensics.custody.ledger import (
    FIRST_LINE,
    HEAD,
    LEDGER,
    MUTATION_LOGS,
    Kind,
    Ledger,
    Reason,
    Seal,
    fullest,
    hash_of,
    is_store,
    read_ledger,
)
from forensics.custody.places import portable
from forensics.custody.recognising import NO_IDENTITY, LogIdentity, SealedLogs
from forensics.errors import ForensicsError, InputError
from forensics.output import drafted

_LOCK, _DRAFT = ".lock", ".draft"
_LOCK_WAIT_SECONDS = 600.0
# Git must not change line ends, which would change every hash.
_GIT_FILES = {".gitattributes": b"* -text\n", ".gitignore": f"/{_LOCK}\n/{_DRAFT}\n!/files/**\n".encode()}
_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.|[. ]$')
_READ_ONLY = 0o444


class Store:
    """Made by `opened`, which holds the lock."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.added: set[str] = set()
        self.restored: list[Seal] = []
        self._logs = SealedLogs(ledger.logs())
        self._by_hash = {seal.sha256: seal for seal in ledger.seals}

    def holding(self, path: str) -> Seal | None:
        """The seal of the file's present bytes. If its copy was damaged, the file replaces it."""
        seal = self._by_hash.get(content_of(path).sha256)
        if seal and not is_sound(self.ledger, seal):
            with drafted(self.ledger.folder / _DRAFT, blocks_of(path)) as draft:
                self._mend(draft, content_of(str(draft)))
        return seal

    def add(
        self,
        path: str,
        kind: Kind,
        *,
        root: str | None = None,
        identity: LogIdentity = NO_IDENTITY,
        log: str | None = None,
        reason: Reason | None = None,
        lines: int | None = None,
    ) -> Seal:
        """`log` names the log that a capture was paired with. With `lines`, only so many are kept."""
        with drafted(self.ledger.folder / _DRAFT, blocks_of(path, lines)) as draft:
            # The hash is of what was written, since the app may be adding to the file meanwhile.
            copy = content_of(str(draft))
            if known := self._by_hash.get(copy.sha256):
                self._mend(draft, copy)
                return known
            log, extends = self._place_of(copy, path, identity) if kind == "log" else (log, None)
            seal = Seal(
                previous=self.ledger.head,
                sealed_at=_now(),
                kind=kind,
                sha256=copy.sha256,
                size=copy.size,
                name=_plain(Path(path).name.removesuffix(".zst") or kind),
                origin=portable(path),
                root=root and portable(root),
                log=log,
                extends=extends,
                format=identity.format,
                session_id=identity.session_id,
                started=identity.started,
                parent_id=identity.parent_id,
                spawned_by=identity.spawned_by,
                reason=reason,
            )
            _move(draft, Path(self.ledger.path_of(seal)))
        self._append(seal)
        self._drop_start_of(seal)
        return seal

    def add_picture(
        self, png: bytes, name: str, origin: str, log: str, *, recording: str | None, second: float | None
    ) -> None:
        """A capture of the log `log` that was never a file: a pane of the screen, or of a recording."""
        with drafted(self.ledger.folder / _DRAFT, [png]) as draft:
            copy = content_of(str(draft))
            if copy.sha256 in self._by_hash:
                self._mend(draft, copy)
                return
            seal = Seal(
                previous=self.ledger.head,
                sealed_at=_now(),
                kind="capture",
                sha256=copy.sha256,
                size=copy.size,
                name=_plain(name),
                origin=origin,
                log=log,
                recording=recording,
                second=second,
            )
            _move(draft, Path(self.ledger.path_of(seal)))
        self._append(seal)

    def has_start_of(self, path: str, lines: int, identity: LogIdentity) -> Seal | None:
        """A sound seal of this log that begins with the file's first so many lines."""
        start = b"".join(blocks_of(path, lines))
        seals = self._logs.seals.get(self._logs.key_of(path, identity) or "", ())
        sound = (seal for seal in fullest(seals) if is_sound(self.ledger, seal))
        return next((s for s in sound if b"".join(blocks_of(self.ledger.path_of(s), lines)) == start), None)

    def _drop_start_of(self, seal: Seal) -> None:
        """Removes the copy that the new one begins with, so that a growing log is stored once."""
        if not (seal.extends and (copy := Path(self.ledger.path_of(self._by_hash[seal.extends]))).exists()):
            return
        if seal.format in MUTATION_LOGS:
            from forensics.custody.rewriting import judge_rewrite

            # What the new records overwrite can be read only from the shorter file.
            if judge_rewrite(str(copy), self.ledger.path_of(seal)).status != "rewritten":
                return
        with suppress(OSError):  # A copy that stays does no harm.
            copy.chmod(0o644)
            copy.unlink()
            copy.parent.rmdir()

    def _mend(self, draft: Path, copy: Content) -> None:
        if (seal := self._by_hash.get(copy.sha256)) and not is_sound(self.ledger, seal):
            _move(draft, Path(self.ledger.path_of(seal)))
            self.restored.append(seal)

    def _place_of(self, copy: Content, path: str, identity: LogIdentity) -> tuple[str, str | None]:
        """The key of the log that this is, and the hash of the seal that it goes on from."""
        log = self._logs.key_of(path, identity) or self._logs.key_if_moved(copy, path) or copy.sha256
        earlier = sorted(self._logs.seals.get(log, ()), key=lambda seal: -seal.size)
        prefixes = prefix_hashes(copy.path, [seal.size for seal in earlier])
        return log, next((seal.sha256 for seal in earlier if seal.sha256 in prefixes), None)

    def _append(self, seal: Seal) -> None:
        line = seal.line()
        with (self.ledger.folder / LEDGER).open("r+b") as stream:
            # Part of a line that a kill left was never a seal.
            stream.truncate(stream.seek(self.ledger.whole_bytes))
            stream.write(line)
            stream.flush()
            os.fsync(stream.fileno())
        self.ledger.whole_bytes += len(line)
        self.ledger.hashes.append(hash_of(line))
        self.ledger.seals.append(seal)
        self.added.add(seal.sha256)
        self._by_hash[seal.sha256] = seal
        if seal.kind == "log":
            self._logs.add(seal)


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    """The store, made if there is none, and locked. The system frees the lock if we are killed."""
    try:
        _check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=_LOCK_WAIT_SECONDS):
            for name, data in {**_GIT_FILES, LEDGER: FIRST_LINE}.items():
                if not (folder / name).exists():
                    _put(folder / name, data)
            ledger = read_ledger(folder)
            if damage := next(iter(ledger.damage), None):
                remedy = "Restore it from git or a backup, or seal into another --store."
                raise ForensicsError(f"is damaged at line {damage.line}. {remedy}", damage.path)
            try:
                yield Store(ledger)
            finally:
                (folder / _DRAFT).unlink(missing_ok=True)
                head = f"{ledger.head}\n".encode()
                if not (folder / HEAD).exists() or (folder / HEAD).read_bytes() != head:
                    _put(folder / HEAD, head)
    except Timeout as error:
        raise ForensicsError(
            "another command is sealing here. Wait for it, then run again.", folder
        ) from error
    except OSError as error:
        remedy = "All that was sealed is safe. Free some space or check the permissions, then run again."
        raise ForensicsError(f"cannot be written ({error.strerror or error}). {remedy}", folder) from error


def is_sound(ledger: Ledger, seal: Seal) -> bool:
    try:
        if (copy := ledger.copy_of(seal)) != ledger.path_of(seal):
            return seal.sha256 in prefix_hashes(copy, [seal.size])
        return content_of(copy).sha256 == seal.sha256
    except InputError:
        return False


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _plain(name: str) -> str:
    return _NOT_ON_WINDOWS.sub("_", unicodedata.normalize("NFC", name))


def _check_free(folder: Path) -> None:
    names = {child.name for child in folder.iterdir()} if folder.is_dir() else set()
    if (any(not name.startswith(".") for name in names)) and not is_store(folder):
        raise ForensicsError("holds other files, and is no store. Give --store a folder of its own.", folder)


def _put(path: Path, data: bytes) -> None:
    with drafted(path.with_name(_DRAFT), [data]) as draft:
        draft.replace(path)


def _move(draft: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # Windows will not replace a read-only file.
        target.chmod(0o644)
    draft.replace(target)
    with suppress(OSError):  # Some volumes have no modes, and Windows cannot flush a folder.
        target.chmod(_READ_ONLY)
        for folder in target.parents[:2]:
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
