"""A figure from pixels reaches a row whole and sure, or else once a person has read it."""

import csv
import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import forensics
from forensics.findings import find, load_rules
from forensics.model.conversation import Conversation, Event, Span
from forensics.model.review import Decision
from forensics.model.source import Box, Source
from forensics.review.decisions import Decisions
from forensics.review.questions import Questions
from forensics.review.reviewer import StudyReviewer
from forensics.study.describe import describe
from forensics.study.proofreading import proofread
from forensics.study.run import Run
from tests import logs
from tests.drawing import chat_picture, save

# Every figure of a row, each in a place that gives it.
ROW = {
    "expected_chars": ("240", 240 * 1024),
    "output_chars": ("1294058", 1294058),
    "tokens_est": ("62198", 62198),
    "cutpoint_line": ("1305", 1305),
    "web_total_lines": ("21864", 21864),
    "tokens_removed": ("12970", 12970),
    "tokens_kept": ("22970", 10000),
}
CHAT = (
    ("prompt", "Test ID: QA-1\nExpected size: ~{expected_chars}KB"),
    (
        "tool_output",
        "Original token count: {tokens_kept}\nOutput:\nabc…{tokens_removed} tokens truncated…def",
    ),
    ("prose", "1. Total character count: {output_chars} characters in the body."),
    ("prose", "2. Estimated tokens: about {tokens_est}"),
    ("prose", "3. Truncated: Yes, the view stopped at line {cutpoint_line} of {web_total_lines} lines."),
)


def pictured(*blocks):
    """A `?` stands before each character that OCR doubted."""
    events = []
    for row, (kind, marked) in enumerate(blocks):
        text = marked.replace("?", "")
        doubtful = frozenset(each.start() - at for at, each in enumerate(re.finditer(r"\?", marked)))
        spans = tuple(
            Span(word.start(), Source("a.png", box=Box(50 * at, 30 * row, 50 * at + 40, 30 * row + 20)))
            for at, word in enumerate(re.finditer(r"\S+", text))
        )
        events.append(Event(kind, text, spans[0].source, spans=spans, doubtful=doubtful))
    return Conversation("a.png", "screenshots", tuple(events), markdown=False)


def chat(**spellings):
    figures = {name: digits for name, (digits, _) in ROW.items()} | spellings
    return pictured(*((kind, text.format(**figures)) for kind, text in CHAT))


def read(shown, *answers):
    """What was asked, and the run once the questions have these answers."""

    def attempt(*decisions):
        questions = Questions(Decisions(latest=decisions), {"a.png": "a" * 64})
        finding, run = partial(find, rules=load_rules()), Run(transcript=None, sha256="a")
        found = proofread(shown, finding, partial(describe, run), StudyReviewer(questions), needs_cards=True)
        return list(questions.asked.values()), found.run

    asked, _ = attempt()
    now, pairs = datetime.now(UTC), zip(asked, answers, strict=False)
    return asked, attempt(
        *(Decision(q.id, q.topic, q.asked, answer, None, now, q.files) for q, answer in pairs)
    )[1]


def cell(run, name):
    return next(getattr(part, name) for part in (run.identity, run.facts, run.report) if hasattr(part, name))


def grouped(digits, separator):
    return f"{int(digits):,}".replace(",", separator)


@pytest.mark.parametrize("separator", ["", ",", ".", " ", "\u2009", "\u202f", "'", "’", " ,", " , "])
def test_every_figure_of_a_row_is_whole_with_any_separator(separator):
    asked, run = read(chat(**{name: grouped(digits, separator) for name, (digits, _) in ROW.items()}))
    assert ({name: cell(run, name) for name in ROW}, asked) == ({name: v for name, (_, v) in ROW.items()}, [])


@pytest.mark.parametrize("name", ROW)
@settings(max_examples=20)
@given(data=st.data())
def test_however_a_figure_was_split_or_doubted_it_is_right_or_blank_and_asked(name, data):
    digits, value = ROW[name]
    text = grouped(digits, data.draw(st.sampled_from(["", ",", ".", " ", "'", ", ", ". ", ",\n"])))
    at = data.draw(st.sampled_from([at for at, char in enumerate(text) if not char.isspace()]))
    damage = data.draw(st.sampled_from(["", "?", " ", "\n"]))
    damage = damage if damage == "?" or not text[at - 1].isspace() else ""
    asked, run = read(shown := chat(**{name: text[:at] + damage * (damage == "?" or at > 0) + text[at:]}))
    if damage == "?" or cell(run, name) != value:
        (question,) = asked
        assert (cell(run, name), question.reading.replace(",", "").replace(".", "")) == (None, digits)
        assert cell(read(shown, digits)[1], name) == value


def test_the_question_boxes_the_whole_number():
    shown = chat(output_chars="9?4, 058")
    (question,), run = read(shown, "94.158")
    first, last = (span.source.box for span in shown.events[2].spans[4:6])
    assert (question.reading, question.source.box, run.report.output_chars) == (
        "94,058",
        first.union(last),
        94158,
    )


@pytest.mark.parametrize(
    ("words", "chars", "readings"),
    [
        ("62, 198", 62198, []),
        ("24.6k", 24600, []),
        ("24.?6k", None, ["24.6"]),
        ("8,000-1?2,000", None, ["12,000"]),
        ("?~?~ 158", None, ["158"]),
        ("94,O58", None, ["94,058"]),
        ("94,05", None, ["9405"]),
        ("058", None, ["058"]),
    ],
)
def test_counts(words, chars, readings):
    asked, run = read(chat(output_chars=words))
    assert (run.report.output_chars, [question.reading for question in asked]) == (chars, readings)


