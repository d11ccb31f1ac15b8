"""Finds stretches of text in a frame without reading them, and tells whether one is still the same."""

from dataclasses import dataclass

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, outlines, rectangle, runs, within

Shift = tuple[int, int]

# In grey levels. Compression stays under these, and the dimmest text is well above them.
_FAINTEST_EDGE = 24
_NOISE = 14
# Of a patch's contrast. The bar that makes an 8 of a 0 comes to twice this.
_NOISE_SHARE = 0.22
# All in em.
_WORD_GAP = 1.0
_TALLEST_TEXT = 2.4
_MARGIN = 0.9
_POINTER_HEIGHT = 1.0
POINTER_WIDTH = 3.0
_POINTER_REACH = 0.55
WORD_WIDTH = 1.8


def find_text(grey: Pixels, top: int, bottom: int, em: float) -> list[Box]:
    """The body of each stretch of text between two rows. Ascenders and descenders may stick out."""
    top = max(top - round(2 * em), 0)
    band = grey[top : bottom + round(2 * em)]
    # Differences along a row do not see level rules, and an opening finds the upright ones.
    edges = cv2.compare(cv2.absdiff(band[:, 2:], band[:, :-2]), np.full(1, _FAINTEST_EDGE, float), cv2.CMP_GT)
    edges = cv2.subtract(edges, cv2.morphologyEx(edges, cv2.MORPH_OPEN, rectangle(1, round(2 * em))))
    edges = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, rectangle(round(_WORD_GAP * em), 1))
    edges = cv2.morphologyEx(edges, cv2.MORPH_OPEN, rectangle(round(0.4 * em), round(0.25 * em)))
    return [
        box.moved(1, top)
        for box in outlines(edges)
        if (box.width >= WORD_WIDTH * em or box.height < _POINTER_HEIGHT * em)
        and (box.height < _TALLEST_TEXT * em or box.width > 6 * em)
    ]


@dataclass(frozen=True, slots=True)
class Patch:
    """The pixels of a stretch of text and of a margin around it."""

    pixels: Pixels
    # The text's box within `pixels`.
    body: Box
    tolerance: float
    em: float

    @staticmethod
    def cut(grey: Pixels, box: Box, em: float) -> "Patch":
        margin = round(_MARGIN * em)
        area = box.grown(margin, margin).clipped(Box(0, 0, grey.shape[1], grey.shape[0]))
        darkest, lightest, _, _ = cv2.minMaxLoc(within(grey, box))
        tolerance = max(_NOISE_SHARE * (lightest - darkest), _NOISE)
        return Patch(within(grey, area).copy(), box.moved(-area.left, -area.top), tolerance, em)

    def is_at(self, grey: Pixels, box: Box) -> bool:
        pair = self._pair(grey, box, self._judged)
        return pair is not None and cv2.minMaxLoc(_difference(*pair))[1] <= self.tolerance

    def changed_width(self, grey: Pixels, box: Box) -> int:
        """How many of its columns differ."""
        pair = self._pair(grey, box, self._judged)
        return int((_difference(*pair).max(axis=0) > self.tolerance).sum()) if pair else box.width

    def likeness(self, grey: Pixels, box: Box) -> float:
        """The correlation, which a change of brightness leaves high."""
        pair = self._pair(grey, box, self._judged)
        return float(cv2.matchTemplate(*pair, cv2.TM_CCOEFF_NORMED)[0, 0]) if pair else 0.0

    def pointers(self, grey: Pixels, box: Box) -> tuple[list[Box], list[Box]] | None:
        """Where a pointer lies on the patch and where on the frame, if nothing else differs.

        A changed letter stays within its line. A pointer or a caret is narrow, and taller than a line.
        Boxes are relative to the text's top left corner.
        """
        pair, zone = self._pair(grey, box, self._whole), self._judged
        if pair is None:
            return None
        differs = (_difference(*pair) > self.tolerance).astype(np.uint8)
        columns = within(differs, zone).max(axis=0, keepdims=True)
        spans = runs(cv2.dilate(columns, rectangle(round(0.8 * self.em), 1))[0])
        if len(spans) > 2 or any(end - start > POINTER_WIDTH * self.em for start, end in spans):
            return None
        found: tuple[list[Box], list[Box]] = ([], [])
        for start, end in spans:
            left, right = zone.left + start, zone.left + end
            rows = runs(
                differs[:, max(left - round(0.3 * self.em), 0) : right + round(0.3 * self.em)].max(axis=1)
            )
            blots = (Box(left, top, right, bottom) for top, bottom in rows)
            blot = next((blot for blot in blots if blot.overlaps(zone) and self._sticks_out(blot)), None)
            if blot is None:
                return None
            before, now = (self._ink_beside(within(side, blot), blot) for side in pair)
            found[now > before].append(blot.moved(-self.body.left, -self.body.top))
        return found

    def _sticks_out(self, blot: Box) -> bool:
        reach = max(self.body.top - blot.top, blot.bottom - self.body.bottom)
        return blot.height > _POINTER_HEIGHT * self.em + 1 or reach > _POINTER_REACH * self.em

    @property
    def _whole(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])

    @property
    def _judged(self) -> Box:
        """A letter that streams in may touch the last columns."""
        zone = self.body.grown(0, round(0.15 * self.em))._replace(
            right=max(self.body.right - 2, self.body.left + 1)
        )
        return zone.clipped(self._whole)

    def _pair(self, grey: Pixels, box: Box, zone: Box) -> tuple[Pixels, Pixels] | None:
        own = within(self.pixels, zone)
        other = within(grey, zone.moved(box.left - self.body.left, box.top - self.body.top))
        return (own, other) if own.shape == other.shape else None

    def _ink_beside(self, pixels: Pixels, blot: Box) -> float:
        """How much `pixels` vary above and below the text."""
        rows = np.arange(blot.top, blot.bottom)
        beside = pixels[(rows < self.body.top) | (rows >= self.body.bottom)]
        return float(np.abs(beside - np.median(self.pixels)).sum())


def _difference(one: Pixels, other: Pixels) -> Pixels:
    """Compression moves single pixels, and a changed letter moves several that touch."""
    return cv2.blur(cv2.absdiff(one, other), (2, 2))
