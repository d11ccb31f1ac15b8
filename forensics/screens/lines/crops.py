"""Prepares part of a line for PP-OCR or Tesseract: dark on light, and without the lines above and below."""

import cv2
import numpy as np

from forensics.model.pixels import Track
from forensics.screens.geometry.ink import WHITE, Pixels
from forensics.screens.lines.strips import Strip, cut_strip, planes_of

# The height that PP-OCR is trained on, and the rows of it that letters and their accents reach.
CROP_ROWS = 48
_LETTER_ROWS = slice(4, 42)
# PP-OCR gives one character for each step of this width.
_STEP_PX = 8
# A chip's fill and a JPEG's ringing are weaker than this share of the letters' contrast.
_NOISE_SHARE = 0.15


def cut_crop(colours: Pixels, track: Track) -> Strip:
    """Its pixels are grey."""
    strip = cut_strip(colours, track, CROP_ROWS)
    ink = planes_of(strip.pixels[_LETTER_ROWS])[0]
    shade = (WHITE * (1 - (ink - _NOISE_SHARE) / (1 - _NOISE_SHARE)).clip(0, 1)).astype(np.uint8)
    # The margin is a whole number of the picture's pixels, so that `picture_x` stays exact.
    margin = int(np.ceil(_STEP_PX / strip.across))
    left = round(margin * strip.across)
    right = _STEP_PX + -(left + shade.shape[1]) % _STEP_PX
    rows = _LETTER_ROWS.start, CROP_ROWS - _LETTER_ROWS.stop
    pixels = cv2.copyMakeBorder(shade, *rows, left, right, cv2.BORDER_CONSTANT, value=WHITE)
    return strip._replace(pixels=pixels, left=strip.left - margin)
