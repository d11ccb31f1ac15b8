"""`forensics verify` as a function."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from forensics.custody.codex_database import with_witnesses
from forensics.custody.content import Content
from forensics.custody.ledger import Ledger, is_store, read_ledger
from forensics.custody.search import copies_of, hash_all, possible_logs, sealed_from
from forensics.custody.status import SealedSession
from forensics.custody.stored_files import damaged_copy
from forensics.custody.verifying import credentials_of, damaged_among, verify_log
from forensics.documents.base import Input, inputs_of
from forensics.documents.diff import DiffResult
from forensics.documents.verify import VerifyResult
from forensics.errors import ForensicsError, InputError
from forensics.inputs.files import PathArgument, discover, path_list, problem_from
from forensics.model.progress import Progress, no_progress
from forensics.model.source import Problem
from forensics.output import write_file
from forensics.privacy.credentials import Credentials

_FEWEST_HEAD_DIGITS = 12


def verify(
    paths: PathArgument | Iterable[PathArgument] = (),
    *,
    store: PathArgument = "results/sealed",
    head: str | None = None,
    html: PathArgument | None = None,
    progress: Progress | None = None,
) -> VerifyResult:
    """Checks the store, and holds every sealed log against its present state under `paths`.

    Without `paths` it looks where each log was sealed from. `head` is a hash that `seal` gave earlier, which
    the ledger must still hold. `html` is a folder for an evidence page on each log that differs.
    """
    given = path_list(paths)
    if absent := [path for path in given if not os.path.lexists(path)]:
        raise ForensicsError("no such file or folder. Check the path.", absent[0])
    if stores := [path for path in given if is_store(path)]:
        raise ForensicsError(
            "is a store. Give it with --store, and as a PATH where the logs are now.", stores[0]
        )
    ledger = read_ledger(Path(store))
    logs = ledger.logs()
    present = possible_logs(given or sealed_from(seal for seals in logs.values() for seal in seals))
    hashed = hash_all([*map(ledger.path_of, ledger.seals), *present])
    damaged = {seal.sha256: seal for seal in damaged_among(ledger, ledger.seals, hashed)}
    faults = [
        *ledger.damage,
        *_head_faults(ledger, head),
        *dict.fromkeys(damaged_copy(ledger, s) for s in damaged.values()),
    ]
    copies = copies_of(logs, (file for path in present if isinstance(file := hashed[path], Content)))
    sessions = []
    for done, (key, seals) in enumerate(logs.items()):
        (progress or no_progress)("Verifying logs", done, len(logs))
        sessions.append(verify_log(ledger, seals, copies.get(key, ()), damaged))
    problems = [problem_from(error) for path in present if isinstance(error := hashed[path], InputError)]
    sessions = with_witnesses(sessions, problems)
    credentials = credentials_of(sessions)
    if html is not None:
        sessions = [_with_page(session, Path(html), credentials) for session in sessions]
    return VerifyResult(
        inputs=_inputs(copies),
        problems=(*faults, *problems, *(problem for session in sessions for problem in _problems(session))),
        credentials=credentials,
        store=os.fspath(store),
        head=ledger.head,
        seals=len(ledger.seals),
        store_is_sound=not faults,
        sessions=tuple(sessions),
    )


def _head_faults(ledger: Ledger, head: str | None) -> Iterator[Problem]:
    if head is None:
        return
    if len(head) < _FEWEST_HEAD_DIGITS:
        raise ForensicsError(f"--head {head} is too short. Give at least {_FEWEST_HEAD_DIGITS} digits.")
    if not any(digest.startswith(head.lower()) for digest in ledger.hashes):
        yield Problem(
            str(ledger.folder), f"no line of its ledger has the hash {head}. It is another or was rewritten."
        )


def _problems(session: SealedSession) -> Iterator[Problem]:
    if session.status == "missing":
        yield Problem(
            session.origin,
            "was not found. Some apps delete old chats. "
            "Give the folder that it lies in now, or use its sealed copy.",
        )
    if session.status == "inconclusive":
        yield Problem(
            session.path or "",
            f"differs from its seal, and the comparison is inconclusive. Look at {session.sealed_copy}.",
        )
    if session.witness and session.witness.changes:
        message = f"shows other words than the seal of {session.session_id}. Capture that chat in the app."
        yield Problem(session.witness.path, message)


def _inputs(copies: Mapping[str, list[Content]]) -> tuple[Input, ...]:
    files = [file for each in copies.values() for file in each]
    packed, _ = discover(file.path for file in files if file.is_packed)
    return (*(Input(file.path, file.sha256) for file in files if not file.is_packed), *inputs_of(packed))


def _with_page(session: SealedSession, folder: Path, credentials: Credentials) -> SealedSession:
    if not (session.comparison and session.path and session.status in ("edited", "inconclusive")):
        return session
    from forensics.report.html.evidence import evidence_page

    files, _ = discover([session.sealed_copy, session.path])
    result = DiffResult(
        inputs=inputs_of(files),
        notes=(Problem(session.sealed_copy, f"was sealed at {session.sealed_at}, from {session.origin}."),),
        before=(session.sealed_copy,),
        after=(session.path,),
        comparison=session.comparison,
    )
    page = folder / f"{Path(session.sealed_copy).stem}-{session.key[:8]}.html"
    write_file(page, evidence_page(credentials.hidden_in(result)), inputs=[file.path for file in files])
    return replace(session, evidence_page=str(page))
