"""The result of `forensics doctor`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from forensics.documents.base import Document

Status = Literal["ok", "absent", "broken"]
"""`absent` is for an optional part, and is no problem."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Status
    found: str
    remedy: str | None = None
    details: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DoctorResult(Document):
    command: ClassVar[str] = "doctor"

    checks: tuple[Check, ...] = ()
