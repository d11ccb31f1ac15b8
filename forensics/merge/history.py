"""What earlier merges wrote, kept in a hidden file beside the CSV.

A researcher's file has no column for a session or a hash, and may not be given one. Without this, nothing
would say which run a row is, which of its cells were typed, or what the transcript held at the time.
"""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from forensics.errors import ForensicsError, InputError
from forensics.inputs.text import open_lines
from forensics.merge.columns import IDENTIFYING
from forensics.study.facts.content import DIGEST_BYTES
from forensics.study.run import Run

Development = Literal["same", "grown", "changed"]

MANIFEST, LOG = "manifest", "log "
UNKNOWN = "unknown"
"""Stands for the captures of an entry that does not list them."""


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    session_id: str | None
    # Of each version of the run's record that was merged, the latest last.
    hashes: tuple[str, ...]
    # The last of `Run.digests`, and how many there were.
    digest: str
    digest_count: int
    # A hash of the transcript's path, for a run that has no session.
    place: str | None
    line: int
    # The cells by which the row is known again, whoever wrote them.
    row: dict[str, str]
    # The cells that were filled from the evidence. No others are ever brought up to date.
    written: dict[str, str]
    # What those cells rest on, besides the transcript. See `records_of`.
    records: tuple[str, ...] = (UNKNOWN,)
    # A short hash of each of the row's other cells, which tell it from a re-run's row after a sort.
    # None where the row has never been known for certain.
    others: dict[str, str] | None = None

    @property
    def kind(self) -> str:
        return _kind(self.session_id, bool(self.digest))


class Written(NamedTuple):
    """The cells of a row that are the merge's own, and the records that they rest on."""

    cells: dict[str, str]
    records: set[str]


class _File(msgspec.Struct):
    forensics_history: Literal[1]
    runs: list[Entry]


def path_beside(csv: Path) -> Path:
    real = Path(os.path.realpath(csv))
    return real.with_name(f".{real.name}.history.json")


def decode(path: Path, data: bytes) -> list[Entry]:
    try:
        return msgspec.json.decode(data, type=_File).runs if data else []
    except msgspec.DecodeError as error:
        remedy = "Restore it, move it away or delete it: the rows stay, and their cells then count as typed."
        message = f"is damaged, or is no history that this forensics wrote ({error}). {remedy}"
        raise ForensicsError(message, path) from error


def encode(entries: Sequence[Entry]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_File(1, list(entries))), indent=1) + b"\n"


def entry_of(
    run: Run, earlier: Collection[str], line: int, row: Mapping[str, str], written: Written
) -> Entry:
    return Entry(
        session_id=run.identity.session_id,
        hashes=(*(each for each in earlier if each != run.sha256), run.sha256),
        digest=run.digests[-DIGEST_BYTES:].hex(),
        digest_count=len(run.digests) // DIGEST_BYTES,
        place=_place(run),
        line=line,
        row={name: value for name, value in row.items() if value and name in IDENTIFYING},
        written=written.cells,
        records=tuple(sorted(written.records)),
        others=other_cells(row),
    )


def other_cells(row: Mapping[str, str]) -> dict[str, str]:
    """Hashed, since a person's notes do not belong in a hidden file."""
    others = ((name, value) for name, value in row.items() if value and name not in IDENTIFYING)
    return {name: hashlib.sha256(value.encode("utf-8", "replace")).hexdigest()[:8] for name, value in others}


def records_of(run: Run) -> set[str]:
    """Its captures by their hashes, its logs by number since they grow, and the manifest that lists it."""
    logs = len(run.continuations) + 1 if run.transcript else 0
    return {*run.hashes[logs:], *(f"{LOG}{number}" for number in range(logs)), *[MANIFEST] * run.is_listed}


def kind_of(run: Run) -> str:
    """Two records of one kind are two runs. A paste and a log may well be one."""
    return _kind(run.identity.session_id, bool(run.digests))


def identifiers_of_run(run: Run) -> list[set[str]]:
    """What may tie `run` to an entry, the surest first."""
    session = run.identity.session_id
    content = set() if session else {run.digests[-DIGEST_BYTES:].hex()}
    return [{session or ""} - {""}, {run.sha256, *run.hashes}, content - {""}, {_place(run) or ""} - {""}]


def identifiers_of_entry(entry: Entry) -> set[str]:
    content = None if entry.session_id else entry.digest
    return set(filter(None, (entry.session_id, *entry.hashes, content, entry.place)))


def development(run: Run, entry: Entry | None, hash_in_row: str) -> Development:
    """How the run's record compares with the one from which its row was written."""
    earlier = entry.hashes[-1] if entry else hash_in_row
    end = entry.digest_count * DIGEST_BYTES if entry else 0
    begins_alike = bool(entry and end and run.digests[end - DIGEST_BYTES : end].hex() == entry.digest)
    if begins_alike and len(run.digests) > end:
        return "grown"
    if (
        earlier in ("", run.sha256, *run.hashes)
        or not run.transcript
        or (entry and entry.kind != kind_of(run))
    ):
        return "same"
    if run.identity.session_id and _begins_with(run.transcript, earlier):
        return "grown"
    return "same" if begins_alike or not (entry or run.identity.session_id) else "changed"


def _begins_with(path: str, sha256: str) -> bool:
    running = hashlib.sha256()
    with suppress(InputError), open_lines(path) as lines:
        for line in lines:
            running.update(line)
            if running.hexdigest() == sha256:
                return True
    return False


def _kind(session_id: str | None, has_transcript: bool) -> str:
    return "log" if session_id else "text" if has_transcript else "screenshots"


def _place(run: Run) -> str | None:
    if run.identity.session_id or not run.transcript:
        return None
    # With the title, since one file may be used for one paste after another.
    place = f"{os.path.realpath(run.transcript)}\n{run.title}"
    return hashlib.sha256(place.encode("utf-8", "backslashreplace")).hexdigest()
