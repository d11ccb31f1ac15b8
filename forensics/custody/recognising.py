"""Tells which sealed log a file is. Taking another run for it would be reported as an edit."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from forensics.custody.content import Content, blocks_of, prefix_hashes
from forensics.custody.ledger import Seal
from forensics.custody.places import local, portable
from forensics.inputs.files import InputFile
from forensics.model.conversation import Conversation
from forensics.transcripts import read_transcript

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TOKEN = re.compile(rb"[\w-]+")


class LogIdentity(NamedTuple):
    """What a log keeps through a move or a rewrite. A revert has its session's id, and a parent."""

    format: str | None = None
    session_id: str | None = None
    started: str | None = None
    parent_id: str | None = None
    spawned_by: str | None = None
    # Not stored. False where another log may have all of the above.
    is_unique: bool = True


NO_IDENTITY = LogIdentity()


def read_own_turns(path: str) -> Conversation:
    """Without those that a fork takes from its parent, which has seals of its own."""
    return read_transcript(InputFile(path, "", 0, is_image=False), inherit=False)


def identity_of(log: Conversation) -> LogIdentity:
    started = next((event.time.isoformat() for event in log.events if event.time), None)
    # Sub-agents start together under their session's id, and a revert has no start before its first turn.
    may_be_shared = (log.of_sub_agent and log.format == "claude-code") or (
        log.session.parent_id and not started
    )
    return LogIdentity(
        log.format, log.session.id, started, log.session.parent_id, log.session.spawned_by, not may_be_shared
    )


class SealedLogs:
    """A log's key is the hash of its first seal."""

    def __init__(self, logs: Mapping[str, Sequence[Seal]]) -> None:
        self.seals: dict[str, list[Seal]] = {}
        self._by_session: defaultdict[str, list[Seal]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Seal]] = defaultdict(list)
        self._without_id: dict[str, Seal] = {}
        self._id_tokens: set[bytes] = set()
        for seals in logs.values():
            for seal in seals:
                self.add(seal)

    def add(self, seal: Seal) -> None:
        self.seals.setdefault(_key(seal), []).append(seal)
        self._by_name[_name(seal.origin)].append(seal)
        if seal.session_id:
            self._by_session[seal.session_id].append(seal)
            self._id_tokens.add(max(_TOKEN.findall(seal.session_id.encode()), key=len, default=b""))
        else:
            self._without_id.pop(seal.extends or "", None)
            self._without_id[seal.sha256] = seal

    def may_hold(self, path: str) -> bool:
        """A quick look at a file's name and start, which spares reading every other chat in its folder."""
        if _name(portable(path)) in self._by_name:
            return True
        return not self._id_tokens.isdisjoint(_TOKEN.findall(next(blocks_of(path), b"")))

    def key_of(self, path: str, identity: LogIdentity) -> str | None:
        """`identity` is empty for a file that could not be read."""
        origin = portable(path).removesuffix(".zst")
        named = self._by_name.get(_name(origin), [])
        same = [
            seal
            for seal in self._by_session.get(identity.session_id or "", ())
            if (seal.format, seal.parent_id) == (identity.format, identity.parent_id)
            and ((identity.is_unique and seal.started == identity.started) or seal in named)
        ]
        if same:
            return _key(next((seal for seal in same if seal in named), same[-1]))
        # Runs of one test share their prompt and much of their answer, so likeness proves nothing.
        for seal in reversed(named):
            is_there = seal.origin.removesuffix(".zst") == origin
            if _UUID.search(seal.name) or (is_there and not _is_another(seal, identity)):
                return _key(seal)
        return None

    def begun_with(self, content: Content, path: str) -> Seal | None:
        """For a log that names no session: the longest seal whose bytes it begins with."""
        sizes = [seal.size for seal in self._without_id.values() if seal.size <= content.size]
        found = (self._without_id.get(digest) for digest in prefix_hashes(content.path, sizes))
        ids = _UUID.findall(_name(path))
        possible = [seal for seal in found if seal and (not ids or _UUID.findall(seal.name) in ([], ids))]
        return max(possible, key=lambda seal: seal.size, default=None)

    def key_if_moved(self, content: Content, path: str) -> str | None:
        """While the sealed file is still in its place, another that begins alike is another run."""
        seal = self.begun_with(content, path)
        return _key(seal) if seal and not Path(local(seal.origin)).exists() else None


def _is_another(seal: Seal, identity: LogIdentity) -> bool:
    pairs = ((seal.session_id, identity.session_id), (seal.started, identity.started))
    return any(sealed and present and sealed != present for sealed, present in pairs)


def _key(seal: Seal) -> str:
    return seal.log or seal.sha256


def _name(origin: str) -> str:
    return PurePath(origin).name.removesuffix(".zst")
