"""A digit that OCR doubted makes no test, address, model or timer."""

from dataclasses import replace

import pytest

from forensics.model.screen import Line, Screen, Word
from forensics.model.source import Box
from forensics.study.draft_note import run_in_words
from forensics.study.examining import _labels
from tests.review.test_numbers import pictured, read

BOX = Box(0, 0, 40, 20)


@pytest.mark.parametrize(
    ("prompt", "test_id", "url"),
    [
        ("Fetch https://a.org/2026/07 now\nTest ID: QA-3", "QA-3", "https://a.org/2026/07"),
        ("Fetch https://a.org/2026/07 now\nTest ID: QA-?3", None, "https://a.org/2026/07"),
        ("Fetch https://a.org/202?6/07 now\nTest ID: QA-3", "QA-3", None),
    ],
)
def test_a_test_id_and_an_address(prompt, test_id, url):
    asked, run = read(pictured(("prompt", prompt)))
    assert (run.identity.test_id, run.identity.url, len(asked)) == (test_id, url, prompt.count("?"))


def test_a_person_can_settle_the_digit():
    assert read(pictured(("prompt", "Test ID: QA-?3")), "8")[1].identity.test_id == "QA-8"


@pytest.mark.parametrize(("timer", "seconds"), [("Worked for 1m 18s", 78), ("Worked for 1m ?18s", None)])
def test_the_chats_timer(timer, seconds):
    shown = pictured(("prompt", "Test ID: QA-3"), ("timer", timer))
    run = read(replace(shown, events=(shown.events[0], replace(shown.events[1], seconds=78.0))))[1]
    assert run.facts.chat_timer_seconds == seconds
    words = run_in_words(replace(run, facts=replace(run.facts, duration_seconds=83.44)))
    assert words == "Took " + "1m 18s by the chat's timer, and " * bool(seconds) + "1m 23.4s by the log."


@pytest.mark.parametrize(("scores", "labels"), [((1, 0.5, 1), ["5.4"]), ((1, 1, 0.5), [])])
def test_a_model_label(scores, labels):
    line = Line("5.4", BOX, 0.95, "chrome", words=(Word("5.4", BOX, scores),))
    assert _labels([Screen("a.png", "a", 99, 99, model_label="5.4", lines=(line,))]) == labels
