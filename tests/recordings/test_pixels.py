"""Likeness must never merge two lines that differ by one character, whatever compression has done."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from forensics.model.pixels import Track
from forensics.recordings.patches import Patch, find_text
from forensics.recordings.strip_memo import StripMemo
from forensics.screens.lines.strips import cut_strip

TEXT = "The view stopped at L305 of 18.64 lines"
EDITS = [("305", "385"), ("305", "306"), ("305", "805"), ("L305", "L395"), ("18.64", "18,64")]


def frame(text, em, ink=255, quality=95):
    picture, saved = Image.new("L", (30 * em, 5 * em), 24), io.BytesIO()
    ImageDraw.Draw(picture).text((em, 2 * em), text, ink, ImageFont.load_default(em))
    picture.save(saved, "JPEG", quality=quality)
    return np.asarray(Image.open(saved))


@pytest.mark.parametrize("em", [13, 26])
@pytest.mark.parametrize("ink", [255, 120])
def test_a_patch_outlasts_compression_and_not_a_digit(em, ink):
    first = frame(TEXT, em, ink)
    [box] = find_text(first, 0, len(first), em)
    patch = Patch.cut(first, box, em)
    assert patch.is_at(frame(TEXT, em, ink, quality=85), box)
    for old, new in EDITS[:-1]:
        edited = frame(TEXT.replace(old, new), em, ink)
        assert not patch.is_at(edited, box)
        assert patch.pointers(edited, box) is None


class Counting:
    alphabet, calls = (), 0

    def odds(self, strip):
        self.calls += 1
        return strip, strip


@pytest.mark.parametrize("em", [13, 26])
def test_the_memo_recalls_a_recompressed_line_and_no_edited_one(em):
    [box] = find_text(frame(TEXT, em), 0, 5 * em, em)

    def strip(text, quality=95):
        colours = cv2.cvtColor(frame(text, em, quality=quality), cv2.COLOR_GRAY2RGB)
        return cut_strip(colours, Track(box.left - em, box.right + em, box.bottom, em)).pixels

    reader = Counting()
    memo = StripMemo(reader)
    memo.odds(strip(TEXT))
    memo.odds(strip(TEXT, quality=90))
    assert reader.calls == 1
    for old, new in EDITS:
        memo.odds(strip(TEXT.replace(old, new)))
    assert reader.calls == 1 + len(EDITS)
