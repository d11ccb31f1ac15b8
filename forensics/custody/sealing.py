"""Decides which files are evidence, and puts them into a store."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from forensics.custody.ledger import Kind, Seal, is_store
from forensics.custody.recognising import NO_IDENTITY, LogIdentity, identity_of, read_own_turns
from forensics.custody.store import Store
from forensics.errors import InputError
from forensics.inputs.files import InputFile, problem_from
from forensics.inputs.text import is_another_kind, open_lines
from forensics.model.conversation import Conversation
from forensics.model.progress import Progress
from forensics.model.source import Problem
from forensics.study.facts.identity import names_a_test, prompt_text
from forensics.study.pairing import manifest
from forensics.study.pairing.archives import is_loose_text
from forensics.transcripts import NotATranscript, parent_files, read_transcript

_NO_CHAT = "is text that shows no chat. If it is a run's record, name the file itself."
# A log with neither holds no test, and need not be parsed.
_HINTS = (b"test", b"history_base")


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
    parents = parent_files(file.path) if identity.parent_id else []
    if identity.parent_id and not parents:
        message = (
            f"its earlier turns are in the rollout {identity.parent_id}, which was not found. Seal that too."
        )
        sealing.problems.append(Problem(file.path, message))
    for path in reversed(parents):
        parent = store.holding(path) or store.add(
            path, "log", root=path, identity=identity_of(read_own_turns(path))
        )
        sealing.sealed.append((path, parent))
    seal = seal or store.add(file.path, "log", root=root, identity=identity)
    sealing.sealed.append((file.path, seal))
    return seal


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


def read_if_test_run(file: InputFile) -> Conversation | None:
    """The conversation, if its prompt has a test ID."""
    with open_lines(file.path) as lines:
        if not any(hint in line for line in map(bytes.lower, lines) for hint in _HINTS):
            return None
    log = read_transcript(file)
    return log if names_a_test(prompt_text(log)) else None


def outside_stores(files: Sequence[InputFile]) -> list[InputFile]:
    """A store beneath a folder is not sealed into itself, or into another."""
    parents = (Path(file.path).parent for file in files)
    stores = [folder for folder in dict.fromkeys(parents) if is_store(folder)]
    return [file for file in files if not any(map(Path(file.path).is_relative_to, stores))]
