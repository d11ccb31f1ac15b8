"""What our reader makes of one track. Here it is decided what is hidden."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forensics.model.pixels import Track
from forensics.model.screen import SURE, Hiding
from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, runs
from forensics.screens.lines import outputs
from forensics.screens.lines.decoding import glyphs_of
from forensics.screens.lines.engine import FirstReader, Glyph
from forensics.screens.lines.strips import BASELINE_ROW, FONT_PX, FRAME_PX, STEP_PX, Strip, cut_strip

_CAUSES: dict[int, Hiding] = {outputs.COVERED: "covered", outputs.SLICED: "sliced", outputs.FADED: "faded"}
# A hidden stretch has a frame with the first odds of being hidden, and reaches as far as they are the second.
_SURELY_HIDDEN, _PERHAPS_HIDDEN = 0.7, 0.3
_CAPITAL_EMS, _DESCENDER_EMS = 0.68, 0.16
# A track is read again if the reader finds its baseline or size off by more than this.
_BASELINE_SLACK_EMS = 0.12
_SIZE_SLACK_TIMES = 1.2
# A cover that reaches the end of a track is followed by this much.
_FOLLOWED_EMS = 5
_FOREIGN_LINE_SHARE, _STRAY_FOREIGN_ODDS = 1 / 3, 0.02
_COMMON_EMOJI_ODDS = 4.0


class HiddenStretch(NamedTuple):
    left: float
    right: float
    cause: Hiding


@dataclass(frozen=True, eq=False)
class Reading:
    track: Track
    strip: Strip
    # In the picture's coordinates.
    glyphs: list[Glyph]
    frames: Pixels
    # The height of the picture.
    bottom: int

    def frame_at(self, x: float) -> int:
        return min(max(int((x - self.strip.left) * self.strip.across / FRAME_PX), 0), len(self.frames) - 1)

    @cached_property
    def hidden(self) -> list[HiddenStretch]:
        left, right, baseline, size = self.measured
        # The reader is not shown where the picture ends, and a y that has lost its tail is a good v.
        if self.glyphs and not _CAPITAL_EMS * size <= baseline <= self.bottom - _DESCENDER_EMS * size:
            return [HiddenStretch(left, right, "sliced")]
        odds = 1 - self.frames[:, outputs.CLEAR]
        stretches: list[HiddenStretch] = []
        for start, end in (
            run for run in runs(odds > _PERHAPS_HIDDEN) if odds[slice(*run)].max() > _SURELY_HIDDEN
        ):
            cause = _CAUSES[
                1 + int(self.frames[start:end, outputs.COVERED : outputs.FADED + 1].sum(0).argmax())
            ]
            first, last = (self.strip.picture_x(frame * FRAME_PX) for frame in (start, end))
            # The blank middle of a wide cover looks like ground.
            if stretches and not any(
                stretches[-1].right < g.x < first and g.text != " " for g in self.glyphs
            ):
                first = stretches.pop().left
            stretches.append(HiddenStretch(first, last, cause))
        return stretches

    @cached_property
    def ground(self) -> float:
        """The level of green behind its clear letters."""
        columns = [self.frame_at(x) * FRAME_PX for x in self.clear_places] or slice(None)
        return float(np.median(self.strip.pixels[:, columns, 1]))

    @cached_property
    def clear_places(self) -> list[float]:
        """Of the letters and digits that nothing hides."""
        places = (
            glyph.x for glyph in self.glyphs if glyph.text.isalnum() or glyph.text == outputs.OTHER_SCRIPT
        )
        return [x for x in places if not self.hides(x)]

    @property
    def is_icons(self) -> bool:
        """A row of buttons lies on no text, so it covers none."""
        return not self.clear_places and sum(glyph.text in (outputs.ICON, "□") for glyph in self.glyphs) > 1

    @property
    def sure_letters(self) -> int:
        return sum(glyph.confidence >= SURE and glyph.text.isalnum() for glyph in self.glyphs)

    def hides(self, x: float) -> bool:
        return any(left <= x <= right for left, right, _ in self.hidden)

    @cached_property
    def measured(self) -> Track:
        """The track with the baseline and size that its letters have."""
        letters = [self.frame_at(glyph.x) for glyph in self.glyphs if glyph.text.isalnum()]
        if not letters:
            return self.track
        drop, log_size = np.sort(self.frames[letters, outputs.DROP :], axis=0)[len(letters) // 2].tolist()
        baseline = self.strip.top + (BASELINE_ROW + drop) / self.strip.down
        return self.track._replace(baseline=baseline, size=FONT_PX * math.exp(log_size) / self.strip.down)

    def better_track(self, pane: Box) -> Track:
        """The one to read next. It is the same if this reading will do."""
        track, measured = self.track, self.measured
        is_off = abs(measured.baseline - track.baseline) > _BASELINE_SLACK_EMS * track.size
        if is_off or abs(math.log(measured.size / track.size)) > math.log(_SIZE_SLACK_TIMES):
            track = measured
        reach, slack = round(_FOLLOWED_EMS * track.size), track.size / 4
        # A track with no text of its own may run at any height, and would take other lines for covers.
        for stretch in (each for each in self.hidden if each.cause == "covered" and self.clear_places):
            if stretch.left < track.left + slack:
                track = track._replace(left=max(track.left - reach, min(pane.left, track.left)))
            if stretch.right > track.right - slack:
                track = track._replace(right=min(track.right + reach, max(pane.right, track.right)))
        return track


def read_track(colours: Pixels, track: Track, reader: FirstReader, pane: Box) -> Reading:
    """What lies beside the `pane` is left out: a wallpaper there covers nothing."""
    strip = cut_strip(colours, track, within_sides=(pane.left, pane.right))
    odds, frames = reader.odds(strip.pixels)
    found = glyphs_of(odds, reader.alphabet, STEP_PX)
    if weights := _weights([glyph.text for glyph in found]):
        odds = odds * np.array([weights.get(char, 1) for char in reader.alphabet], np.float32)
        found = glyphs_of(odds / odds.sum(axis=1, keepdims=True), reader.alphabet, STEP_PX)
    glyphs = [Glyph(text, strip.picture_x(x), confidence) for text, x, confidence in found]
    return Reading(track, strip, glyphs, frames, len(colours))


def _weights(chars: list[str]) -> dict[str, float]:
    """For characters that are more or less likely in a real chat than they were in training."""
    # It has seen only Noto's emoji, so it is unsure of Apple's and Microsoft's tick and cross.
    weights = dict.fromkeys("✅❌⚠" * (outputs.EMOJI in chars), _COMMON_EMOJI_ODDS)
    if 0 < chars.count(outputs.OTHER_SCRIPT) < _FOREIGN_LINE_SHARE * len(chars):
        # Cyrillic has an H and an O too. In a Latin line, another script needs much better odds.
        weights[outputs.OTHER_SCRIPT] = _STRAY_FOREIGN_ODDS
    return weights
