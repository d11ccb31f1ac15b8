"""The result of `forensics verify`."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.custody.status import SealedSession
from forensics.documents.base import Document, Exit


@dataclass(frozen=True, kw_only=True)
class VerifyResult(Document):
    command: ClassVar[str] = "verify"

    store: str
    head: str
    # How many sealed files were checked, captures included, and whether the ledger and all of them are sound.
    seals: int
    store_is_sound: bool
    sessions: tuple[SealedSession, ...] = ()

    @property
    def exit_code(self) -> Exit:
        is_edited = any(session.status == "edited" for session in self.sessions)
        return Exit.EDIT_FOUND if is_edited else super().exit_code
