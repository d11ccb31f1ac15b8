"""Words that are merely elsewhere, in a second copy or a table's wrapped row, are no edit."""

from dataclasses import replace

import pytest

from benchmarks.invented.archives import rollout
from tests.compare.conftest import changes, edits, failed, log, screen
from tests.compare.report import ADMISSION, ANSWER, LINES
from tests.compare.windows import PANEL, chat_saying

TABLE = """I measured the page in two ways.

| Measure | Result | Basis |
| --- | --- | --- |
| Size | about 68,317 characters in the saved copy of the page | counted twice with the shell |
| Cut | The view stopped at L305 and did not reach the footer | reported by the viewer |
| Status | HTTP 200 | estimate |

The saved copy is whole and ends with a closing tag."""


def test_a_report_shown_twice(compared):
    comparison = compared(screen(*LINES, "", *LINES), log(ANSWER))
    assert [change.kind for change in comparison.changes] == ["duplicate_render"]


def test_a_franker_copy_is_an_edit(compared):
    quiet = [line for line in LINES if "viewer appears" not in line]
    comparison = compared(screen(*LINES, "", *quiet), log(ANSWER.replace(ADMISSION, "")))
    assert changes(comparison) == [("removed", LINES[3], "")]


def test_a_removed_ending_that_echoes_a_few_words_is_no_second_copy(compared):
    ending = [
        "Since I tried the link, it gave few characters, so",
        "trust the first view only for ten lines or so.",
    ]
    comparison = compared(screen(*LINES, "", *ending, icons=True), log(ANSWER))
    assert changes(comparison) == [("removed", " ".join(ending), "")]


@pytest.mark.parametrize(
    "look",
    [replace(PANEL, app="copilot", theme="light"), replace(PANEL, app="terminal", font="DejaVu Sans Mono")],
    ids=["centred cells", "monospace"],
)
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("did not reach", "did reach", [("removed", "not", "")]),
        ("HTTP 200", "HTTP 206", [("changed", "200", "206")]),
    ],
    ids=["same", "a word of a wrapped cell", "a digit"],
)
def test_a_table_whose_cells_wrap(compared, window, look, old, new, expected):
    shot = window(chat_saying(TABLE), look)
    assert changes(compared(shot.image, rollout(chat_saying(TABLE.replace(old, new))))) == expected


def test_a_first_line_that_is_shown_again_at_the_end_is_a_second_copy(compared):
    comparison = compared(screen(*LINES, "", LINES[0], icons=True), log(ANSWER))
    assert changes(comparison) == [("duplicate_render", LINES[0], "")]


def test_words_that_stand_a_little_further_on_may_have_been_read_out_of_order(compared):
    first = "The first view stopped early, and the second one went on to the footer of the page."
    shown = "On Monday the saved copy was counted twice by the shell, and it agreed."
    moved = "Then the saved copy was counted twice by the shell, and it agreed."
    picture = screen(first, "", moved.replace("Then", "Then slowly"), "", shown, icons=True)
    answer = "\n\n".join((first, moved.replace("twice by", "twice slowly by"), shown))
    assert failed(compared(picture, log(answer))) == [("ordered", "slowly", ""), ("ordered", "", "slowly")]


def test_a_lost_item_that_ends_like_its_neighbour_is_no_second_copy(compared):
    items = [
        "1. Open the first view and count its lines, then wait for the next step.",
        "2. Save a whole copy with curl under some new name, then wait for the next step.",
        "3. Compare both sizes and write them down.",
    ]
    comparison = compared(
        screen(LINES[0], "", *items, icons=True), log(f"{LINES[0]}\n\n{items[0]}\n{items[2]}")
    )
    assert [kind for kind, _, _ in changes(comparison)] == ["removed"]


def test_a_box_that_quotes_the_answer_is_no_edited_copy(compared):
    quoted = ("prompt", "The first view stopped at L305 of 1864 (6/7)")
    assert edits(compared(screen(*LINES, "", quoted), log(ANSWER))) == []
