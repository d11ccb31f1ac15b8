"""Turns a drawn line into a sample: covered, sliced, faded and degraded at random, then cut as in reading."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from forensics.model.pixels import Track
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines import outputs
from forensics.screens.lines.strips import BASELINE_ROW, FONT_PX, FRAME_PX, Strip, cut_strip
from training.covers import Cover
from training.drawing import BOLD, BOTTOM, LEFT, MONOSPACE, RIGHT, TOP, Drawing, Line

# Where the truth is a matter of taste, nothing is taught.
UNTAUGHT = -100
# In font sizes above the baseline: a cover hides a line if it enters this band, and may if it comes near.
_BAND, _NEAR_BAND = (0.68, -0.06), (0.86, -0.26)
# A character that has lost more than this is no longer asked for.
_LEGIBLE_LOSS = 0.3


@dataclass(frozen=True)
class Sample:
    pixels: Pixels
    text: str
    # The left and right of each character, in the strip.
    spans: Pixels
    # The targets for each frame, in the columns of `outputs`. CLEAR holds the number of the true state.
    frames: Pixels


def samples_of(drawing: Drawing, rng: Random) -> Iterator[Sample]:
    colours = drawing.colours()
    for line in drawing.lines:
        yield _Scene(colours, line, rng).sample()


class _Scene:
    """One line with its surroundings, and what has happened to each column and character of it."""

    def __init__(self, colours: Pixels, line: Line, rng: Random) -> None:
        self._rng, self._line, self._em = rng, line, line.size
        margins = (
            line.size * rng.choices((0.5, rng.uniform(0.2, 1.6), rng.uniform(1.6, 6)), (6, 3, 1))[0]
            for _ in range(2)
        )
        left = max(round(line.glyphs[0, LEFT] - next(margins)), 0)
        top = max(round(line.baseline - 1.9 * line.size), 0)
        right, bottom = round(line.glyphs[-1, RIGHT] + next(margins)), round(line.baseline + 1.2 * line.size)
        self._picture = colours[top:bottom, left:right].copy()
        self._left, self._baseline = left, line.baseline - top
        self._glyphs = line.glyphs - np.array([left, left, top, top, 0, 0, 0], np.float32)
        self._ground = tuple(
            int(level) for level in np.median(self._picture[::3, ::3].reshape(-1, 3), axis=0)
        )
        self._states = np.full(self._picture.shape[1], outputs.CLEAR)
        self._is_lost = np.zeros(len(line.text), bool)
        self._is_inked = np.array([char != " " for char in line.text])
        # Reading finds a line's place only roughly, and takes the edge that slices one for its baseline.
        self._is_misplaced = rng.random() < 0.1
        self._seeming_baseline = self._baseline

    def sample(self) -> Sample:
        rng = self._rng
        if rng.random() < 0.27:
            self._cover()
        for chance, harm in ((0.07, self._slice), (0.02, self._slice_side), (0.035, self._fade)):
            if rng.random() < chance:
                harm()
                break
        picture, scale = _degraded(self._picture, self._em, rng)
        slip = 3 if self._is_misplaced else 1
        size = self._em * scale * math.exp(np.clip(rng.gauss(0, 0.085 * slip), -0.45, 0.45))
        baseline = (
            self._seeming_baseline + self._em * np.clip(rng.gauss(0, 0.045 * slip), -0.3, 0.3)
        ) * scale
        strip = cut_strip(picture, Track(0, picture.shape[1], baseline, size))
        text, spans = self._characters()
        return Sample(strip.pixels, text, spans * scale * strip.across, self._frames(strip, scale))

    def _columns(self, glyph: Pixels) -> slice:
        return slice(max(round(float(glyph[LEFT])), 0), max(round(float(glyph[RIGHT])), 1))

    def _mark(self, columns: slice | Pixels, state: int) -> None:
        chosen = np.zeros(len(self._states), bool)
        chosen[columns] = True
        self._states[chosen & (self._states <= outputs.CLEAR)] = state

    def _rows(self, band: tuple[float, float]) -> slice:
        return slice(*(max(round(self._baseline - ems * self._em), 0) for ems in band))

    def _cover(self) -> None:
        rng, before = self._rng, self._picture
        x, y = rng.uniform(0, before.shape[1]), self._baseline - self._em * (0.3 + rng.triangular(-1.7, 1.7))
        self._picture, hidden = Cover(rng, before, self._ground, x, y, self._em).lay()
        # A cover of the ground's own colour on blank ground cannot be seen, except between what it changed.
        changed = np.flatnonzero(
            (cv2.absdiff(self._picture, before)[self._rows(_NEAR_BAND)] > 6).any(axis=(0, 2))
        )
        covered = hidden[self._rows(_BAND)].any(axis=0)
        self._mark(hidden[self._rows(_NEAR_BAND)].any(axis=0), UNTAUGHT)
        if len(changed):
            covered[: changed[0]] = covered[changed[-1] + 1 :] = False
            self._mark(covered, outputs.COVERED)
        for index in np.flatnonzero(self._is_inked):
            glyph = self._glyphs[index]
            part = hidden[max(int(glyph[TOP]), 0) : int(glyph[BOTTOM]) + 1, self._columns(glyph)]
            share = part.mean() if part.size else 0
            self._is_lost[index] |= share > _LEGIBLE_LOSS
            if share > 0.12:
                self._mark(self._columns(glyph), outputs.COVERED)
            elif share:
                self._mark(self._columns(glyph), UNTAUGHT)

    def _slice(self) -> None:
        """The edge of a scrolling area, or of the picture."""
        rng, is_above = self._rng, self._rng.random() < 0.45
        edge = round(
            self._baseline - self._em * (rng.uniform(0.05, 0.95) if is_above else rng.uniform(-0.35, 0.6))
        )
        edge = min(max(edge, 1), len(self._picture) - 1)
        step = rng.choice((0, 0, 0, rng.randint(4, 30), rng.randint(30, 200))) * (
            -1 if self._ground[1] > 127 else 1
        )
        self._picture = self._picture.copy()
        self._picture[slice(0, edge) if is_above else slice(edge, None)] = np.clip(
            np.add(self._ground, step), 0, 255
        )
        if rng.random() < 0.25:
            self._picture[edge - is_above] = np.clip(np.add(self._ground, rng.choice((-30, 30))), 0, 255)
        tops, bottoms = self._glyphs[:, TOP], self._glyphs[:, BOTTOM]
        losses = (edge - tops if is_above else bottoms - edge).clip(0, bottoms - tops) * self._is_inked
        self._is_lost |= losses > _LEGIBLE_LOSS * (bottoms - tops)
        is_deep = self._rows((0.45, 0.08)).start < edge if is_above else edge < self._rows((0.45, 0.08)).stop
        if is_deep and losses.max() > 1:
            self._mark(
                slice(self._columns(self._glyphs[0]).start, self._columns(self._glyphs[-1]).stop),
                outputs.SLICED,
            )
        for glyph, loss in zip(self._glyphs, losses, strict=True):
            if loss > 0.3:
                self._mark(
                    self._columns(glyph), outputs.SLICED if loss > max(0.1 * self._em, 1.6) else UNTAUGHT
                )
        if is_deep and not is_above and rng.random() < 0.7:
            self._seeming_baseline = edge

    def _slice_side(self) -> None:
        """A crop or a narrow box that cuts through a letter."""
        rng, width = self._rng, self._picture.shape[1]
        edge, is_left = rng.randrange(1, width), rng.random() < 0.4
        self._picture = self._picture.copy()
        self._picture[:, slice(0, edge) if is_left else slice(edge, None)] = self._ground
        self._states[slice(0, edge) if is_left else slice(edge, None)] = outputs.CLEAR
        lefts, rights = self._glyphs[:, LEFT], self._glyphs[:, RIGHT]
        shares = (edge - lefts if is_left else rights - edge) / (rights - lefts)
        self._is_lost |= shares > _LEGIBLE_LOSS
        for index in np.flatnonzero((shares > 0) & (shares < 1) & self._is_inked):
            is_plain = 0.3 < shares[index] < 0.7
            self._mark(self._columns(self._glyphs[index]), outputs.SLICED if is_plain else UNTAUGHT)

    def _fade(self) -> None:
        """Apps fade text out under a header, over the composer, or at a box's side."""
        rng, (height, width), em = self._rng, self._picture.shape[:2], self._em
        rows, columns = np.ogrid[:height, :width]
        if rng.random() < 0.75:
            distance = (rows - self._baseline + em * rng.uniform(-0.7, 1.3)) * rng.choice(
                (-1, 1)
            ) + 0 * columns
            distance = distance if distance[self._rows(_BAND)].max() > 0.3 * em else -distance
        else:
            distance = rng.uniform(0.6, 1) * width - columns + 0 * rows
        opacity = (distance / (em * rng.uniform(0.6, 3))).clip(0, 1)
        band = opacity[self._rows(_BAND)]
        self._picture = (self._ground + (self._picture - np.array(self._ground)) * opacity[..., None]).astype(
            np.uint8
        )
        least = band.min(axis=0) / max(band.max(), 0.35)
        for index in np.flatnonzero(self._is_inked):
            own = self._columns(self._glyphs[index])
            if least[own].size and least[own].mean() < 0.5:
                is_gone = band[:, own].max() < 0.03
                self._mark(own, outputs.FADED if least[own].mean() < 0.25 and not is_gone else UNTAUGHT)
                self._is_lost[index] |= band[:, own].mean() < 0.12

    def _characters(self) -> tuple[str, Pixels]:
        """Borders count as box glyphs, a wide gap as one space, and nothing stands where letters are lost."""
        marks = [
            (float(glyph[LEFT]), float(glyph[RIGHT]), "" if is_lost and char != " " else char)
            for char, glyph, is_lost in zip(self._line.text, self._glyphs, self._is_lost, strict=True)
        ]
        borders = (x - self._left for x in self._line.borders)
        marks += [
            (x - 1, x + 1, "│") for x in borders if 1 < x < len(self._states) - 1 and not self._states[x]
        ]
        kept: list[tuple[float, float, str]] = []
        previous, is_spaced = None, False
        for left, right, char in sorted(marks):
            if char == " ":
                is_spaced = True
                continue
            if char and previous and previous[2] and "│" not in (char, previous[2]):
                gap = previous[1], max(left, previous[1] + 1), " "
                kept += [gap] * (is_spaced or left - previous[1] > 0.7 * self._em)
            previous, is_spaced = (left, right, char), False
            kept += [previous] * bool(char)
        return "".join(char for _, _, char in kept), np.array(
            [mark[:2] for mark in kept], np.float32
        ).reshape(-1, 2)

    def _frames(self, strip: Strip, scale: float) -> Pixels:
        count = strip.pixels.shape[1] // FRAME_PX
        middles = (np.arange(count) + 0.5) * FRAME_PX / strip.across / scale
        columns = np.full((len(self._states), outputs.COLUMNS), UNTAUGHT, np.float32)
        columns[:, outputs.CLEAR] = self._states
        drop = (self._baseline * scale - strip.top) * strip.down - BASELINE_ROW
        growth = math.log(self._em * scale * strip.down / FONT_PX)
        for char, glyph, is_lost in zip(self._line.text, self._glyphs, self._is_lost, strict=True):
            if char.isalnum() and not is_lost:
                columns[self._columns(glyph), outputs.MONOSPACE :] = (
                    *glyph[MONOSPACE : BOLD + 1],
                    drop,
                    growth,
                )
        return columns[middles.astype(int).clip(0, len(columns) - 1)]


def _degraded(picture: Pixels, em: float, rng: Random) -> tuple[Pixels, float]:
    """As captures are scaled, filmed and compressed. Also gives the scale."""
    scale = 1.0
    if rng.random() < 0.5:
        # Other systems blend the edges of letters otherwise.
        curve = 255 * (np.arange(256) / 255) ** math.exp(rng.uniform(-0.35, 0.35))
        picture = cv2.LUT(picture, curve.round().astype(np.uint8))
    if rng.random() < 0.4:
        method = rng.choice(
            (cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_LANCZOS4)
        )
        scale = max(rng.uniform(0.5, 1.35), rng.choice((7, 9, 10, 11)) / em)
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method)
    if rng.random() < 0.12:
        picture = cv2.GaussianBlur(
            picture, (0, 0), em * scale * rng.uniform(0.02, rng.choice((0.05, 0.05, 0.1)))
        )
    if rng.random() < 0.33:
        quality = rng.randint(rng.choice((25, 50, 50)), 95)
        encoded = cv2.imencode(".jpg", picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
    elif rng.random() < 0.06:
        # A GIF's palette.
        step = rng.choice((8, 16, 32))
        picture = picture // step * step + step // 2
    return picture, scale
