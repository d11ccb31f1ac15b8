"""Turns a reading into words, each with its box, its style and what hides it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from statistics import fmean

import cv2
import numpy as np

from forensics.model.screen import UNREADABLE, Hiding, Marker, Style, Word
from forensics.model.source import Box
from forensics.screens.geometry.fragments import WORD_GAP
from forensics.screens.geometry.ink import Ink, inked_part
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.lines import outputs
from forensics.screens.lines.engine import Glyph
from forensics.screens.lines.reading import HiddenStretch, Reading
from forensics.screens.lines.strips import FRAME_PX

_BORDER = "│"
_PICTURES = (outputs.ICON, outputs.EMOJI)
NOT_TEXT = frozenset((*_PICTURES, *"│└├─✓✗⚠✅❌🟢🔴🟡"))
_MARKERS: dict[str, Marker] = {
    **dict.fromkeys("•●○■·", "bullet"),
    **dict.fromkeys(">›❯", "caret"),
    **dict.fromkeys((outputs.EMOJI, *"✅❌⚠🟢🔴🟡"), "emoji"),
    **dict.fromkeys((outputs.ICON, *"✓✗□▶▼"), "icon"),
    "▌": "bar",
}
_NARROW = frozenset("iljI.,:;'’‘|!│()[]")
_WIDE = frozenset((*"mwMW%@—…→←↔⇒●○■□✓✗⚠✅❌🟢🔴🟡", *_PICTURES, outputs.OTHER_SCRIPT))

# All in font sizes. Letters reach this far above and below the baseline.
_ASCENT, _DESCENT = 0.95, 0.3
# A hidden stretch takes in the characters whose middles are this near.
_HIDDEN_REACH = 0.2
# A hidden stretch with no letter read in it may hide one if it is this wide.
_NARROWEST_HIDDEN = 0.3
# The rows of a strip that most letters stand in.
_BODY_ROWS = slice(7, 25)
_INK_RANK_SHARE = 0.02
_STROKE_PARTS = 6
_FEWEST_PITCH_LETTERS = 3
_CONFIDENCE_DIGITS = 3
_TEXT_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Piece:
    """A stretch of one line, up to a wide gap or a table's border."""

    box: Box
    baseline: float
    words: tuple[Word, ...]
    icons: tuple[Box, ...]
    marker: Marker | None

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def is_text(self) -> bool:
        scores = _scores(self.words)
        return bool(scores) and fmean(scores) > _TEXT_CONFIDENCE

    @property
    def is_monospace(self) -> bool | None:
        return is_monospace(self.words)

    @property
    def boxes(self) -> list[Box]:
        return [*(word.box for word in self.words), *self.icons]

    def between(self, left: int, right: int) -> "Piece | None":
        words = tuple(word for word in self.words if left <= word.box.middle_x < right)
        icons = tuple(box for box in self.icons if left <= box.middle_x < right)
        if not words and not icons:
            return None
        box = bounds_of([*(word.box for word in words), *icons])
        return Piece(box, self.baseline, words, icons, self.marker if box.left == self.box.left else None)


def half_width(char: str) -> float:
    """At most, in font sizes."""
    return 0.25 if char in _NARROW else 0.65 if char in _WIDE or char > "\u2e7f" else 0.42


def _scores(words: Sequence[Word]) -> list[float]:
    pairs = (pair for word in words for pair in zip(word.text, word.confidences, strict=True))
    return [score for char, score in pairs if char != UNREADABLE]


def mean_confidence(words: Sequence[Word]) -> float:
    return round(fmean(_scores(words) or [0.0]), _CONFIDENCE_DIGITS)


def is_monospace(words: Sequence[Word]) -> bool | None:
    """None where the text is too short to tell."""
    votes = [word.style.is_monospace for word in words for char in word.text if char.isalnum()]
    return 3 * sum(votes) > 2 * len(votes) if len(votes) >= _FEWEST_PITCH_LETTERS else None


def usual_style(words: Sequence[Word]) -> Style:
    """The colours of the word of middling contrast, with the face that most characters have."""
    plain = [word for word in words if not word.hidden and any(map(str.isalnum, word.text))] or words
    styles = [word.style for word in plain for _ in word.text[::2]]
    monospace, bold, struck = (2 * sum(trait) > len(styles) for trait in list(zip(*styles, strict=True))[3:])
    usual = sorted(
        (style for style in styles if style.is_monospace == monospace), key=lambda style: style.contrast
    )
    middle = len(usual) // 2
    return Style(*usual[middle][:2], sorted(style.size for style in usual)[middle], monospace, bold, struck)


def band_of(reading: Reading, left: float, right: float) -> Box:
    """From the ascenders to the descenders."""
    _, _, baseline, size = reading.measured
    return Box(round(left), round(baseline - _ASCENT * size), round(right), round(baseline + _DESCENT * size))


def pieces_of(ink: Ink, reading: Reading) -> list[Piece]:
    maker, pieces = _WordMaker(ink, reading), []
    parts: list[Word] = []
    is_tree = any(glyph.text in "└├" for glyph in reading.glyphs)
    for word in (*maker.words(), None):
        is_border = word is not None and not word.text.strip("│─") and not is_tree
        if parts and (
            word is None or is_border or word.box.left - parts[-1].box.right > WORD_GAP * maker.size
        ):
            pieces.append(_piece(parts, reading.measured.baseline))
            parts = []
        if word and not is_border:
            parts.append(word)
    return pieces


