"""Copies from a store, which pairing treats as if they still lay where they were sealed from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from forensics.inputs.files import InputFile

LEDGER = "ledger.jsonl"


@dataclass(frozen=True, slots=True)
class SealedCopy(InputFile):
    origin: str = ""
    # The transcript that `watch` paired this capture with.
    partner: str | None = None
    # The ledger's `reason`.
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Origins:
    paths: Mapping[str, str] = field(default_factory=dict)
    partners: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, path: str) -> str:
        return self.paths.get(path, path)


IN_PLACE = Origins()


def origins_of(files: Iterable[InputFile]) -> Origins:
    copies = [file for file in files if isinstance(file, SealedCopy)]
    partners = {copy.path: copy.partner for copy in copies if copy.partner}
    return Origins({copy.path: copy.origin for copy in copies}, partners)
