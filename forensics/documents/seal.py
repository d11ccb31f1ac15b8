"""The result of `forensics seal`."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.custody.ledger import Kind
from forensics.documents.base import Document
from forensics.model.source import Problem


@dataclass(frozen=True, slots=True)
class SealedFile:
    path: str
    kind: Kind
    session_id: str | None
    # Of the plain bytes, which for a compressed log are not the file's.
    sha256: str
    sealed_at: str
    sealed_copy: str
    # False if the store held these bytes already.
    added: bool


@dataclass(frozen=True, kw_only=True)
class SealResult(Document):
    command: ClassVar[str] = "seal"

    store: str
    # The hash of the ledger's last line, or None if there was nothing to seal.
    head: str | None = None
    sealed: tuple[SealedFile, ...] = ()
    passed_over: tuple[Problem, ...] = ()
