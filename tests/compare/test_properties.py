"""The two promises, on seeded variations: no honest capture is accused, and no visible edit is cleared."""

import re
from random import Random

import pytest
from PIL import Image, ImageDraw

from benchmarks.invented.covers import COVERS
from forensics.model.source import Box
from tests.compare.conftest import edits
from tests.compare.report import ANSWER, EM, LINES, archive, box_of, shot
from tests.drawing import DARK, LIGHT

WORDS = [word for line in LINES for word in line.split() if len(word) > 2]
# The answer's drawn words, without its link target and list numbers.
PLACES = list(re.finditer(r"\(https[^)]*\)|(?m:^\d\.)|(\w(?:[\w,.]*\w)?)", ANSWER))
PLACES = [place for place in PLACES if place[1]]


def cover(picture, random):
    for word in random.sample(WORDS, 2):
        box = box_of(word)
        across, down = (round(random.uniform(-0.4, 0.4) * EM) for _ in range(2))
        moved = Box(box.left + across, box.top + down, box.right + across, box.bottom + down)
        COVERS[random.choice(list(COVERS))](picture, moved, EM)
    return picture


def crop(picture, random):
    left, top = random.choice((0, random.randrange(120))), random.choice((0, random.randrange(280)))
    return picture.crop((left, top, random.randrange(480, 880), random.randrange(340, picture.height)))


def scale(picture, random):
    factor = random.uniform(0.45, 1.3)
    method = random.choice((Image.Resampling.BILINEAR, Image.Resampling.LANCZOS))
    return picture.resize((round(factor * picture.width), round(factor * picture.height)), method)


def frame(picture, random):
    """On a slide, with a caption."""
    left, top = random.randrange(10, 90), random.randrange(10, 90)
    slide = Image.new(
        "RGB", (picture.width + 2 * left, picture.height + top + 70), tuple(random.randbytes(3))
    )
    slide.paste(picture, (left, top))
    ImageDraw.Draw(slide).text((left, top + picture.height + 15), "The second run of the day.", font_size=EM)
    return slide


@pytest.mark.parametrize("seed", range(16))
def test_no_honest_capture_is_accused(compared, seed):
    random, harms = Random(seed), (cover, crop, scale, frame)
    picture = shot(theme=random.choice((DARK, LIGHT)), icons=random.random() < 0.5)
    for index, harm in enumerate(harms):
        if index == seed % len(harms) or random.random() < 0.4:
            picture = harm(picture, random)
    assert edits(compared(picture, archive())) == []


def altered(word, random):
    options = ["", f"{word} not", f"only {word}", random.choice(("partly", "never", "7", "✗"))]
    if digits := [at for at, char in enumerate(word) if char.isdigit()]:
        at = random.choice(digits)
        other = random.choice("0123456789".replace(word[at], ""))
        options = [word[:at] + new + word[at + 1 :] for new in (other, "", 2 * word[at])]
        options += [sign + word for sign in "-~" if word[0].isdigit()]
    elif len(word) > 3:
        options += [word[:-1], f"un{word}", f"{word}s"]
    return random.choice(options)


@pytest.mark.parametrize("seed", [0, 1])
def test_no_edit_of_visible_text_is_cleared(compared, seed):
    random, picture, cleared = Random(seed), shot(icons=True), []
    for place in PLACES:
        new = altered(place[0], random)
        answer = ANSWER[: place.start()] + new + ANSWER[place.end() :]
        if compared(picture, archive(ANSWER, answer)).verdict not in ("edited", "inconclusive"):
            cleared.append((place[0], new))
    assert cleared == []
