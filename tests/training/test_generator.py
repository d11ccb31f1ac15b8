"""The generator of training lines is seeded, and its labels fit its pixels. Nothing is trained here."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

from forensics.recognition.engines.loading import screen_reader
from forensics.screens.lines import outputs
from forensics.screens.lines.decoding import glyphs_of
from forensics.screens.lines.strips import FRAME_PX, ROWS, STEP_PX
from training.alphabet import ALPHABET
from training.drawing import draw
from training.fonts import Fonts, Icon
from training.samples import samples_of

# Debian's alone, so that no npm package is needed.
FONTS = Fonts("", {"Inter": 1, "Roboto": 1}, {"DejaVu Sans Mono": 1}, [Icon("DejaVu Sans", "⚙")])
# Training takes its seeds from 0 to 2,999.
SEEDS = [10_000, 10_005, 10_010]


@pytest.fixture(scope="module")
def drawings(browser):
    """The first seed is drawn again at the end. Playwright allows one instance a thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(lambda: [drawing for _, drawing in draw([*SEEDS, SEEDS[0]], FONTS)]).result()


@pytest.fixture(scope="module")
def samples(drawings):
    return [sample for drawing in drawings[:-1] for sample in samples_of(drawing, Random(1))]


def test_a_seed_gives_the_same_page_and_samples(drawings):
    first, again = (
        [(each.text, each.pixels.tobytes()) for each in samples_of(page, Random(2))] for page in drawings[::3]
    )
    assert first == again
    assert drawings[0].png != drawings[1].png


def test_each_sample_has_a_place_for_each_character_and_a_target_for_each_frame(samples):
    assert len(samples) > 30
    for sample in samples:
        assert set(sample.text) <= set(ALPHABET[1:])
        assert len(sample.spans) == len(sample.text)
        assert sample.pixels.shape == (ROWS, FRAME_PX * len(sample.frames), 3)


def test_some_frames_are_hidden_and_most_are_clear(samples):
    states = np.concatenate([sample.frames[:, outputs.CLEAR] for sample in samples])
    assert (states == outputs.CLEAR).mean() > 0.6
    assert (states == outputs.COVERED).any()


def test_the_shipped_reader_has_this_alphabet_and_reads_unseen_samples(samples):
    from rapidfuzz.distance import Levenshtein

    reader = screen_reader()
    assert "".join(reader.alphabet) == ALPHABET[1:]
    errors = 0
    for sample in samples:
        glyphs = glyphs_of(reader.odds(sample.pixels)[0], reader.alphabet, STEP_PX)
        errors += Levenshtein.distance("".join(glyph.text for glyph in glyphs), sample.text)
    assert errors < 0.08 * sum(len(sample.text) for sample in samples)
