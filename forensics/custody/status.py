"""What became of one sealed log."""

from dataclasses import dataclass, field
from typing import Literal

from forensics.model.change import Change, Comparison

Status = Literal["intact", "continued", "rewritten", "missing", "inconclusive", "edited"]
"""From the least to the most serious. `inconclusive` has other bytes, and no proof either way."""


@dataclass(frozen=True, slots=True)
class Witness:
    """Codex's database, held against the sealed messages that it has too."""

    path: str
    compared: int
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SealedSession:
    session_id: str | None
    # The file that the log now is, or None if it was not found.
    path: str | None
    sealed_at: str
    status: Status
    changes: tuple[Change, ...] = ()
    # Why the status is what it is, where the changes do not say.
    remarks: tuple[str, ...] = ()
    # The copy in the store that `sealed_at`, `status` and `changes` refer to, and where it came from.
    sealed_copy: str
    origin: str
    seals: int = 1
    witness: Witness | None = None
    evidence_page: str | None = None
    key: str = field(default="", metadata={"private": True})
    comparison: Comparison | None = field(default=None, metadata={"private": True})
