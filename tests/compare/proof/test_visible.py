"""A place that does not look like undisturbed text gives no edit, and hides none beside it."""

import pytest
from PIL import ImageDraw, ImageFont

from benchmarks.invented.covers import tooltip
from tests.compare.conftest import changes, edits, failed, log
from tests.compare.report import EM, LAST, archive, box_of, covered, shot
from tests.drawing import LIGHT, chat_picture

COVERS = [
    ("pointer", "not"),
    ("tooltip", "stopped"),
    ("tooltip", "workspace."),
    ("painted out", "not"),
    ("painted out", "305"),
    ("painted out", "That viewer appears to limit every response."),
]


def assert_is_only_hidden(comparison):
    """What is plainly hidden is not compared, and what may be hidden is unclear. Neither counts as seen."""
    assert edits(comparison) == []
    assert comparison.changes or comparison.coverage < 1
    assert {change.failed for change in comparison.changes} <= {"visible"}


@pytest.mark.parametrize(("cover", "words"), COVERS)
def test_a_cover_is_no_edit(compared, cover, words):
    assert_is_only_hidden(compared(covered(cover, words), archive()))


@pytest.mark.parametrize(
    ("cover", "at", "old", "new"),
    [("fade", "saved", "file was", "page was"), ("pointer", "L305", "L305", "L385")],
)
def test_a_half_hidden_word_may_confirm_the_archive_but_settles_no_edit(compared, cover, at, old, new):
    picture = covered(cover, at)
    assert edits(compared(picture, archive())) == []
    assert_is_only_hidden(compared(picture, archive(old, new)))


def test_a_cover_in_a_light_theme(compared):
    assert_is_only_hidden(compared(covered("tooltip", "stopped", theme=LIGHT), archive()))


@pytest.mark.parametrize(("cover", "words"), COVERS)
def test_an_edit_on_another_line_is_still_proved(compared, cover, words):
    comparison = compared(covered(cover, words), archive("68,317", "68,917"))
    assert edits(comparison) == [("changed", "68,317", "68,917")]


@pytest.mark.parametrize("cover", ["painted out", "pointer"])
def test_an_edit_further_along_the_line_is_proved(compared, cover):
    assert edits(compared(covered(cover, "not"), archive("4.5", "7.5"))) == [("changed", "4.5", "7.5")]


def test_a_difference_right_beside_a_cover_shares_its_doubt(compared):
    comparison = compared(covered("painted out", "limit"), archive("not cut", "not kept"))
    assert failed(comparison) == [("visible", "", "limit"), ("visible", "cut,", "kept,")]


def test_a_hole_is_never_an_edit_though_the_same_words_without_one_are(compared):
    assert failed(compared(covered("painted out", "not"), archive())) == [("visible", "", "not")]
    assert changes(compared(shot(), archive("I can write", "I can not write"))) == [("added", "", "not")]


def test_a_tooltip_over_blank_space_is_no_edit(compared):
    picture, end = shot(icons=True), box_of("workspace.")
    tooltip(picture, end._replace(left=end.right, right=end.right + EM), EM)
    assert edits(compared(picture, archive())) == []


def test_words_under_a_drawn_mark_are_not_compared(compared):
    picture, box = shot(), box_of("L305")
    ImageDraw.Draw(picture).line((box.left + 20, box.top - 40, box.right - 20, box.bottom + 6), "red", 6)
    comparison = compared(picture, archive("L305", "L385"))
    assert changes(comparison) == []
    assert ("L385", "covered") in [(stretch.text, stretch.reason) for stretch in comparison.not_compared]
    assert comparison.summary.endswith("Hidden on screen, and so not compared: L385.")


@pytest.mark.parametrize(
    "box",
    [(0, 208, 880, 520), (0, 300, 880, 520), (0, 0, 880, 395), (120, 0, 880, 520), (0, 0, 500, 520)],
    ids=["top", "through the list", "bottom", "left", "right"],
)
def test_a_crop_through_the_text_is_never_an_edit(compared, box):
    comparison = compared(shot().crop(box), archive())
    assert changes(comparison) == []
    assert comparison.coverage < 1


def test_a_letter_that_the_edge_makes_into_another_is_no_edit(compared):
    lines = ["Now the second view of the page is open as well.", "", "    " + LAST]
    picture = chat_picture(lines)
    for cut in range(4, 13):
        assert (
            edits(
                compared(picture.crop((EM + cut, 0, *picture.size)), log("\n\n".join(map(str.strip, lines))))
            )
            == []
        )


@pytest.mark.parametrize(
    "new", ["\n3. I never saw the end of it.\n3.", "\n\nI never saw the end of it.\n\n3."]
)
def test_an_edge_does_not_explain_a_whole_line_that_has_no_room(compared, new):
    comparison = compared(shot().crop((EM + 30, 0, 880, 520)), archive("\n3.", new))
    assert [change for change in comparison.changes if "never saw" in change.after]


def test_an_edge_does_not_explain_a_word_that_is_missing_further_in(compared):
    picture = shot().crop((EM + 8, 0, 880, 520))
    comparison = compared(picture, archive("That viewer", "That old viewer"))
    assert [change.kind for change in comparison.changes if "old" in change.after] == ["unclear"]


def test_a_crop_through_the_space_before_a_last_word_is_no_edit(compared):
    shown = "I fetched the page twice with the web tool, and the first of those views"
    picture = chat_picture([f"{shown} never", "reached the footer of the page.", "", LAST])
    picture = picture.crop((0, 0, EM + ImageFont.load_default(EM).getlength(f"{shown} "), picture.height))
    assert_is_only_hidden(compared(picture, log(f"{shown} never reached the footer of the page.\n\n{LAST}")))
