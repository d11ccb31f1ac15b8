"""The files that a store holds, as inputs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from forensics.custody.content import content_of
from forensics.custody.ledger import LEDGER, RESTORE, Ledger, Seal, fullest, is_store, read_ledger
from forensics.custody.places import local
from forensics.custody.search import copies_of
from forensics.custody.store import is_sound
from forensics.custody.store_inputs import readable
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile, PathArgument, discover
from forensics.model.source import Problem
from forensics.study.pairing.sealed import SealedCopy
from forensics.transcripts.codex.threads import Thread
from forensics.transcripts.sub_agents import working_for


def with_stores_opened(found: Sequence[InputFile], problems: list[Problem]) -> list[InputFile]:
    """Of a store it gives the sound copies, but none of a file that is also there itself."""
    ledgers = [Path(file.path) for file in found if file.path.endswith(LEDGER) and not file.named]
    stores = [path.parent for path in ledgers if path.name == LEDGER and is_store(path.parent)]
    files = [file for file in found if not any(map(Path(file.path).is_relative_to, stores))]
    known, by_path = {file.sha256 for file in files}, {Path(file.path): file for file in found}
    for ledger in map(read_ledger, stores):
        problems += ledger.damage
        for file in stored_files(ledger, _wanted(ledger), by_path, problems):
            if file.sha256 not in known:
                known.add(file.sha256)
                files.append(file)
    return files


def first_seal_of(other: PathArgument, path: PathArgument) -> PathArgument:
    """The copy of the log `other` in the store at `path`. That is `path` itself if it has none."""
    if not is_store(Path(path)):
        return path
    ledger = read_ledger(Path(path))
    for key in copies_of(ledger.logs(), [content_of(str(other))]):
        seal = fullest(ledger.logs()[key])[0]
        if ledger.damage or not is_sound(ledger, seal):
            problem = next(iter(ledger.damage), None) or damaged_copy(ledger, seal)
            raise ForensicsError(problem.message, problem.path)
        return ledger.path_of(seal)
    return path


def files_of_runs(
    ledger: Ledger, keys: Collection[str], *, all_chats: bool
) -> tuple[list[InputFile], list[Problem]]:
    """The sealed copies of these logs, with their captures and every other file of their sessions."""
    threads = {
        key: Thread(each[-1].session_id, spawned_by=each[-1].spawned_by)
        for key, each in ledger.logs().items()
    }
    parents = {thread.id: thread.spawned_by for thread in threads.values() if thread.spawned_by}
    sessions = {threads[key].id for key in keys} - {None}
    while more := {parents[session] for session in sessions & parents.keys()} - sessions:
        sessions |= more
    wanted = {
        *keys,
        *(key for key in threads if threads[key].id in sessions),
        *working_for(sessions, threads),
    }
    seals = [seal for seal in fullest(ledger.seals) if seal.log in wanted]
    found, _ = discover(map(ledger.path_of, seals))
    problems: list[Problem] = []
    files = list(stored_files(ledger, seals, {Path(file.path): file for file in found}, problems))
    return readable(files, all_chats=all_chats, tests_only=not all_chats)[0], problems


def stored_files(
    ledger: Ledger, seals: Sequence[Seal], found: Mapping[Path, InputFile], problems: list[Problem]
) -> Iterator[InputFile]:
    named = {seal.log for seal in ledger.seals if seal.reason == "named"}
    logs = {key: str(Path(ledger.path_of(fullest(each)[0]))) for key, each in ledger.logs().items()}
    for seal in seals:
        file = found.get(Path(ledger.path_of(seal)))
        if file and file.sha256 == seal.sha256:
            partner = logs.get(seal.log or "") if seal.kind == "capture" else None
            fields = asdict(replace(file, named=False))
            reason = "named" if seal.log in named else seal.reason
            yield SealedCopy(**fields, origin=local(seal.origin), partner=partner, reason=reason)
        else:
            problems.append(damaged_copy(ledger, seal))


def damaged_copy(ledger: Ledger, seal: Seal) -> Problem:
    message = f"the sealed copy is missing or damaged. {RESTORE} Sealing the same bytes again mends it too."
    return Problem(ledger.copy_of(seal), message)


def _wanted(ledger: Ledger) -> list[Seal]:
    """A manifest that was corrected and sealed again replaces the earlier one."""
    latest = {seal.origin: seal for seal in ledger.seals if seal.kind == "manifest"}
    return [seal for seal in fullest(ledger.seals) if seal.kind != "manifest" or latest[seal.origin] is seal]
