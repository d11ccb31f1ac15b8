"""Unpaired captures, and runs that were paired wrongly."""

from pathlib import Path

import pytest

import forensics
from forensics.study import examining
from tests.review import studies
from tests.review.studies import asked, run_of


@pytest.fixture
def twins(study):
    return [study / "logs", study / "pile/twin.png"]


def test_a_capture_goes_to_the_run_that_was_chosen_and_is_compared(study, twins):
    (question,) = forensics.audit([*twins, study / "one/log.jsonl"]).review.open
    assert [Path(choice.path).name for choice in question.choices] == ["first.jsonl", "second.jsonl"]
    forensics.decide(twins, {question.id: question.choices[0].answer})
    forensics.decide(twins, {question.id: str(study / "logs/second.jsonl")})
    result = forensics.audit(twins)
    chosen = run_of(result, "second.jsonl")
    assert (chosen.verdict, [pairing.method for pairing in chosen.pairings]) == ("unchanged", ["decision"])
    assert (run_of(result, "first.jsonl").screenshots, result.unpaired, result.exit_code) == ((), (), 0)


def test_a_capture_of_no_run_is_set_aside(twins):
    (question,) = forensics.audit(twins).review.open
    forensics.decide(twins, {question.id: "none"})
    result = forensics.audit(twins)
    assert ([Path(each.path).name for each in result.passed_over], result.exit_code) == (["twin.png"], 0)


def test_a_pairing_lapses_when_the_transcript_changes(study, twins):
    (question,) = forensics.audit(twins).review.open
    forensics.decide(twins, {question.id: question.choices[0].answer})
    with (study / "logs/first.jsonl").open("a") as stream:
        stream.write("\n")
    result = forensics.audit(twins)
    assert (len(result.unpaired), len(result.review.open), len(result.review.lapsed)) == (1, 1, 1)


def test_a_run_is_taken_apart_and_put_together_again(study):
    folder = study / "thin"
    (run,) = forensics.audit(folder).review.open
    (capture,) = forensics.decide(folder, {run.id: "apart"}).review.open
    result = forensics.audit(folder)
    assert (result.runs[0].verdict, len(result.unpaired), result.review.lapsed) == ("no_screenshots", 1, ())
    again = forensics.decide(folder, {capture.id: capture.choices[0].answer}).review.open
    assert [question.id for question in again] == [run.id]
    again = forensics.decide(folder, {run.id: "apart"}).review.open
    assert [question.id for question in again] == [capture.id]


def test_a_capture_that_may_be_of_a_rewritten_transcript_is_asked_about(study):
    log = studies.write(
        study / "other/log.jsonl", "QA-4", "\n".join(studies.report("77,777", 555, 4444)), "s-9"
    )
    paths = [log, study / "pile/twin.png"]
    result = forensics.audit(paths)
    (question,) = asked(result, "capture")
    assert result.exit_code == 3
    forensics.decide(paths, {question.id: "none"})
    result = forensics.audit(paths)
    assert (len(result.runs_without_transcript), result.exit_code) == (1, 0)
    forensics.decide(paths, {question.id: str(log)})
    result = forensics.audit(paths)
    assert (result.runs_without_transcript, result.exit_code in (1, 3)) == ((), True)
    assert result.review.open


def test_moving_a_capture_compares_only_its_new_run(study, twins, monkeypatch):
    paths = [*twins, study / "one"]
    (question,) = asked(forensics.audit(paths), "capture")
    compared, compare = [], examining.compare

    def noted(screens, transcript, *rest):
        compared.append(Path(transcript.path).name)
        return compare(screens, transcript, *rest)

    monkeypatch.setattr(examining, "compare", noted)
    result = forensics.decide(paths, {question.id: question.choices[0].answer})
    assert compared == ["log.jsonl", "first.jsonl"]
    assert [each.topic for each in result.review.open] == ["edit"]
