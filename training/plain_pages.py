"""Pages of clean lines that are drawn just as a tooltip's words are.

Without them, the reader learns to tell a tooltip by its rasteriser, and calls clean text covered.
"""

from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from training.alphabet import label_of
from training.covers import label_font
from training.drawing import Drawing, Line
from training.wording import Writer

_LINES = 16
_PITCH_EMS, _WIDTH_EMS, _MARGIN_EMS = 2, 32, 2


def plain_page(rng: Random) -> Drawing:
    zoom, writer, size = rng.choice((1, 2)), Writer(rng), rng.randint(11, 34)
    is_dark = rng.random() < 0.6
    ground, ink = (
        (rng.randint(0, 60), rng.randint(190, 255))
        if is_dark
        else (rng.randint(225, 255), rng.randint(0, 70))
    )
    em = size * zoom
    picture = Image.new("L", (_WIDTH_EMS * em, (_LINES + 2) * _PITCH_EMS * em), ground)
    lines = []
    for baseline in range(2 * _PITCH_EMS * em, picture.height - em, _PITCH_EMS * em):
        font, left = label_font(rng, em), _MARGIN_EMS * em
        words = (
            writer.word("en") if rng.random() < 0.85 else writer.number() for _ in range(rng.randint(2, 7))
        )
        text = "".join(char for char in " ".join(words).capitalize() if char.isascii())[:48].strip()
        ImageDraw.Draw(picture).text((left, baseline), text, ink, font, "ls")
        edges = [left + font.getlength(text[:count]) for count in range(len(text) + 1)]
        boxes = [
            (edges[at], edges[at + 1], baseline + top, baseline + bottom, 0, 0, 0)
            for at, char in enumerate(text)
            for _, top, _, bottom in [font.getbbox(char, anchor="ls")]
        ]
        glyphs = np.array(boxes, np.float32) / zoom
        lines += [Line("".join(map(label_of, text)), glyphs, baseline / zoom, size, ())] * bool(text)
    return Drawing(cv2.imencode(".png", np.asarray(picture.reduce(zoom)))[1].tobytes(), lines)
