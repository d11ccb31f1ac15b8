"""Keeps readings by content, engine, model and code. It only ever saves time: any fault is a miss."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from forensics.errors import ForensicsError
from forensics.output import write_file
from forensics.screens.installed import engine_versions
from forensics.screens.options import ReadOptions


def cache_folder() -> Path:
    if named := os.environ.get("FORENSICS_CACHE_DIR"):
        return Path(named)
    import platformdirs

    return platformdirs.user_cache_path("forensics", appauthor=False)


@cache
def _code_digest() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class Cache:
    def __init__(self, options: ReadOptions) -> None:
        self._folder = cache_folder() / "readings" if options.cache else None
        self._salt = (_code_digest(), engine_versions(options))

    def get(self, *key: object) -> Any:
        """What was put under `key`, or None."""
        if self._folder is None:
            return None
        name = self._name(key)
        try:
            seal, _, body = (self._folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        # One flipped digit would still be valid JSON, and would be published as a reading.
        return json.loads(body) if seal == _seal(name, body) else None

    def put(self, value: object, *key: object) -> None:
        if self._folder is not None:
            name, body = self._name(key), json.dumps(value, separators=(",", ":")).encode()
            with suppress(ForensicsError):
                write_file(self._folder / name, _seal(name, body) + b"\n" + body)

    def _name(self, key: object) -> str:
        return hashlib.sha256(json.dumps([self._salt, key]).encode()).hexdigest()[:40]


def _seal(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).hexdigest().encode()
