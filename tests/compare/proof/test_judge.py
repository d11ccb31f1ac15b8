"""An edit carries the conditions that it met, and an unclear change the one that it did not."""

import json

import pytest

import forensics
from tests.command import run
from tests.compare.conftest import log
from tests.compare.report import ANSWER, LAST, archive, shot

ALL = ("anchored", "visible", "comparable", "ordered", "read")
GOES_ON = (LAST, f"{LAST}\n\nBoth paths gave the same bytes.")


def test_an_edit_of_a_screenshot_meets_all_five_conditions(compared):
    (change,) = compared(shot(), archive("L305", "L385")).changes
    assert (change.proof, change.failed) == (ALL, None)


def test_an_edit_between_two_texts_claims_nothing_of_pixels(compared):
    (change,) = compared(log(ANSWER), log(ANSWER.replace("L305", "L385"))).changes
    assert change.proof == ("anchored", "comparable", "ordered")


def test_an_unclear_change_has_no_proof_and_is_not_said_twice(compared):
    comparison = compared(shot(), archive(*GOES_ON))
    (change,) = comparison.changes
    assert (change.kind, change.failed, change.proof) == ("unclear", "anchored", ())
    assert "streaming" in change.reason
    assert (comparison.verdict, comparison.reasons) == ("inconclusive", ())


@pytest.mark.parametrize(
    ("edit", "code", "fields"),
    [(("L305", "L385"), 1, {"proof": list(ALL)}), (GOES_ON, 3, {"kind": "unclear", "failed": "anchored"})],
    ids=["edit", "unclear"],
)
def test_the_document_holds_them(files, edit, code, fields):
    done = run("diff", files(shot()), files(archive(*edit)), "--json")
    (change,) = json.loads(done.stdout)["changes"]
    assert done.returncode == code
    assert change["id"]
    assert {name: change[name] for name in fields} == fields


@pytest.mark.parametrize(
    ("edit", "said", "unsaid"),
    [
        (
            ("L305", "L385"),
            ["Why this counts", "nothing covered, cut or faded", "nats, and PP-OCR by"],
            "streaming",
        ),
        (GOES_ON, ["not counted as an edit", "may still have been streaming"], "Why this counts"),
    ],
    ids=["edit", "unclear"],
)
def test_the_evidence_page_says_them_in_plain_words(browser, files, tmp_path, edit, said, unsaid):
    path = tmp_path / "evidence.html"
    forensics.diff(files(shot()), files(archive(*edit)), html=path)
    with browser.new_page() as page:
        page.goto(path.as_uri())
        text = page.inner_text("#change-1")
    assert [words for words in said if words not in text] == []
    assert unsaid not in text


def test_each_condition_of_a_proof_holds_what_was_measured(compared):
    (change,) = compared(shot(), archive("L305", "L385")).changes
    measured = {each.condition: each.values for each in change.measurements}
    assert tuple(measured) == ALL
    assert min(measured["read"].values()) >= 4
    # The answer has 17 words before the cutpoint and 28 after it.
    assert 15 <= measured["anchored"]["words_before"] <= 17 < measured["anchored"]["words_after"] <= 28
