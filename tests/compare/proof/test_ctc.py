import math
from itertools import groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.compare.proof.ctc import cost


def frames_of(text):
    """Sure of each character, with a blank between."""
    return [{shown: 1.0, "#": 0.0} for char in text for shown in (char, "")]


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ("Total lines", "T0ta1 1ines"),
        ("web. run,", "web.run"),
        ("“so” — 17", '"so" - 17'),
        ("22, 721", "22,721"),
    ],
)
def test_what_pixels_cannot_settle_is_free(shown, text):
    assert cost(frames_of(shown), text) < 0.1


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ("305", "385"),
        ("1000", "100"),
        ("100", "1000"),
        ("-17", "17"),
        ("17", "-17"),
        ("4.5", "45"),
        ("9%", "9"),
    ],
)
def test_a_digit_or_the_sign_of_a_number_is_dear(shown, text):
    assert cost(frames_of(shown), text, "-.%") > 10


@given(
    st.lists(st.tuples(*[st.floats(0.05, 1)] * 3), min_size=3, max_size=5), st.sampled_from(["a", "ab", "aa"])
)
def test_it_sums_over_every_path(weights, text):
    frames = [
        {char: weight / sum(row) for char, weight in zip(("", "a", "b"), row, strict=True)} for row in weights
    ]
    chance = sum(
        math.prod(frame[char] for frame, char in zip(frames, path, strict=True))
        for path in product(("", "a", "b"), repeat=len(frames))
        if "".join(char for char, _ in groupby(path)) == text
    )
    assert cost([{**frame, "#": 0.0} for frame in frames], text) == pytest.approx(-math.log(chance), abs=0.01)
