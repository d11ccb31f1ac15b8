"""Spares the engine the lines that it has read in an earlier frame."""

from collections import OrderedDict
from collections.abc import Sequence

import cv2

from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.engine import Engine, Glyph

# Of 255, over a square as wide as a stroke. A full stop that becomes a comma comes to twice this.
_NOISE = 48
_STROKE_PIXELS = 3
_MOST_SIZES = 400
_MOST_OF_A_SIZE = 8


class LineMemo:
    """An engine. Under compression equal lines are never equal bytes, so it goes by their pixels."""

    def __init__(self, engine: Engine) -> None:
        self.rows = engine.rows
        self._engine = engine
        self._known: OrderedDict[tuple[int, ...], list[tuple[Pixels, list[Glyph]]]] = OrderedDict()

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        recalled = [self._recall(crop) for crop in crops]
        new = [crop for crop, glyphs in zip(crops, recalled, strict=True) if glyphs is None]
        readings = self._engine.read(new) if new else []
        for crop, reading in zip(new, readings, strict=True):
            self._known[crop.shape] = [(crop, reading), *self._known.pop(crop.shape, [])][:_MOST_OF_A_SIZE]
        while len(self._known) > _MOST_SIZES:
            self._known.popitem(last=False)
        fresh = iter(readings)
        return [next(fresh) if glyphs is None else glyphs for glyphs in recalled]

    def _recall(self, crop: Pixels) -> list[Glyph] | None:
        for known, glyphs in self._known.get(crop.shape, ()):
            if cv2.blur(cv2.absdiff(crop, known), (_STROKE_PIXELS, _STROKE_PIXELS)).max() <= _NOISE:
                self._known.move_to_end(crop.shape)
                return glyphs
        return None
