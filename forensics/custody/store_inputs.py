"""Lets a store stand for the files that were sealed into it, wherever a command takes a PATH."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from forensics.inputs.files import InputFile, PathArgument, discover, path_list
from forensics.model.source import Problem
from forensics.privacy.app_folders import in_app_folder
from forensics.privacy.chats import without_private_chats
from forensics.study.pairing.sealed import LEDGER, SealedCopy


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
    # Most commands meet no store, and start sooner without the code for one.
    if any(file.path.endswith(LEDGER) for file in found):
        from forensics.custody.stored_files import with_stores_opened

        found = with_stores_opened(found, problems)
    files, notes = readable(found, all_chats=all_chats)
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


def sealed_side(path: PathArgument, other: PathArgument | None) -> PathArgument:
    """Held against one log, a store stands for the first seal of that log, at its fullest."""
    if other is None or not (os.path.isfile(Path(path, LEDGER)) and Path(other).is_file()):  # noqa: PTH113
        return path
    from forensics.custody.stored_files import first_seal_of

    return first_seal_of(other, path)
