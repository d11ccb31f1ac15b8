"""Judges whether a screenshot is sharp and large enough to trust a single digit."""

import cv2
import numpy as np

from forensics.screens.geometry.ink import Ink, Pixels, within
from forensics.screens.meaning.style import StyledRow

SMALLEST_TEXT_PX = 10.0
# An edge of sharp text takes about a pixel to turn from background to ink.
_WIDEST_EDGE_EMS = 0.125
_LEAST_CONFIDENCE = 0.8
_WIDEST_EDGE_PX = 1.9
_SAMPLED_LINES = 8
_MARGIN_PX = 2
_STEEPEST_PERCENTILE = 98
_SHADE_PERCENTILES = (1, 99)


def why_illegible(ink: Ink, rows: list[StyledRow], em: float) -> str | None:
    long = sorted(rows, key=lambda row: -row.box.width)[:_SAMPLED_LINES]
    if not long:
        return None
    if em < SMALLEST_TEXT_PX:
        return f"its text is only about {em:.0f} px high"
    if float(np.median([edge_width(ink, row) for row in long])) > max(_WIDEST_EDGE_EMS * em, _WIDEST_EDGE_PX):
        return "its text is blurred"
    scores = [score for row in rows for word in row.words for score in word.confidences]
    return "its text reads poorly" if float(np.mean(scores)) < _LEAST_CONFIDENCE else None


def edge_width(ink: Ink, row: StyledRow) -> float:
    """The pixels that it takes to cross from background to ink at the steepest edges."""
    grey = within(ink.grey, row.box.grown(_MARGIN_PX, _MARGIN_PX))
    if min(grey.shape) <= _MARGIN_PX:
        return 0.0
    [steepest] = _percentiles(cv2.absdiff(grey[:, 1:], grey[:, :-1]), (_STEEPEST_PERCENTILE,))
    darkest, lightest = _percentiles(grey, _SHADE_PERCENTILES)
    return (lightest - darkest) / max(steepest, 1)


def _percentiles(grey: Pixels, percents: tuple[int, ...]) -> list[int]:
    """Counting 256 levels is much quicker than sorting the pixels."""
    below = np.bincount(grey.ravel()).cumsum()
    return [int(np.searchsorted(below, percent * grey.size / 100)) for percent in percents]
