"""Agreeing words stand on both sides of an edit, or something else shows where the message ends."""

import pytest

from tests import logs
from tests.compare.conftest import PROMPT, changes, failed, log, screen
from tests.compare.report import ANSWER, LAST, LINES, REMARK, archive, shot
from tests.drawing import chat_picture

ENDING = "Both paths gave the same bytes."
NOTICE = "You have used most of your weekly allowance."


def test_words_added_at_the_end_are_an_edit_only_if_the_turn_had_finished(compared):
    later = archive(LAST, f"{LAST}\n\n{ENDING}")
    assert changes(compared(shot(icons=True), later)) == [("added", "", ENDING)]
    assert failed(compared(shot(), later)) == [("anchored", "", ENDING)]
    assert compared(shot(blank=0), later).verdict == "unchanged"


def test_a_list_that_goes_on_stands_in_for_a_finished_turn(compared):
    assert changes(compared(shot(), archive(f"\n3. {LAST}", ""))) == [("removed", LAST, "")]


def test_words_added_before_an_answer_that_follows_a_timer(compared):
    picture = chat_picture([("row", "Worked for 38s"), *LINES])
    comparison = compared(picture, archive("I fetched", "Nothing was lost at all. I fetched"))
    assert changes(comparison) == [("added", "", "Nothing was lost at all.")]


def test_a_lone_paragraph_between_messages_may_be_a_notice(compared):
    assert failed(compared(shot(), log(ANSWER, *logs.shell("ok")))) == [("anchored", REMARK, "")]


def test_so_may_a_last_paragraph_without_a_finished_turn(compared):
    assert failed(compared(screen(*LINES, "", NOTICE), log(ANSWER))) == [("anchored", NOTICE, "")]


@pytest.mark.parametrize("line", ["Truncated: Yes", "Failed to load 3 of 5 chunks"])
def test_the_last_line_of_a_finished_answer_is_never_a_label_of_the_app(compared, line):
    assert changes(compared(screen(*LINES, "", line, icons=True), log(ANSWER))) == [("removed", line, "")]


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ([], "Truncated: yes"),
        ([("prompt", PROMPT)], "Output was cut"),
        ([("row", "Worked for 38s")], "Truncated: yes"),
    ],
)
def test_a_short_result_above_the_answer_is_not_cleared_as_a_label(compared, above, line):
    comparison = compared(chat_picture([*above, line, "", *LINES]), log(ANSWER))
    assert failed(comparison) == [("anchored", line, "")]
    assert line not in [stretch.text for stretch in comparison.not_compared]


@pytest.mark.parametrize("label", ["Codex", "No files changed"])
def test_a_label_above_the_answer_is_no_change(compared, label):
    assert compared(screen(label, "", *LINES), log(ANSWER)).verdict == "unchanged"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("Yes.", []), ("No.", [("changed", "Yes.", "No.")]), (None, [("unclear", "Yes.", "")])],
)
def test_a_one_word_answer(compared, answer, expected):
    question = "Was the second view cut as well?"
    picture = screen(*LINES, "", ("prompt", question), "Yes.", icons=True)
    turn = log(answer, prompt=question) if answer else logs.prompt(question)
    assert changes(compared(picture, [*log(ANSWER), *turn])) == expected


def test_a_draft_in_an_input_box_without_a_border_is_no_edit(compared):
    draft = "Now fetch the same page with curl and compare the sizes."
    picture = screen(*LINES, "", "", draft, "", "", ("row", "GPT-5.5 Medium"), blank=0)
    assert changes(compared(picture, log(ANSWER))) == [("unclear", draft, "")]


def test_a_notice_before_the_icons_does_not_clear_words_that_were_added(compared):
    picture = screen(*LINES, "", ("row", NOTICE), icons=True)
    assert [change.after for change in compared(picture, log(f"{ANSWER}\n\n{ENDING}")).changes] == [ENDING]
