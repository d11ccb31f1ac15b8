"""Changes that leave the words alone, and screenshots against later screenshots."""

import pytest

from tests import logs
from tests.compare.conftest import changes, log, screen
from tests.drawing import LIGHT

LINES = ["The first view stopped at L305 of 1864 lines.", "The saved file was not cut, and it ends well."]
ANSWER = " ".join(LINES)
ACTIVITY = ["I will open the page with the web tool first.", "", ("row", "Searched the web")]


def timer(seconds):
    return ("row", f"Worked for {seconds}s")


@pytest.mark.parametrize(("shown", "expected"), [(47, []), (38, [True]), (20, [False]), (55, [False])])
def test_a_timer_is_held_against_the_logged_timings(compared, shown, expected):
    thinking = logs.item("reasoning", 39, summary=[])
    comparison = compared(screen(timer(shown), *LINES), log(ANSWER, thinking, second=47, duration_ms=47_600))
    assert [change.expected for change in comparison.changes] == expected
    assert comparison.verdict == ("display_only" if expected else "unchanged")


def test_a_web_row_needs_a_web_call(compared):
    picture = screen(("row", "Searched the web"), *LINES)
    search = logs.item("web_search_call", action={"type": "open_page", "url": logs.URL})
    assert changes(compared(picture, log(ANSWER, search))) == []
    assert changes(compared(picture, log(ANSWER, *logs.shell("ok")))) == [
        ("unlogged_activity", "Searched the web", "")
    ]
    assert changes(compared(picture, ANSWER)) == []


@pytest.mark.parametrize(
    ("later", "kinds"),
    [
        ([*ACTIVITY, timer(38), *LINES], []),
        ([timer(38), *LINES], ["panel_collapsed"]),
        ([*ACTIVITY, *LINES], ["timer_removed"]),
        ([*ACTIVITY, timer(47), *LINES], ["timer_drift"]),
        ([*ACTIVITY, timer(38), LINES[0].replace("305", "385"), LINES[1]], ["changed"]),
        ([*ACTIVITY, timer(38), LINES[0]], ["unclear"]),
        ([*ACTIVITY, timer(38), LINES[1]], ["unclear"]),
    ],
    ids=["same", "folded", "no timer", "other timer", "digit", "end gone", "start gone"],
)
def test_a_later_screenshot_in_another_theme_and_size(compared, later, kinds):
    comparison = compared(screen(*ACTIVITY, timer(38), *LINES), screen(*later, theme=LIGHT, size=18))
    assert [change.kind for change in comparison.changes] == kinds


def test_a_later_screenshot_that_shows_more_is_no_change(compared):
    assert changes(compared(screen(timer(38), *LINES), screen(*ACTIVITY, timer(38), *LINES))) == []
