"""The store's ledger: one JSON line a seal, each carrying the SHA-256 of the line before it."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from forensics.errors import ForensicsError
from forensics.inputs.files import describe_os_error
from forensics.model.source import Problem
from forensics.study.pairing.sealed import LEDGER as LEDGER

HEAD, FILES = "HEAD", "files"
VERSION = 1
FIRST_LINE = b'{"format":"forensics-store","version":%d}\n' % VERSION
_SIGNATURE = FIRST_LINE.partition(b",")[0]
RESTORE = "Restore the store from git or a backup."

# A record that is appended to a log of these formats can overwrite an earlier message.
MUTATION_LOGS = ("copilot-log",)

Kind = Literal["log", "capture", "manifest"]
Reason = Literal["named", "inherited"]
"""Why a log was sealed, test or not: the user named its file, or a fork takes its earlier turns from it."""


class Seal(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One line of the ledger. docs/store.md describes each field."""

    previous: str
    sealed_at: str
    kind: Kind
    sha256: str
    size: int
    name: str
    origin: str
    root: str | None = None
    log: str | None = None
    extends: str | None = None
    format: str | None = None
    session_id: str | None = None
    started: str | None = None
    parent_id: str | None = None
    spawned_by: str | None = None
    reason: Reason | None = None
    recording: str | None = None
    second: float | None = None

    def line(self) -> bytes:
        """In ASCII, which no editor or checkout respells."""
        return json.dumps(msgspec.to_builtins(self), separators=(",", ":")).encode() + b"\n"


@dataclass
class Ledger:
    folder: Path
    seals: list[Seal] = field(default_factory=list)
    # The hash of each line. The last is the head.
    hashes: list[str] = field(default_factory=list)
    # Up to the end of the last whole line. A kill can leave part of another.
    whole_bytes: int = 0
    damage: list[Problem] = field(default_factory=list)

    @property
    def head(self) -> str:
        return self.hashes[-1]

    def path_of(self, seal: Seal) -> str:
        return os.sep.join((str(self.folder), FILES, seal.sha256, seal.name))  # noqa: PTH118 - a Path is slower

    def holders(self) -> dict[str, Seal]:
        """By the hash of each seal that has no copy of its own, the later one whose copy begins with it."""
        holders: dict[str, Seal] = {}
        earlier = {seal.sha256: seal for seal in self.seals}
        for seal in reversed(self.seals):
            start = earlier.get(seal.extends or "")
            if start and not Path(self.path_of(start)).exists():
                holders[start.sha256] = holders.get(seal.sha256, seal)
        return holders

    def copy_of(self, seal: Seal) -> str:
        """The file that is the seal's bytes, or begins with them."""
        own = self.path_of(seal)
        return own if os.path.exists(own) else self.path_of(self.holders().get(seal.sha256, seal))  # noqa: PTH110

    def logs(self) -> dict[str, list[Seal]]:
        """The seals of each log, oldest first."""
        logs = defaultdict(list)
        for seal in self.seals:
            if seal.kind == "log":
                logs[seal.log or seal.sha256].append(seal)
        return dict(logs)


def fullest(seals: Sequence[Seal]) -> list[Seal]:
    """Without the seals whose bytes another one begins with."""
    extended = {seal.extends for seal in seals}
    return [seal for seal in seals if seal.sha256 not in extended]


def hash_of(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()


def is_store(folder: str | Path) -> bool:
    try:
        with Path(folder, LEDGER).open("rb") as stream:
            return stream.read(len(_SIGNATURE)) == _SIGNATURE or Path(folder, HEAD).exists()
    except OSError:
        return False


def read_ledger(folder: Path) -> Ledger:
    """A line that the chain does not vouch for is left out of `seals`, and listed in `damage`."""
    path = folder / LEDGER
    try:
        # A writer moves HEAD after it appends, so in this order the ledger is never behind it.
        head = (
            (folder / HEAD).read_bytes().decode("ascii", "replace").rstrip("\r\n")
            if (folder / HEAD).exists()
            else None
        )
        *lines, _ = (line + b"\n" for line in path.read_bytes().split(b"\n"))
    except FileNotFoundError:
        raise ForensicsError(
            "holds no store. Check --store, or make one with `forensics seal`.", folder
        ) from None
    except OSError as error:
        raise ForensicsError(describe_os_error(error), path) from error
    _check_version(lines[0] if lines else b"", path)
    ledger = Ledger(folder, hashes=list(map(hash_of, lines)), whole_bytes=sum(map(len, lines)))
    parsed = [None, *map(_parsed, lines[1:])]
    lost_head = head is not None and head not in ledger.hashes
    for at, seal in enumerate(parsed):
        following = parsed[at + 1] if at + 1 < len(parsed) else None
        is_vouched = following.previous == ledger.hashes[at] if following else not lost_head
        if not is_vouched or (at and not seal):
            message = f"this line was changed, or what followed it was. {RESTORE}"
            ledger.damage.append(Problem(str(path), message, at + 1))
        elif seal:
            ledger.seals.append(seal)
    return ledger


def _check_version(line: bytes, path: Path) -> None:
    if line == FIRST_LINE:
        return
    if line.startswith(_SIGNATURE) and not line.startswith(FIRST_LINE.rstrip()):
        raise ForensicsError(f"is not of store version {VERSION}. Upgrade forensics.", path)
    raise ForensicsError(f"does not begin as a store's ledger does. Check --store. {RESTORE}", path)


def _parsed(line: bytes) -> Seal | None:
    try:
        seal = msgspec.json.decode(line, type=Seal)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    # Both become part of a path, which must stay inside the store.
    is_plain = seal.sha256.isalnum() and seal.name.strip(".") and not {"/", "\\", ":"} & set(seal.name)
    return seal if is_plain else None
