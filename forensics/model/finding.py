"""One fact that a record shows or an agent claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from forensics.model.source import Source

Basis = Literal["observed", "claimed"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One fact. `details` holds the fields of its kind, such as `unit` or `total`; JSON shows them inline."""

    kind: str
    value: int | str | None
    basis: Basis
    text: str
    source: Source
    details: Mapping[str, object] = field(default_factory=dict, metadata={"inline": True})
