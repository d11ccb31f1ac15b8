import numpy as np
import pytest
from forensics.screens.inspection.patches import inspect_patch
from PIL import Image, ImageDraw, ImageFont

from benchmarks.invented.covers import COVERS
from forensics.model.source import Box
from tests.drawing import DARK, LIGHT

EM = 24
FONT = ImageFont.load_default(EM)
LEFT, BASELINE = 60, 80
HEAD, TAIL = "The first view ends at ", " and then it stops"


def drawn(words, theme=DARK, chip=None):
    """A line, with the band of `words` and the box of the whole."""
    picture = Image.new("RGB", (700, 150), theme["ground"])
    draw, left = ImageDraw.Draw(picture), LEFT + round(FONT.getlength(HEAD))
    band = Box(left - 2, BASELINE - 19, left + round(FONT.getlength(words)) + 2, BASELINE + 6)
    if chip:
        draw.rounded_rectangle(band.grown(2, 3), 4, chip)
    draw.text((LEFT, BASELINE), HEAD + words + TAIL, theme["prose"], FONT, "ls")
    return picture, band, band._replace(left=LEFT, right=LEFT + round(FONT.getlength(HEAD + words + TAIL)))


def inspected(picture, band, line):
    return inspect_patch(np.asarray(picture), band, line, EM)


@pytest.mark.parametrize(("theme", "ground", "ink"), [(DARK, 0x18, 0xFF), (LIGHT, 0xFF, 0x0D)])
def test_plain_text_is_undisturbed_and_has_its_colours(theme, ground, ink):
    patch = inspected(*drawn("line 305", theme))
    assert (patch.disturbance, patch.chips, patch.ground) == (None, (), (ground,) * 3)
    assert patch.ink == pytest.approx((ink,) * 3, abs=25)


@pytest.mark.parametrize("number", ["300", "-300", "30000", "-1000"])
def test_each_character_of_a_number_has_its_blot(number):
    picture, band, line = drawn(number)
    blots = inspected(picture, band, line).blots
    assert len(blots) == len(number)
    assert all(blot.clipped(band) == blot for blot in blots)


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
@pytest.mark.parametrize("cover", ["pointer", "tooltip", "fade"])
def test_a_cover_is_a_disturbance(theme, cover):
    picture, band, line = drawn("line 305", theme)
    COVERS[cover](picture, band, EM)
    assert inspected(picture, band, line).disturbance


def test_a_cover_further_along_the_line_is_not():
    picture, band, line = drawn("line 305")
    COVERS["pointer"](picture, line._replace(right=line.left + 2 * EM), EM)
    assert inspected(picture, band, line).disturbance is None


def test_a_hole_has_no_ink():
    picture, band, line = drawn("line 305")
    COVERS["painted out"](picture, band, EM)
    patch = inspected(picture, band, line)
    assert (patch.ink, patch.blots) == (None, ())


def test_a_chip_or_an_underline_is_part_of_the_text():
    patch = inspected(*drawn("line 305", chip=DARK["bubble"]))
    assert (patch.disturbance, len(patch.chips)) == (None, 1)
    picture, band, line = drawn("line 305")
    ImageDraw.Draw(picture).line((line.left, BASELINE + 3, line.right, BASELINE + 3), "white", 2)
    assert inspected(picture, band, line).disturbance is None


def test_an_outline_is_another_surface_though_it_has_no_fill():
    picture, band, line = drawn("Open link")
    ImageDraw.Draw(picture).rounded_rectangle(band.grown(6, 4), 5, None, "grey")
    assert inspected(picture, band, line).disturbance == "surface"


def test_a_surface_of_the_same_brightness_and_another_hue_is_foreign():
    picture, band, line = drawn("Copy")
    draw = ImageDraw.Draw(picture)
    draw.rectangle(band.grown(4, 22), "#101440")
    draw.text((band.left, BASELINE), "Copy", "white", FONT, "ls")
    assert inspected(picture, band, line).disturbance == "surface"
