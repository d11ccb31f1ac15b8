"""Doubtful numbers stay out of a row until a person has read them."""

import csv
from dataclasses import replace
from datetime import UTC, datetime

import pytest

import forensics
from forensics.findings import find, load_rules
from forensics.model.conversation import Conversation, Event, Span
from forensics.model.review import Decision
from forensics.model.source import Box, Source
from forensics.review.decisions import Decisions
from forensics.review.numbers import proofread
from forensics.review.questions import Questions
from tests import logs


def pictured(kind, text):
    """A `?` stands before each character that OCR doubted."""
    plain, doubtful, spans = "", set(), []
    for char in text:
        if char == "?":
            doubtful.add(len(plain))
            continue
        if not plain or plain[-1].isspace():
            spans.append(
                Span(len(plain), Source("a.png", box=Box(50 * len(spans), 0, 50 * len(spans) + 40, 20)))
            )
        plain += char
    event = Event(kind, plain, spans[0].source, spans=tuple(spans), doubtful=frozenset(doubtful))
    return Conversation(
        "a.png", "screenshots", (event, replace(event, kind="prompt", text="Go on")), markdown=False
    )


def read(shown, answers, logged=None):
    """What was asked, and the findings once each question has its answer."""

    def attempt(*decisions):
        questions = Questions(Decisions(latest=decisions), {"a.png": "a" * 64})
        found = proofread(shown, lambda conversation: find(conversation, load_rules(None)), logged, questions)
        return list(questions.asked.values()), {finding.kind: finding for finding in found[1]}

    asked, _ = attempt()
    now = datetime.now(UTC)
    pairs = zip(asked, answers, strict=True)
    _, found = attempt(*(Decision(q.id, q.topic, q.asked, answer, None, now, q.files) for q, answer in pairs))
    return [question.reading for question in asked], found


def test_a_longer_correction_leaves_later_numbers_their_place_and_their_doubt():
    shown = pictured("prose", "The web view stopped at L?35 of 1?864 lines.")
    asked, found = read(shown, ["1305", "unsure"])
    assert (asked, found["cutpoint"].value, found["total_lines"].details["doubtful"]) == (
        ["35", "1864"],
        1305,
        True,
    )
    _, found = read(shown, ["305", "same"])
    assert not any(finding.details.get("doubtful") for finding in found.values())
    assert found["total_lines"].source.box.right >= shown.events[0].spans[-2].source.box.right


def test_only_numbers_that_would_reach_a_row_are_asked():
    assert read(pictured("prose", "In 2?026 it took 1?4 tries."), [])[0] == []
    assert read(pictured("prose", "I got 24,?600 characters."), ["same"])[0] == ["24,600"]
    shown = pictured("prose", "The web view stopped at L?305 and gave 24,?600 characters.")
    assert read(shown, [], logged=find(shown, load_rules(None)))[0] == []


def test_the_last_line_of_a_card_counts_once_a_person_confirms_it():
    shown = pictured("tool_output", logs.view(range(3), 90).replace("\ue200cite\ue202turn0view0\ue201", ""))
    assert read(shown, ["unsure"])[1]["cutpoint"].details["doubtful"]
    asked, found = read(shown, ["same"])
    assert (asked, found["cutpoint"].value, found["cutpoint"].details.get("doubtful")) == (["2"], 2, None)


@pytest.mark.parametrize(("answer", "cell"), [("unsure", ""), ("same", "653"), ("683", "683")])
def test_the_answer_reaches_a_row_that_was_merged_before(study, answer, cell):
    shot = study / "pile/smudged.png"
    (question,) = forensics.results(shot, csv="rows.csv").review.open
    forensics.decide(shot, {question.id: answer})
    forensics.results(shot, csv="rows.csv")
    with (study.parent / "rows.csv").open(encoding="utf-8-sig") as stream:
        assert [row["cutpoint_line"] for row in csv.DictReader(stream)] == [cell]
