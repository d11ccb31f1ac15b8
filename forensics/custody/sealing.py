"""Decides which files are evidence, and puts them into a store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from forensics.custody.ledger import Kind, Reason, Seal, is_store
from forensics.custody.recognising import NO_IDENTITY, LogIdentity, identity_of, read_own_turns
from forensics.custody.store import Store
from forensics.errors import InputError
from forensics.inputs.files import InputFile, problem_from
from forensics.inputs.text import is_another_kind
from forensics.model.progress import Progress
from forensics.model.source import Problem
from forensics.privacy.chats import is_test
from forensics.privacy.credentials import first_credential_line
from forensics.study.pairing import manifest
from forensics.study.pairing.archives import is_loose_text
from forensics.transcripts import NotATranscript, inherited_lines

_NO_CHAT = "is text that shows no chat. If it is a run's record, name the file itself."


@dataclass
class Sealing:
    # Each file's path, and the seal that holds its bytes.
    sealed: list[tuple[str, Seal]] = field(default_factory=list)
    passed_over: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def seal_files(store: Store, files: Sequence[tuple[InputFile, str]], progress: Progress) -> Sealing:
    """Each file comes with the path that the user gave for it."""
    sealing = Sealing()
    for done, (file, root) in enumerate(files):
        progress("Sealing", done, len(files))
        try:
            if file.is_capture or Path(file.path).name == manifest.FILE_NAME:
                kind: Kind = "capture" if file.is_capture else "manifest"
                sealing.sealed.append((file.path, store.holding(file.path) or store.add(file.path, kind)))
            else:
                seal_log(store, file, root, sealing)
        except InputError as error:
            is_other = is_another_kind(error, file)
            (sealing.passed_over if is_other else sealing.problems).append(problem_from(error))
    return sealing


def seal_log(store: Store, file: InputFile, root: str, sealing: Sealing) -> Seal:
    """Parents go first, so that no kill leaves a fork without its earlier turns."""
    seal = store.holding(file.path)
    identity = LogIdentity(parent_id=seal.parent_id) if seal else _identity(file, sealing)
    parents = inherited_lines(file.path) if identity.parent_id else {}
    if identity.parent_id and not parents:
        message = (
            f"its earlier turns are in the rollout {identity.parent_id}, which was not found. Seal that too."
        )
        sealing.problems.append(Problem(file.path, message))
    for path, lines in reversed(parents.items()):
        sealing.sealed.append((path, _seal_inherited(store, path, lines)))
    reason: Reason | None = "named" if file.named else None
    seal = seal or store.add(file.path, "log", root=root, identity=identity, reason=reason)
    sealing.sealed.append((file.path, seal))
    return seal


def _seal_inherited(store: Store, path: str, lines: int) -> Seal:
    """Only the lines that the fork inherits. What its parent went on to say is no part of it."""
    parent = read_own_turns(path)
    identity = identity_of(parent)
    inherited = tuple(event for event in parent.events if (event.source.line or 0) <= lines)
    reason: Reason | None = None if is_test(replace(parent, events=inherited)) else "inherited"
    held = store.has_start_of(path, lines, identity)
    return held or store.add(path, "log", root=path, identity=identity, reason=reason, lines=lines)


def credential_notes(store: Store, sealed: Iterable[tuple[str, Seal]]) -> Iterator[Problem]:
    """A store keeps its logs whole, so it can only say which of those just sealed hold a credential."""
    for path, seal in dict(sealed).items():
        if (
            seal.kind == "log"
            and seal.sha256 in store.added
            and (line := first_credential_line(store.ledger.copy_of(seal)))
        ):
            remedy = "Revoke it, or keep the store to yourself."
            yield Problem(
                path, f"holds what looks like a credential, and so does its sealed copy. {remedy}", line
            )


def _identity(file: InputFile, sealing: Sealing) -> LogIdentity:
    try:
        log = read_own_turns(file.path)
    except InputError as error:
        # A damaged log, or one of a newer format, is evidence all the same.
        if not file.named:
            raise
        sealing.problems.append(Problem(file.path, f"was sealed, though it {error.message}"))
        return NO_IDENTITY
    # An app's folder also holds its settings and keys, which read as plain text.
    if not file.named and is_loose_text(log):
        raise NotATranscript(_NO_CHAT, file.path)
    return identity_of(log)


def outside_stores(files: Sequence[InputFile]) -> list[InputFile]:
    """A store beneath a folder is not sealed into itself, or into another."""
    parents = (Path(file.path).parent for file in files)
    stores = [folder for folder in dict.fromkeys(parents) if is_store(folder)]
    return [file for file in files if not any(map(Path(file.path).is_relative_to, stores))]
