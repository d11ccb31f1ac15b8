"""Lets the workers of one batch share the lines that overlapping screenshots repeat pixel for pixel."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.engine import Engine, Glyph


class SharedLines:
    """Wraps an engine whose reading depends on the crop alone, so it cannot matter who read a line first."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self.rows = engine.rows
        self._engine, self._folder = engine, folder

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        # One at a time, since another worker may get to the next line meanwhile.
        return [self._read(crop) for crop in crops]

    def _read(self, crop: Pixels) -> list[Glyph]:
        file = self._folder / f"{len(crop)}-{hashlib.sha256(crop.tobytes()).hexdigest()}"
        # A file that is still being written does not decode.
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode(file.read_bytes(), type=list[Glyph])
        [glyphs] = self._engine.read([crop])
        with suppress(OSError), file.open("xb") as stream:
            stream.write(msgspec.msgpack.encode(glyphs))
        return glyphs
