"""Several screenshots of one run."""

import pytest

from tests.compare.conftest import changes, failed, screen
from tests.compare.report import LINES, REMARK, archive, covered, shot
from tests.drawing import chat_picture


@pytest.mark.parametrize(
    ("cover", "words"),
    [("pointer", "L305"), ("tooltip", "stopped"), ("painted out", "not"), ("fade", "saved")],
)
def test_one_clear_view_settles_a_covered_one(compared, cover, words):
    comparison = compared([covered(cover, words), shot()], archive())
    assert (changes(comparison), comparison.verdict, comparison.coverage) == ([], "unchanged", 1.0)


def test_one_clear_view_proves_an_edit_that_another_has_covered(compared):
    comparison = compared([covered("pointer", "L305"), shot()], archive("L305", "L385"))
    assert changes(comparison) == [("changed", "L305", "L385")]


def test_two_views_that_are_covered_in_different_places_settle_each_other(compared):
    comparison = compared([covered("pointer", "L305"), covered("painted out", "not")], archive())
    assert (comparison.verdict, comparison.coverage) == ("unchanged", 1.0)


def test_overlapping_screenshots_give_an_edit_once(compared):
    shots = [screen(REMARK, "", *LINES[:5], blank=0), chat_picture(LINES[2:])]
    comparison = compared(shots, archive("L305", "L385"))
    assert (changes(comparison), comparison.coverage) == ([("changed", "L305", "L385")], 1.0)


def test_clear_views_that_contradict_each_other_are_not_cleared(compared):
    other = chat_picture([line.replace("L305", "L385") for line in LINES])
    assert failed(compared([shot(), other], archive("L305", "L385"))) == [("read", "L305", "L385")]
