"""The result of `forensics watch`."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.custody.status import SealedSession
from forensics.documents.base import Document
from forensics.study.run import Run


@dataclass(frozen=True, slots=True)
class WatchedFolder:
    path: str
    # None for a path that the user gave.
    app: str | None


@dataclass(frozen=True, kw_only=True)
class WatchResult(Document):
    """An edit is among the problems, so that it exits 3: exit 1 is for `diff`, `audit` and `verify`."""

    command: ClassVar[str] = "watch"

    store: str
    head: str
    watched: tuple[WatchedFolder, ...] = ()
    # The last state of each run that was sealed, paired or logged.
    runs: tuple[Run, ...] = ()
    # The sealed logs that were found to have changed.
    sessions: tuple[SealedSession, ...] = ()