def _piece(parts: list[Word], baseline: float) -> Piece:
    # In some fonts a terminal's corner is an L in every measure. No sentence begins with that letter alone.
    if not parts[0].text.strip("L└") and len(parts) > 1 and is_monospace(parts):
        parts = [parts[0]._replace(text="└", confidences=parts[0].confidences[:1]), *parts[1:]]
    words = tuple(word for word in parts if word.text not in (*_PICTURES, "▌", "□"))
    icons = tuple(word.box for word in parts if word not in words)
    return Piece(bounds_of(word.box for word in parts), baseline, words, icons, _MARKERS.get(parts[0].text))


class _WordMaker:
    def __init__(self, ink: Ink, reading: Reading) -> None:
        self._ink, self._reading = ink, reading
        self.size = reading.measured.size
        self._body = reading.strip.pixels[_BODY_ROWS]
        self._grey = cv2.cvtColor(self._body, cv2.COLOR_RGB2GRAY)

    def words(self) -> Iterator[Word]:
        """Icons and borders come as words of their own."""
        glyphs = sorted([*self._reading.glyphs, *self._unreadable()], key=lambda glyph: glyph.x)
        start = 0
        for end, glyph in enumerate(glyphs, 1):
            following = glyphs[end] if end < len(glyphs) else None
            if glyph.text == " ":
                start = end
            elif following is None or self._are_parted(glyph, following):
                yield self._word(glyphs[start:end], glyphs[start - 1] if start else None, following)
                start = end

    def _are_parted(self, glyph: Glyph, following: Glyph) -> bool:
        if following.text == " " or not {*_PICTURES, _BORDER, "▌"}.isdisjoint((glyph.text, following.text)):
            return True
        is_far = following.x - glyph.x > WORD_GAP * self.size
        return is_far and not (self._stretch_at(glyph.x) or self._stretch_at(following.x))

    def _unreadable(self) -> Iterator[Glyph]:
        """One mark for each part of a hidden stretch where letters may be, and none was read."""
        read = [glyph.x for glyph in self._reading.glyphs if glyph.text != " "]
        for left, right, _ in self._reading.hidden:
            places = [left, *(x for x in read if left < x < right), right]
            for at, (start, end) in enumerate(pairwise(places)):
                taken = 0.5 * ((at > 0) + (at < len(places) - 2))
                if end - start > (_NARROWEST_HIDDEN + taken) * self.size:
                    yield Glyph(UNREADABLE, (start + end) / 2, 0.0)

    def _stretch_at(self, x: float) -> HiddenStretch | None:
        reach = _HIDDEN_REACH * self.size
        return next(
            (each for each in self._reading.hidden if each.left - reach <= x <= each.right + reach), None
        )

    def _word(self, glyphs: list[Glyph], before: Glyph | None, after: Glyph | None) -> Word:
        first, last = glyphs[0], glyphs[-1]
        left, right = first.x - half_width(first.text) * self.size, last.x + half_width(last.text) * self.size
        if before:
            left = max(left, before.x if before.text == " " else (before.x + first.x) / 2)
        if after:
            right = min(right, after.x if after.text == " " else (after.x + last.x) / 2)
        band = band_of(self._reading, left, max(right, left + 1)).clipped(self._ink.bounds)
        box = inked_part(self._ink.mask, band) or band
        text = "".join(glyph.text for glyph in glyphs)
        scores = tuple(round(glyph.confidence, _CONFIDENCE_DIGITS) for glyph in glyphs for _ in glyph.text)
        word = Word(text, box, scores, self._style(left, right))
        stretches = [self._stretch_at(glyph.x) for glyph in glyphs] if self._reading.hidden else []
        if not any(stretches):
            return word
        for glyph, stretch in zip(glyphs, stretches, strict=True):
            if stretch and glyph.text == UNREADABLE:
                start = stretch.left if glyph is first else box.left
                end = stretch.right if glyph is last else box.right
                start, end = max(start, before.x if before else start), min(end, after.x if after else end)
                box = box.union(band_of(self._reading, start, end).clipped(self._ink.bounds))
        cause: Hiding = next(stretch.cause for stretch in stretches if stretch)
        head, tail = (
            len(list(takewhile(lambda each: each is None, side))) for side in (stretches, stretches[::-1])
        )
        return word._replace(box=box, hidden=cause, clear_ends=(head, tail))

    def _style(self, left: float, right: float) -> Style:
        start, end = self._reading.frame_at(left), self._reading.frame_at(right) + 1
        columns = slice(start * FRAME_PX, end * FRAME_PX)
        grey, colours = self._grey[:, columns].ravel(), self._body[:, columns].reshape(-1, 3)
        order = grey.argsort(kind="stable")
        rank = int(_INK_RANK_SHARE * len(order))
        if 2 * int(grey[order[len(order) // 2]]) < int(grey[order[rank]]) + int(grey[order[-rank - 1]]):
            order = order[::-1]
        # Even bold letters leave a third of the pixels bare.
        bare, strokes = order[-len(order) // 4], order[: len(order) // _STROKE_PARTS]
        # Subpixel fringes cancel out over many pixels, but only a few have the full contrast.
        ground, level = colours[bare], int(grey[bare])
        gain = (int(grey[order[rank]]) - level) / (float(grey[strokes].mean()) - level or 1)
        ink = (ground + gain * (colours[strokes].mean(axis=0) - ground)).clip(0, 255).astype(int)
        frames = self._reading.frames[start:end]
        monospace, struck, bold, _, log_size = np.add.reduce(frames[:, outputs.MONOSPACE :]).tolist()
        count = len(frames)
        size = round(self._reading.track.size * float(np.exp(log_size / count)), 1)
        traits = (2 * odds > count for odds in (monospace, bold, struck))
        return Style(tuple(ground.tolist()), tuple(ink.tolist()), size, *traits)
