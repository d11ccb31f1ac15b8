"""How answers about changes and whole runs bear on verdicts."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

import forensics
from forensics.model.change import Change, Comparison
from forensics.model.review import Decision, Evidence
from forensics.model.source import Box, Source
from forensics.review.decisions import Decisions
from forensics.review.questions import Questions
from forensics.review.verdicts import judged
from tests.review.studies import asked, run_of

DIGESTS = {"shot.png": "a" * 64, "log.jsonl": "b" * 64}


def change(kind, identifier, left=0):
    pixels = Source("shot.png", box=Box(left, 0, left + 40, 20))
    return Change(kind, "305", "385", pixels, Source("log.jsonl", 3), id=identifier)


def decision_on(question, answer):
    box = question.marked and question.marked.box
    files = tuple(Evidence(file.path, file.sha256) for file in question.files)
    return Decision(question.id, question.topic, question.asked, answer, None, datetime.now(UTC), files, box)


def judge(comparison, *decisions):
    questions = Questions(Decisions(latest=decisions), DIGESTS)
    return judged(comparison, ["shot.png"], ["log.jsonl"], questions), questions.review(None)


@pytest.mark.parametrize(
    ("kinds", "is_thin", "answers", "verdict"),
    [
        ("unclear", False, "same", "unchanged"),
        ("unclear", False, "edit", "edited"),
        ("unclear", False, "unsure", "inconclusive"),
        ("unclear timer_drift", False, "same", "display_only"),
        ("changed", False, "unsure", "inconclusive"),
        ("changed added", False, "same open", "edited"),
        ("changed unclear", False, "same open", "inconclusive"),
        ("changed", True, "same open", "inconclusive"),
        ("changed", True, "open same", "edited"),
        ("unclear", True, "same open", "inconclusive"),
        ("", True, "same", "unchanged"),
        ("", True, "edit", "edited"),
        ("", True, "unsure", "inconclusive"),
    ],
)
def test_the_verdict_follows_the_answers(kinds, is_thin, answers, verdict):
    changes = tuple(change(kind, kind, 100 * place) for place, kind in enumerate(kinds.split()))
    own = "edited" if "changed" in kinds else "inconclusive"
    found = Comparison(own, 0.3, changes, reasons=("Too little was compared.",) * is_thin)
    answer = dict(
        zip(
            [*(kind for kind in kinds.split() if kind != "timer_drift"), "run"], answers.split(), strict=False
        )
    )
    questions = judge(found)[1].questions
    decided, _ = judge(
        found, *(decision_on(each, answer.get(each.id) or answer["run"]) for each in questions)
    )
    assert (decided.verdict, decided.unreviewed_verdict) == (verdict, own)
    assert [replace(each, decision=None) for each in decided.changes] == list(changes)


def test_a_decision_follows_its_pixels_when_another_reading_gives_them_another_id():
    earlier = Comparison("inconclusive", 1, (change("unclear", "old"),))
    decision = decision_on(judge(earlier)[1].questions[0], "same")
    later = replace(earlier, changes=(change("changed", "new", left=2), change("unclear", "other", left=300)))
    decided, review = judge(later, decision)
    assert ([each.decision for each in decided.changes], review.lapsed) == (["same", None], ())
    withdrawn = decision_on(review.questions[0], "open")
    assert not judge(later, decision, withdrawn)[1].decided


def test_diff_audit_and_results_follow_the_default_file_and_survive_a_move(study):
    (edit,) = forensics.diff(study / "one").review.questions
    forensics.decide(study / "one", {edit.id: "same"})
    moved = (study / "one").rename(study.with_name("moved"))
    result = forensics.diff(moved)
    document = result.to_dict()
    assert (result.exit_code, document["verdict"], document["unreviewed_verdict"]) == (
        0,
        "unchanged",
        "edited",
    )
    assert [(each["kind"], each["decision"]) for each in document["changes"]] == [("changed", "same")]
    assert forensics.audit(moved).exit_code == 0
    assert forensics.results(moved, dry_run=True).runs[0].verdict == "unchanged"


@pytest.mark.parametrize("name", ["log.jsonl", "shot.png"])
def test_a_decision_lapses_with_one_byte_and_can_then_be_withdrawn(study, name):
    (edit,) = forensics.diff(study / "one").review.questions
    forensics.decide(study / "one", {edit.id: "same"})
    with (study / "one" / name).open("ab") as stream:
        stream.write(b"\n")
    result = forensics.audit(study / "one")
    assert (result.exit_code, [each.reason for each in result.review.lapsed]) == (
        1,
        [f"{name} has changed since."],
    )
    assert forensics.audit(study / "two").review.lapsed == ()
    forensics.decide(study / "one", {edit.id: "open"})
    assert forensics.audit(study / "one").review.lapsed == ()


def test_a_run_with_too_little_compared_can_be_settled(study):
    (question,) = asked(forensics.audit(study / "thin"), "run")
    for answer, code in (("unsure", 3), ("same", 0), ("edit", 1)):
        forensics.decide(study / "thin", {question.id: answer})
        result = forensics.audit(study / "thin")
        assert (result.exit_code, result.review.open, forensics.diff(study / "thin").exit_code) == (
            code,
            [],
            code,
        )
        assert run_of(result, "log.jsonl").unreviewed_verdict == "inconclusive"


def test_a_change_between_two_logs_is_decided_by_the_id_that_diff_gave(study):
    before, after = study / "one/log.jsonl", study / "later.jsonl"
    after.write_text(before.read_text("utf-8").replace("L385", "L395"), "utf-8")
    (edit,) = forensics.diff(before, after).comparison.changes
    forensics.decide([before, after], {edit.id: "same"})
    assert forensics.diff(before, after).comparison.verdict == "unchanged"


def test_a_decisions_file_inside_the_study_is_no_evidence_and_names_no_home(study):
    file = study / "one" / "decisions.jsonl"
    (edit,) = forensics.diff(study / "one").review.questions
    forensics.decide(study / "one", {edit.id: "edit"}, decisions=file)
    result = forensics.audit(study / "one")
    assert ({Path(each.path).name for each in result.inputs}, result.passed_over) == (
        {"log.jsonl", "shot.png"},
        (),
    )
    assert [each["path"] for each in json.loads(file.read_bytes())["files"]] == [
        "one/shot.png",
        "one/log.jsonl",
    ]


def test_the_edited_flag_of_a_row_follows_the_review_and_outlasts_a_merge_of_the_log_alone(study):
    def merged(path):
        (row,) = forensics.results(path, csv="rows.csv").merge.rows
        return row.cells.get("flags")

    run = study / "one"
    assert [merged(path) for path in (run / "log.jsonl", run, run / "log.jsonl")] == [None, "edited", None]
    (question,) = forensics.audit(run).review.open
    for answer, flags in (("same", ""), ("edit", "edited")):
        forensics.decide(run, {question.id: answer})
        assert (merged(run / "log.jsonl"), merged(run)) == (None, flags)
