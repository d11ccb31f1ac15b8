"""What Undo finds in the decisions file."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from forensics.model.review import Decision, Evidence, Question
from forensics.review.history import History

FILES = (Evidence("shot.png", "a" * 64),)
QUESTIONS = [Question(name, "edit", "Is it?", FILES, other_ids=(f"old {name}",)) for name in "ab"]


def line(second, name, answer, **more):
    time = datetime(2026, 7, 1, tzinfo=UTC) + timedelta(seconds=second)
    return Decision(name, "edit", "Is it?", answer, f"note {second}", time, FILES, **more)


def history(lines):
    return History(lines, QUESTIONS, ["a" * 64])


def standing(lines):
    return {
        each.id: (each.answer, each.note)
        for each in {e.id: e for e in lines}.values()
        if each.answer != "open"
    }


@given(st.lists(st.sampled_from(["undo", "undo", "a same", "a edit", "b same", "b unsure"])))
def test_each_undo_restores_what_stood_before_the_last_answer(keys):
    lines, earlier = [], []
    for second, key in enumerate(keys):
        steps = history(lines).last_steps()
        assert len(steps) == bool(earlier)
        if key != "undo":
            earlier.append(standing(lines))
            lines.append(line(second, *key.split(), action="change" if key[0] in earlier[-1] else "answer"))
        elif steps:
            lines.append(replace(history(lines).reversal(steps[0]), time=line(second, "", "").time))
            assert standing(lines) == earlier.pop()


def test_a_line_without_an_action_replaces_the_one_before_even_under_another_id():
    found = history([line(1, "old a", "same"), line(2, "a", "edit")])
    reversal = found.reversal(*found.last_steps())
    assert (reversal.id, reversal.answer, reversal.note) == ("a", "same", "note 1")


def test_an_answer_that_had_been_overruled_does_not_come_back():
    found = history([line(1, "a", "same"), line(2, "a", "edit", action="answer")])
    assert found.reversal(*found.last_steps()).answer == "open"
