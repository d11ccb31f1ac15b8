"""`forensics seal` as a function."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from forensics.custody.sealing import Sealing, credential_notes, outside_stores, seal_files
from forensics.custody.store import opened
from forensics.custody.store_inputs import readable, sub_agents_of
from forensics.documents.base import inputs_of
from forensics.documents.seal import SealedFile, SealResult
from forensics.inputs.files import InputFile, PathArgument, discover, path_list
from forensics.model.progress import Progress, no_progress
from forensics.model.source import Problem
from forensics.study.own_files import without_own_files

_NOTHING = "no transcript, screenshot or recording was found. Check the path."


def seal(
    paths: PathArgument | Iterable[PathArgument],
    *,
    store: PathArgument = "results/sealed",
    tests_only: bool = False,
    progress: Progress | None = None,
    all_chats: bool = False,
) -> SealResult:
    """Keeps a copy of the logs and captures under `paths`, as they are now. Known bytes add nothing.

    Of an app's own folder it takes only tests, unless `all_chats`. `tests_only` takes nothing else anywhere.
    Raises `ForensicsError` if the store is damaged or cannot be written.
    """
    roots = path_list(paths)
    root_of: dict[InputFile, str] = {}
    named: list[InputFile] = []
    problems: list[Problem] = []
    for root in roots:
        found, faults = discover(root)
        problems += faults
        found = found if found and found[0].named else outside_stores(without_own_files(found))
        named += (file for file in found if file.named)
        # A hook names every chat's log, and that is no person's choice.
        root_of |= {replace(file, named=file.named and not tests_only): root for file in found}
    root_of |= {file: file.path for file in sub_agents_of(named, root_of)}
    wanted, notes = readable(list(root_of), all_chats=all_chats, tests_only=tests_only)
    files = [(file, root_of[file]) for file in wanted]
    if not files:
        failed = bool(problems) or not tests_only
        problems = problems or [Problem(", ".join(roots[:3]), _NOTHING)] * failed
        notes = notes if failed else []
        return SealResult(store=os.fspath(store), problems=tuple(problems), notes=tuple(notes), failed=failed)
    with opened(Path(store)) as kept:
        sealing = seal_files(kept, files, progress or no_progress)
    sealed = tuple(
        SealedFile(
            path, s.kind, s.session_id, s.sha256, s.sealed_at, kept.ledger.copy_of(s), s.sha256 in kept.added
        )
        for path, s in dict(sealing.sealed).items()
    )
    return SealResult(
        inputs=inputs_of(_inputs(files, sealing)),
        problems=(*problems, *sealing.problems, *[Problem(", ".join(roots[:3]), _NOTHING)] * (not sealed)),
        notes=(
            *notes,
            *(Problem(kept.ledger.path_of(s), "was damaged, and is mended.") for s in kept.restored),
            *credential_notes(kept, sealing.sealed),
        ),
        failed=not sealed,
        store=os.fspath(store),
        head=kept.ledger.head,
        sealed=sealed,
        passed_over=tuple(sealing.passed_over),
    )


def _inputs(files: list[tuple[InputFile, str]], sealing: Sealing) -> list[InputFile]:
    given, sealed = {file.path: file for file, _ in files}, dict(sealing.sealed)
    parents, _ = discover(path for path in sealed if path not in given)
    return [*(file for path, file in given.items() if path in sealed), *parents]
