"""Spares the reader the lines that it has read in an earlier frame."""

from collections import OrderedDict

import cv2

from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.engine import FirstReader

# Of the strip's contrast, over a square as wide as a stroke. A full stop that becomes a comma is twice this.
_NOISE_SHARE = 0.1
_STROKE_PIXELS = 3
_MOST_WIDTHS = 60
_MOST_OF_A_WIDTH = 4


class StripMemo:
    """Under compression equal lines are never equal bytes, so it goes by their pixels."""

    def __init__(self, reader: FirstReader, noise_share: float = _NOISE_SHARE) -> None:
        self.alphabet = reader.alphabet
        self._reader, self._noise_share = reader, noise_share
        self._known: OrderedDict[int, list[tuple[Pixels, tuple[Pixels, Pixels]]]] = OrderedDict()

    def odds(self, strip: Pixels) -> tuple[Pixels, Pixels]:
        grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
        noise = self._noise_share * (int(grey.max()) - int(grey.min()))
        alike = self._known.pop(grey.shape[1], [])
        self._known[grey.shape[1]] = alike
        for known, odds in alike:
            if cv2.blur(cv2.absdiff(grey, known), (_STROKE_PIXELS, _STROKE_PIXELS)).max() <= noise:
                return odds
        alike[:] = [(grey, self._reader.odds(strip)), *alike][:_MOST_OF_A_WIDTH]
        if len(self._known) > _MOST_WIDTHS:
            self._known.popitem(last=False)
        return alike[0][1]
