"""Characters that differ by size or by a serif are settled by the pixels, whatever the engine read."""

import numpy as np
import pytest
from forensics.screens.lines.lookalikes import settle_lookalikes

from forensics.model.screen import Word
from forensics.screens.geometry.ink import inked_part
from forensics.screens.geometry.page import written_ink
from forensics.screens.lines.words import Piece
from tests.screens.scenes import CELL, SIZE, canvas, roles, typed, write


def settled(drawn, misread):
    picture, draw = canvas(100)
    typed(draw, 20, 30, drawn)
    ink = written_ink(np.asarray(picture))[0]
    line, words, left = inked_part(ink.mask, ink.bounds), [], 20
    for text in misread.split():
        box = inked_part(ink.mask, line._replace(left=left, right=left + CELL * len(text)))
        words.append(Word(text, box, (0.98,) * len(text), line))
        left += CELL * (len(text) + 1)
    return settle_lookalikes(ink, [Piece(line, tuple(words), (), True)], SIZE)[0].text


@pytest.mark.parametrize(
    ("drawn", "misread"),
    [
        ("date toISOString then", "date toIsostring then"),
        ("the runner uses ctrl+o", "the runner uSeS ctrl+0"),
        ("solid 112 d2l L301", "solid 112 d21 L301"),
        ("solid 112 base a1b", "solid 112 base a1b"),
    ],
)
def test_the_pixels_decide(drawn, misread):
    assert settled(drawn, misread) == drawn


def test_no_digit_changes_without_examples_of_both_shapes():
    assert settled("solid base d2l", "solid base d21") == "solid base d21"


@pytest.mark.parametrize(
    "line", ["Call toISOString on the date and keep the userID", "Then use callAPI with the toolURL there"]
)
def test_a_name_in_camel_case_keeps_its_capitals(line):
    picture, draw = canvas(100)
    write(draw, 30, 30, line)
    assert roles(picture) == [("prose", line)]
