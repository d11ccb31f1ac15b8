"""`forensics seal` as a function."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from forensics.custody.sealing import Sealing, outside_stores, read_if_test_run, seal_files
from forensics.custody.store import opened
from forensics.documents.base import inputs_of
from forensics.documents.seal import SealedFile, SealResult
from forensics.errors import InputError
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
) -> SealResult:
    """Keeps a copy of the logs and captures under `paths`, as they are now. Known bytes add nothing.

    `tests_only` takes only the logs whose prompt has a test ID. Raises `ForensicsError` if the store
    is damaged or cannot be written.
    """
    roots = path_list(paths)
    files: list[tuple[InputFile, str]] = []
    problems: list[Problem] = []
    for root in roots:
        found, faults = discover(root)
        problems += faults
        found = found if found and found[0].named else outside_stores(without_own_files(found))
        files += [(file, root) for file in found if not tests_only or _is_test_run(file)]
    if not files:
        failed = bool(problems) or not tests_only
        problems = problems or [Problem(", ".join(roots[:3]), _NOTHING)] * failed
        return SealResult(store=os.fspath(store), problems=tuple(problems), failed=failed)
    with opened(Path(store)) as kept:
        sealing = seal_files(kept, files, progress or no_progress)
    added = set(kept.added)
    sealed = tuple(
        SealedFile(path, s.kind, s.session_id, s.sha256, s.sealed_at, kept.ledger.path_of(s), s in added)
        for path, s in dict(sealing.sealed).items()
    )
    return SealResult(
        inputs=inputs_of(_inputs(files, sealing)),
        problems=(*problems, *sealing.problems, *[Problem(", ".join(roots[:3]), _NOTHING)] * (not sealed)),
        notes=tuple(Problem(kept.ledger.path_of(s), "was damaged, and is mended.") for s in kept.restored),
        failed=not sealed,
        store=os.fspath(store),
        head=kept.ledger.head,
        sealed=sealed,
        passed_over=tuple(sealing.passed_over),
    )


def _is_test_run(file: InputFile) -> bool:
    with suppress(InputError):
        return not file.is_capture and read_if_test_run(file) is not None
    return False


def _inputs(files: list[tuple[InputFile, str]], sealing: Sealing) -> list[InputFile]:
    given, sealed = {file.path: file for file, _ in files}, dict(sealing.sealed)
    parents, _ = discover(path for path in sealed if path not in given)
    return [*(file for path, file in given.items() if path in sealed), *parents]
