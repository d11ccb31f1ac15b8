"""A fork or a revert holds none of its earlier turns. Its first record says which rollout does."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from forensics.errors import InputError
from forensics.inputs.files import discover
from forensics.inputs.text import open_lines
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Records
from forensics.transcripts.records import record_in, records_in
from forensics.transcripts.values import JsonObject, first_text, integer_of, object_of

SESSION_FOLDERS = ("sessions", "archived_sessions")
# A reverted thread's file is named for the thread, and then for the rollout.
_NAMED_ID = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl")
_HASH = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class HistoryBase:
    """The earlier turns are the parent's records below the ordinal `end`."""

    parent_id: str
    end: int


def base_in(record: JsonObject) -> HistoryBase | None:
    base = object_of(record, "payload", "history_base")
    parent_id, end = first_text(base, "thread_id"), integer_of(base.get("end_ordinal_exclusive"))
    return HistoryBase(parent_id, end) if parent_id and end else None


def rollout_id(path: str) -> str | None:
    """From the file's name. It is the session's id, except in a revert."""
    return next(reversed(_NAMED_ID.findall(Path(path).name)), None)


def inherited_lines(path: str) -> dict[str, int]:
    """Each file that a rollout takes earlier turns from, nearest first, and how many lines it takes."""
    found: dict[str, int] = {}
    end = sys.maxsize
    while (base := base_in(_first_record(path))) and (parent := _find(base, path)) and parent not in found:
        path, end = parent, min(end, base.end)
        with open_lines(path) as lines:
            inherited = _below(end, records_in(lines, path, lambda *_: None))
            # The first line says where the turns before these are.
            found[path] = max((source.line or 1 for source, _, is_in in inherited if is_in), default=1)
    return found


def later_rollouts(path: str) -> list[Path]:
    """The logs beside a rollout, and those in Codex's own folders that began no earlier."""
    here = Path(path)
    day = here.name[: len("rollout-2026-07-21")] if here.name.startswith("rollout-") else ""
    beside = [file for file in _neighbours(here) if ".jsonl" in file.name]
    return [*beside, *(file for file in _with_codex_folders((), here) if file.name >= day)]


def inherited_records(
    base: HistoryBase, child: Source, builder: ConversationBuilder
) -> Iterator[tuple[Source, JsonObject]]:
    """Oldest first. A parent that is missing or too short is a problem."""
    path = _find(base, child.path)
    files, _ = discover([path] if path else [])
    if not path or not files or path in dict(builder.inherited):
        message = f"its earlier turns are in the rollout {base.parent_id}, which was not found."
        builder.missing(f"{message} Put that file in the same folder.", child)
        return
    builder.inherited.append((path, files[0].sha256))
    with open_lines(path) as lines:
        records = _below(base.end, records_in(lines, path, builder.damaged))
        for place, (source, record, is_inherited) in enumerate(records):
            if place == 0 and (older := base_in(record)):
                yield from inherited_records(
                    HistoryBase(older.parent_id, min(older.end, base.end)), source, builder
                )
            if is_inherited:
                yield source, record
            if _ordinal(record, place) >= base.end - 1:
                return
    builder.missing(f"{path} ends before the turns that this file goes on from. Copy it again.", child)


def _below(end: int, records: Records) -> Iterator[tuple[Source, JsonObject, bool]]:
    """Each record up to the ordinal `end`, and whether it is below it. A later fork's first one is not."""
    for place, (source, record) in enumerate(records):
        yield source, record, _ordinal(record, place) < end
        if _ordinal(record, place) >= end - 1:
            return


def _ordinal(record: JsonObject, place: int) -> int:
    return integer_of(record.get("ordinal")) or place


def _find(base: HistoryBase, child: str) -> str | None:
    """By name, or else by content, since people rename the logs that they collect."""
    here = Path(child)
    beside = [file for file in _neighbours(here) if file.name != here.name and file.is_file()]
    for file in _with_codex_folders(beside, here):
        if rollout_id(file.name) == base.parent_id and _first_record(str(file)):
            return str(file)
    for file in beside:
        first = _first_record(str(file))
        if object_of(first, "payload").get("id") == base.parent_id and not _is_revert(first):
            return str(file)
    return None


def _neighbours(child: Path) -> list[Path]:
    """A store has a folder a file, and holds a log as often as it was sealed. The fullest comes first."""
    if _HASH.fullmatch(child.parent.name):
        return sorted(child.parent.parent.glob("*/*"), key=lambda file: (-file.stat().st_size, file))
    return sorted(child.parent.glob("[!.]*"))


def _is_revert(first: JsonObject) -> bool:
    return base_in(first) is not None and not object_of(first, "payload").get("forked_from_id")


def _with_codex_folders(beside: Iterable[Path], child: Path) -> Iterator[Path]:
    """In Codex's own folders, the parent lies under the day that it began, or has been archived."""
    yield from beside
    root = next((folder for folder in child.absolute().parents if folder.name in SESSION_FOLDERS), None)
    if root:
        for name in SESSION_FOLDERS:
            yield from sorted(root.with_name(name).rglob("rollout-*"))


def _first_record(path: str) -> JsonObject:
    try:
        with open_lines(path) as lines:
            return record_in(next((line for line in lines if not line.isspace()), b"")) or {}
    except InputError:
        return {}
