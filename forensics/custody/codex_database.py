"""Codex's own database of displayed messages, as a second witness to what a rollout said."""

import os
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from forensics.compare.logs import word_changes
from forensics.custody.places import codex_home, local, log_places
from forensics.custody.status import SealedSession, Witness
from forensics.errors import InputError
from forensics.inputs.files import natural_order
from forensics.inputs.text import open_lines
from forensics.model.change import Change
from forensics.model.conversation import Event
from forensics.model.source import Problem, Source
from forensics.transcripts.codex.history import rollout_id
from forensics.transcripts.records import record_in
from forensics.transcripts.values import JsonObject, integer_of, object_of, parts_text, text_of

_DATABASES = "thread_history_*.sqlite"
_MESSAGES = ("agentmessage", "usermessage")
_QUERY = "SELECT rollout_ordinal, item_json FROM thread_items WHERE thread_id = ?"


@dataclass(frozen=True, slots=True)
class _Message:
    id: str
    ordinal: int | None
    event: Event


def with_witnesses(sessions: Sequence[SealedSession], problems: list[Problem]) -> list[SealedSession]:
    """The database is never opened where it lies, since even a reader writes beside it."""
    homes: defaultdict[str | None, list[int]] = defaultdict(list)
    for at, session in enumerate(sessions):
        homes[codex_home(session.path or "") or codex_home(local(session.origin))].append(at)
    found = list(sessions)
    for home, places in homes.items():
        databases = _folder_of_databases(home).glob(_DATABASES) if home else ()
        if database := max(databases, key=lambda path: natural_order(path.name), default=None):
            try:
                with _copy_of(database) as connection:
                    for at in places:
                        found[at] = replace(
                            found[at], witness=_compared(connection, str(database), found[at])
                        )
            except (OSError, sqlite3.Error) as error:
                message = f"cannot be read as a second witness ({error}). Quit Codex and run again."
                problems.append(Problem(str(database), message))
    return found


def _folder_of_databases(home: str) -> Path:
    """`CODEX_SQLITE_HOME` moves those of the Codex that is installed, and not those of a backup."""
    moved = os.environ.get("CODEX_SQLITE_HOME")
    is_installed = any(place.path.parent == Path(home).absolute() for place in log_places())
    return Path(moved).expanduser() if moved and is_installed else Path(home)


@contextmanager
def _copy_of(database: Path) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as folder:
        # The newest rows are still in the write-ahead log.
        for file in (database, Path(f"{database}-wal")):
            if file.exists():
                shutil.copyfile(file, Path(folder, file.name))
        with closing(sqlite3.connect(Path(folder, database.name))) as connection:
            yield connection


def _compared(connection: sqlite3.Connection, path: str, session: SealedSession) -> Witness | None:
    rows: defaultdict[object, list[Event]] = defaultdict(list)
    thread = rollout_id(session.origin) or session.session_id
    for ordinal, text in connection.execute(_QUERY, (thread,)):
        source = Source(path, pointer=f"/thread_items/{thread}/{ordinal}")
        item = record_in(text.encode() if isinstance(text, str) else text or b"") or {}
        if message := _message(item, ordinal, source):
            rows[message.id or message.ordinal].append(message.event)
    changes: list[Change] = []
    compared = 0
    for message in _sealed_messages(session.sealed_copy) if rows else ():
        # A reverted turn stays in the database, and a later one takes its ordinal.
        if shown := rows.get(message.id) or rows.get(message.ordinal):
            compared += 1
            closest = min((word_changes(message.event, event) for event in shown), key=len)
            changes += closest
    return Witness(path, compared, tuple(changes)) if compared else None


def _sealed_messages(path: str) -> Iterator[_Message]:
    try:
        with open_lines(path) as lines:
            for number, line in enumerate(lines, 1):
                if b'Message"' in line and (record := record_in(line)):
                    item = object_of(record, "payload", "item")
                    if message := _message(item, integer_of(record.get("ordinal")), Source(path, number)):
                        yield message
    except InputError:
        return  # A damaged copy has been reported already.


def _message(item: JsonObject, ordinal: int | None, source: Source) -> _Message | None:
    if text_of(item.get("type")).lower() not in _MESSAGES:
        return None
    text = text_of(item.get("text")) or parts_text(item.get("content"))
    return _Message(text_of(item.get("id")), ordinal, Event("prose", text, source)) if text else None
