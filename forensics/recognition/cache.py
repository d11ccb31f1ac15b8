"""Keeps readings by content, engine, model and code. It only ever saves time: any fault is a miss."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from forensics.errors import ForensicsError
from forensics.folders import cache_folder
from forensics.output import replace_file
from forensics.recognition.installed import engine_versions
from forensics.recognition.options import ReadOptions, labels_for

T = TypeVar("T")

# All the code that shapes a reading.
_PACKAGES = ("inputs", "model", "recognition", "recordings", "screens")
_READING_CODE = ("normalise.py", *(f"{name}/**/*.py" for name in _PACKAGES))
# The hook is for NumPy's numbers.
_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode


@cache
def code_digest(package: Path = Path(__file__).parents[1]) -> str:
    digest = hashlib.sha256()
    for source in sorted(file for part in _READING_CODE for file in package.glob(part)):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class Cache:
    def __init__(self, options: ReadOptions) -> None:
        self._folder = cache_folder() / "readings" if options.cache else None
        self._salt = _encode([code_digest(), engine_versions(options), labels_for(options)])

    def get(self, kind: type[T], *key: object) -> T | None:
        if self._folder is None:
            return None
        name = self._name(key)
        try:
            seal, _, body = (self._folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        # One flipped digit would still be valid JSON, and would be published as a reading.
        return msgspec.json.decode(body, type=kind) if seal == _seal(name, body) else None

    def put(self, value: object, *key: object) -> None:
        if self._folder is not None:
            name, body = self._name(key), _encode(value)
            with suppress(ForensicsError):
                replace_file(self._folder / name, _seal(name, body) + b"\n" + body)

    def _name(self, key: object) -> str:
        return hashlib.sha256(self._salt + _encode(key)).hexdigest()[:40]


def _seal(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()
