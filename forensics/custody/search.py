"""Finds the files that sealed logs now are. It goes by content, and never by a modification time."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path

from forensics.custody.content import Content, content_of
from forensics.custody.ledger import Seal
from forensics.custody.places import codex_folders, codex_home, files_outside_stores, local
from forensics.custody.recognising import NO_IDENTITY, LogIdentity, SealedLogs, identity_of, read_own_turns
from forensics.errors import InputError
from forensics.inputs.files import has_capture_name

_FILES_A_JOB = 64


def hash_all(paths: Sequence[str]) -> dict[str, Content | InputError]:
    """Hashing frees the interpreter, so threads share the work."""

    def hash_some(start: int) -> list[Content | InputError]:
        return list(map(_hashed, paths[start : start + _FILES_A_JOB]))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        hashed = chain.from_iterable(pool.map(hash_some, range(0, len(paths), _FILES_A_JOB)))
        return dict(zip(paths, hashed, strict=True))


def _hashed(path: str) -> Content | InputError:
    try:
        return content_of(path)
    except InputError as error:
        return error


def sealed_from(seals: Iterable[Seal]) -> list[str]:
    """Where the logs lay, and where Codex would have moved them."""
    roots: dict[str, None] = {}
    for seal in seals:
        home = codex_home(local(seal.origin))
        roots.update(dict.fromkeys(codex_folders(home) if home else ()))
        roots.setdefault(local(seal.root or seal.origin))
    return [*roots, *(root + ".zst" for root in roots), *(root.removesuffix(".zst") for root in roots)]


def possible_logs(roots: Iterable[str]) -> list[str]:
    found: dict[str, None] = {}
    folders: list[str] = []
    for root in sorted(set(roots)):
        if os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises on an unreadable parent
            folders.append(root)
        else:
            found[root] = None
    found.update(dict.fromkeys(path for folder in folders for path in files_outside_stores(folder)))
    # Opening a named pipe would wait for ever.
    return [path for path in found if not has_capture_name(path) and os.path.isfile(path)]  # noqa: PTH113


def copies_of(logs: Mapping[str, Sequence[Seal]], files: Iterable[Content]) -> dict[str, list[Content]]:
    """For each log's key, the files that are that log, whatever became of them."""
    keys = {seal.sha256: key for key, seals in logs.items() for seal in seals}
    copies: defaultdict[str, list[Content]] = defaultdict(list)
    unknown: list[Content] = []
    for file in files:
        (copies[keys[file.sha256]] if file.sha256 in keys else unknown).append(file)
    for key, file in _recognised(SealedLogs(logs), unknown) if unknown else ():
        copies[key].append(file)
    return dict(copies)


def _recognised(logs: SealedLogs, files: Iterable[Content]) -> Iterator[tuple[str, Content]]:
    for file in files:
        with suppress(InputError):
            if logs.may_hold(file.path) and (key := logs.key_of(file.path, _identity(file.path))):
                yield key, file
            elif seal := logs.begun_with(file, Path(file.path).name):
                yield seal.log or seal.sha256, file


def _identity(path: str) -> LogIdentity:
    try:
        return identity_of(read_own_turns(path))
    except InputError:
        return NO_IDENTITY
