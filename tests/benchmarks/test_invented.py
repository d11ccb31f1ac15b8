"""The benchmarks' figures mean something only if the renderer's account of its own pictures is true."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from benchmarks.invented import edits
from benchmarks.invented.camera import photograph
from benchmarks.invented.chat import letters
from benchmarks.invented.covers import COVERS
from benchmarks.invented.looks import Look
from benchmarks.invented.wording import invent_chat, with_marks
from benchmarks.ocr_speed import errors_in
from forensics.model.source import Box

CHAT = invent_chat(Random(3))
CHAT = replace(CHAT, turns=CHAT.turns[:1])


@pytest.fixture(scope="module")
def shots(browser):
    return photograph(browser, CHAT, Look(scale=1.25, height=420, column=420, frame="panel"), overlap=0.4)


def test_scrolling_shows_every_letter_of_the_answer_at_its_offset(shots):
    answer = letters(CHAT.turns[0].answer)
    assert len(shots) > 1
    assert edits.visible_letters(shots, "0") == set(range(len(answer)))
    for word in (word for shot in shots for word in shot.words if word.part == "0"):
        assert answer.startswith(word.text, word.offset)


def test_a_whole_word_has_ink_in_its_box(shots):
    for shot in shots:
        grey = shot.image.convert("L")
        assert all(np.ptp(np.asarray(grey.crop(word.box))) > 30 for word in shot.words if word.whole)


def test_a_sliced_line_is_not_whole(shots):
    line = next(line for line in shots[0].lines if line.role == "prose")
    cut = shots[0].cropped(Box(0, 0, shots[0].image.width, round(line.box.middle_y)))
    assert line.whole
    assert (cut.lines[-1].text, cut.lines[-1].whole) == (line.text, False)


@pytest.mark.parametrize("cover", COVERS)
def test_a_cover_harms_no_word_that_is_still_called_whole(shots, cover):
    shot = shots[-1]
    at = next(word for word in shot.words if word.part and word.whole and len(word.text) > 4)
    covered = shot.covered(cover, at.box)
    harmed = {
        word.box
        for word in shot.words
        if covered.image.crop(word.box).tobytes() != shot.image.crop(word.box).tobytes()
    }
    whole = {word.box for word in covered.words if word.whole}
    assert at.box in harmed
    assert whole
    assert not harmed & whole


@pytest.mark.parametrize("kind", edits.MARK_KINDS)
def test_an_edit_of_a_mark_changes_the_marked_list_alone(kind):
    answer = CHAT.turns[0].answer
    marked = [with_marks(answer, Random(seed)) for seed in range(5)]
    splices = [(text, *splice) for text in marked for splice in edits.MARK_KINDS[kind](text, Random(0))]
    assert splices
    assert all(start > len(answer) and text[start:end] != new for text, start, end, new in splices)


@pytest.mark.parametrize("kind", ["digit", "yes or no", "end added"])
def test_edits_are_planted_only_in_view(shots, kind):
    edit = edits.plant(kind, CHAT, shots, Random(0))
    assert edit.before != edit.after
    assert letters(edit.after) in letters(edit.chat.turns[0].answer)
    prompt_only = shots[0].cropped(Box(0, 0, shots[0].image.width, 120))
    assert edits.plant(kind, CHAT, [prompt_only], Random(0)) is None


def test_restyling_keeps_the_drawn_words():
    straight = str.maketrans("’“”", '\'""')
    for seed in range(60):
        answer = invent_chat(Random(seed)).turns[0].answer
        assert letters(edits.restyled(answer, Random(seed))).translate(straight) == letters(answer).translate(
            straight
        )


@pytest.mark.parametrize(
    ("text", "errors"), [("atL305of", 0), ("atL385of", 1), ("atL35of", 1), ("L3x05", 1), ("", 4)]
)
def test_character_errors_are_counted_within_a_longer_text(text, errors):
    assert errors_in("L305", text) == errors
