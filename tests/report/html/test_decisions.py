"""What the audit's pages say of open questions and of decisions."""

from dataclasses import replace

import pytest

import forensics
from forensics.model.progress import no_progress
from forensics.report.html.audit import write_report
from tests.report.html.invented import listed
from tests.review import studies

NOTE = f"Ask ines@example.org about /Users/ottilie/shots {studies.MARKUP}"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    studies.edited_run(tmp_path / "study/one")
    studies.edited_run(tmp_path / "study/two", "QA-2", "27,140")
    return tmp_path / "study"


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


def test_the_audit_starts_with_what_is_open_and_folds_one_question_into_one_card(study, page, tmp_path):
    result = forensics.audit("study")
    unclear = tuple(replace(question, topic="unclear") for question in result.review.questions)
    runs = tuple(replace(run, verdict="inconclusive") for run in result.runs)
    write_report(
        replace(result, runs=runs, review=replace(result.review, questions=unclear)), tmp_path, no_progress
    )
    page.goto((tmp_path / "index.html").as_uri())
    assert (page.inner_text("h2"), page.inner_text("pre")) == (
        "Still open: 2 questions",
        "forensics review study",
    )
    assert page.locator("article:has(del)").count() == 1
    assert page.locator("article:has(del) .places a").all_inner_texts() == ["QA-1", "QA-2"]


def test_every_page_says_what_a_person_decided_and_what_lapsed(study, page, tmp_path):
    ids = [question.id for question in forensics.audit(study).review.open]
    forensics.decide(study, dict.fromkeys(ids, "same"), note=NOTE)
    with (study / "two/log.jsonl").open("a") as stream:
        stream.write("\n")
    forensics.audit(study, out="report")
    for pattern, has_decided, has_lapsed in (
        ("index.html", True, True),
        ("runs/qa-1-*", True, False),
        ("runs/qa-2-*", False, True),
    ):
        for path in sorted((tmp_path / "report").glob(pattern)) or [None]:
            page.goto(path.as_uri())
            text = page.inner_text("main")
            assert ("Unchanged, reviewed" in text, "has changed since" in text) == (
                has_decided,
                has_lapsed,
            ), path
            assert (NOTE in text, page.locator("main img").count()) == (True, 0)
    page.goto((tmp_path / "report/index.html").as_uri())
    page.get_by_role("combobox", name="Verdict").select_option(label="Unchanged")
    assert listed(page, "Verdict").all_inner_texts() == ["Unchanged, reviewed"]
    tables = (tmp_path / "report/tables.md").read_text("utf-8")
    assert all(words in tables for words in ("Unchanged, reviewed", "## Decided by", "no longer apply"))


def test_redaction_covers_the_notes(study, tmp_path):
    ids = [question.id for question in forensics.audit(study).review.open]
    forensics.decide(study, dict.fromkeys(ids, "edit"), note=NOTE)
    shared = forensics.audit(study, out="report", redact=True).to_json()
    shared += "".join(path.read_text("utf-8") for path in (tmp_path / "report").rglob("*.*"))
    assert "Ask [user] about ~/shots" in shared
    assert not any(name in shared for name in ("ines@", "ottilie"))
