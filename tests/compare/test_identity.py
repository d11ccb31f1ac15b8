"""Another run is refused, and a reworded answer is not taken for one."""

import pytest

from tests import logs
from tests.compare.conftest import changes, log
from tests.compare.report import ANSWER, archive, shot

REWORDED = "Everything arrived in one piece, with nothing missing anywhere. A copy is stored for later use."


@pytest.mark.parametrize("earlier", [shot(icons=True), archive()], ids=["screenshot", "log"])
def test_a_reworded_answer_under_the_same_prompt_and_commentary_is_an_edit(compared, earlier):
    comparison = compared(earlier, archive(ANSWER, REWORDED))
    assert (comparison.verdict, len(comparison.changes)) == ("edited", 1)
    assert "stopped at L305" in comparison.changes[0].before
    assert comparison.changes[0].after == REWORDED
    assert not any("different runs" in reason for reason in comparison.reasons)


def test_another_conversation_is_refused(compared):
    other = log("Bread wants flour, water, salt and a night in the cold.", prompt="Bake")
    comparison = compared(shot(), other)
    assert (comparison.verdict, changes(comparison)) == ("inconclusive", [])


def test_another_run_of_the_same_test_is_not_accused(compared):
    answer = ANSWER.replace("68,317", "71,002").replace("L305", "L412").replace("1864", "2210")
    comparison = compared(shot(), archive(ANSWER, answer))
    assert comparison.verdict == "inconclusive"
    assert "different runs" in comparison.reasons[0]


def test_one_turn_of_many_alike_is_found(compared):
    turns = [log(ANSWER.replace("68,317", f"{n},104").replace("1864", str(n * 71))) for n in range(20, 220)]
    turns[120] = archive("Yes", "No")
    comparison = compared(shot(), [record for turn in turns for record in turn])
    assert changes(comparison) == [("changed", "Yes.", "No.")]


def test_a_turn_that_was_rolled_back_after_the_screenshot(compared):
    records = [*archive(), logs.event("thread_rolled_back", num_turns=1), *archive("L305", "L385")]
    assert changes(compared(shot(), records)) == []