@pytest.mark.parametrize(
    ("words", "answer", "chars"),
    [
        ("9?3,929", "93 829", 93829),
        ("9?3,929", "93829", 93829),
        ("2?46k", "24.6", 24600),
        # Version 1 of the decisions file may hold these. They are asked again, not taken for 6 and 93.
        ("6?53", "6,83", None),
        ("9?3,929", "93.82", None),
    ],
)
def test_a_correction_counts_whole_or_not_at_all(words, answer, chars):
    assert read(chat(output_chars=words), answer)[1].report.output_chars == chars


def test_neighbouring_numbers_are_not_joined():
    asked, run = read(
        pictured(
            ("prose", "1. 358 characters\n2. 120 tokens\n3. Truncated: it stopped at L305, 120 lines in.")
        )
    )
    assert (run.report.output_chars, run.report.tokens_est, run.facts.cutpoint_line, asked) == (
        358,
        120,
        305,
        [],
    )


def test_a_doubtful_first_cutpoint_is_not_replaced_by_the_second():
    _, run = read(pictured(("prose", "The web view stopped at L?144. A longer view stopped at L390.")))
    assert (run.facts.cutpoint_line, run.facts.cutpoint_basis, run.facts.truncation_note) == (
        None,
        None,
        None,
    )


def test_a_longer_correction_leaves_later_numbers_their_place_and_their_doubt():
    asked, run = read(pictured(("prose", "The web view stopped at L?35 of 1?864 lines.")), "1305", "unsure")
    assert [question.reading for question in asked] == ["35", "1864"]
    assert (run.facts.cutpoint_line, run.facts.web_total_lines) == (1305, None)
    assert [(cut.details.get("reviewed"), cut.details.get("total")) for cut in run.cuts] == [(True, None)]


def test_only_numbers_that_would_reach_a_row_are_asked():
    assert read(pictured(("prose", "In 2?026 it took 1?4 tries, and stopped at L305.")))[0] == []


def test_the_last_line_of_a_card_counts_once_a_person_confirms_it():
    shown = pictured(("tool_output", logs.view(range(3), 90).replace("\ue200cite\ue202turn0view0\ue201", "")))
    shown = replace(shown, events=(*shown.events, *pictured(("prompt", "Go on")).events))
    assert [read(shown, answer)[1].facts.cutpoint_line for answer in ("unsure", "same")] == [None, 2]


@pytest.mark.parametrize("separator", [",", ".", " ", "'"])
def test_from_real_pixels(tmp_path, separator):
    lines = [f"1. Total character count: 94{separator}058", f"2. Estimated token count: 62{separator}198"]
    shot = save(chat_picture([("prompt", "Test ID: QA-1"), *lines, "3. Truncated: No"]), tmp_path / "a.png")
    result = forensics.audit(shot)
    report, asked = result.all_runs[0].report, [question.reading for question in result.review.open]
    for value, right in ((report.output_chars, 94058), (report.tokens_est, 62198)):
        assert value == right or (value is None and f"{right:,}" in asked)


@pytest.mark.parametrize(("answer", "cell"), [("unsure", ""), ("same", "653"), ("683", "683")])
def test_the_answer_reaches_a_row_that_was_merged_before(study, answer, cell):
    shot = study / "pile/doubtful.png"
    (question,) = forensics.results(shot, csv="rows.csv").review.open
    forensics.decide(shot, {question.id: answer})
    forensics.results(shot, csv="rows.csv")
    with (study.parent / "rows.csv").open(encoding="utf-8-sig") as stream:
        assert [row["cutpoint_line"] for row in csv.DictReader(stream)] == [cell]


def test_a_correction_replaces_what_the_merge_wrote_in_both_files(study):
    def cutpoints():
        forensics.results(shot, csv="rows.csv")
        files = (
            (study.parent / name).read_text(encoding="utf-8-sig") for name in ("rows.csv", "cutpoints.csv")
        )
        return [row["cutpoint_line"] for text in files for row in csv.DictReader(text.splitlines())]

    shot = study / "pile/doubtful.png"
    (question,) = forensics.audit(shot).review.open
    for answer, cell in (("unsure", ""), ("same", "653"), ("683", "683"), ("open", "")):
        forensics.decide(shot, {question.id: answer})
        assert cutpoints() == [cell, cell]


@pytest.mark.parametrize(
    "later", ["653", "6?53", "633", "6?33"], ids=["sure", "same", "sure of another", "another"]
)
@pytest.mark.parametrize(("answer", "expected"), [("683", 683), ("same", 653), ("unsure", None)])
def test_an_answer_holds_whatever_a_later_reader_makes_of_the_pixels(later, answer, expected):
    [question], _ = read(chat(cutpoint_line="6?53"))
    made = Decision(question.id, "number", question.asked, answer, None, datetime.now(UTC), question.files)
    questions = Questions(Decisions(latest=(replace(made, box=question.source.box),)), {"a.png": "a" * 64})
    finding, run = partial(find, rules=load_rules()), Run(transcript=None, sha256="a")
    shown, reviewer = chat(cutpoint_line=later), StudyReviewer(questions)
    found = proofread(shown, finding, partial(describe, run), reviewer, needs_cards=True)
    review = questions.review(None)
    assert (found.run.facts.cutpoint_line, review.open, review.lapsed) == (expected, [], ())
