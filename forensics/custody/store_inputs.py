"""Lets a store stand for the files that were sealed into it, wherever a command takes a PATH."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from forensics.custody.content import content_of
from forensics.custody.ledger import LEDGER, RESTORE, Ledger, Seal, fullest, is_store, read_ledger
from forensics.custody.places import local
from forensics.custody.search import copies_of
from forensics.custody.store import is_sound
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile, PathArgument, discover, path_list
from forensics.model.source import Problem
from forensics.privacy.app_folders import in_app_folder
from forensics.privacy.chats import without_private_chats
from forensics.study.pairing.sealed import SealedCopy


class Found(NamedTuple):
    files: list[InputFile]
    problems: list[Problem]
    notes: list[Problem]


def discover_evidence(
    paths: PathArgument | Iterable[PathArgument],
    *,
    all_chats: bool = False,
    only: Sequence[PathArgument] | None = None,
    sub_agents: bool = False,
) -> Found:
    """As `discover`, but without private chats, and with each store standing for its files.

    `only` are those of the files under `paths` that are wanted. `sub_agents` adds those of named logs.
    """
    found, problems = discover(paths if only is None else only)
    if only is not None:
        named = set(map(Path, path_list(paths)))
        found = [replace(file, named=Path(file.path) in named) for file in found]
    if sub_agents:
        found += sub_agents_of([file for file in found if file.named], found)
    files, notes = readable(_with_stores_opened(found, problems), all_chats=all_chats)
    return Found(files, problems, notes)


def readable(
    files: Sequence[InputFile], *, all_chats: bool, tests_only: bool = False
) -> tuple[list[InputFile], list[Problem]]:
    """Without private chats. A sealed copy counts as if it still lay where it was sealed from."""
    if (all_chats and not tests_only) or all(file.named for file in files):
        return list(files), []
    is_apps = in_app_folder()

    def must_be_test(file: InputFile) -> bool:
        if not isinstance(file, SealedCopy):
            return not file.named and (tests_only or is_apps(file.path))
        if file.is_capture or file.reason == "named":
            return False
        return tests_only or file.reason == "inherited" or is_apps(file.origin)

    return without_private_chats(files, must_be_test)


def sub_agents_of(logs: Sequence[InputFile], known: Iterable[InputFile]) -> list[InputFile]:
    """Their sub-agents' logs, but for those that are `known`."""
    from forensics.transcripts.sub_agents import sub_agent_files

    found, _ = discover(sub_agent_files(file.path for file in logs if not file.is_capture))
    hashes = {file.sha256 for file in known}
    return [replace(file, named=False) for file in found if file.sha256 not in hashes]


def _with_stores_opened(found: Sequence[InputFile], problems: list[Problem]) -> list[InputFile]:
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


def sealed_side(path: PathArgument, other: PathArgument | None) -> PathArgument:
    """Held against one log, a store stands for the first seal of that log, at its fullest."""
    if other is None or not (is_store(Path(path)) and Path(other).is_file()):
        return path
    ledger = read_ledger(Path(path))
    for key in copies_of(ledger.logs(), [content_of(str(other))]):
        seal = fullest(ledger.logs()[key])[0]
        if ledger.damage or not is_sound(ledger, seal):
            problem = next(iter(ledger.damage), None) or damaged_copy(ledger, seal)
            raise ForensicsError(problem.message, problem.path)
        return ledger.path_of(seal)
    return path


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
    return Problem(ledger.path_of(seal), message)


def _wanted(ledger: Ledger) -> list[Seal]:
    """A manifest that was corrected and sealed again replaces the earlier one."""
    latest = {seal.origin: seal for seal in ledger.seals if seal.kind == "manifest"}
    return [seal for seal in fullest(ledger.seals) if seal.kind != "manifest" or latest[seal.origin] is seal]
