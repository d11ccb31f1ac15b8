"""What `patterns` returns."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.documents.base import Document


@dataclass(frozen=True, slots=True)
class CheckedRule:
    id: str
    kind: str
    meaning: str
    where: tuple[str, ...]
    path: str
    built_in: bool
    examples: int
    passed: bool


@dataclass(frozen=True, kw_only=True)
class PatternsResult(Document):
    command: ClassVar[str] = "patterns"

    rules: tuple[CheckedRule, ...] = ()
