"""The evidence page of a recording in which rows were folded, and then a sentence was removed."""

import pytest

import forensics

REMOVED = "The rest was cut off, so I never saw the tolls."


@pytest.fixture(scope="module")
def evidence(tmp_path_factory, pytestconfig):
    path = tmp_path_factory.mktemp("recording") / "evidence.html"
    forensics.diff(pytestconfig.rootpath / "samples/recording", html=path)
    return path


def boxes(page, selector):
    return [node.bounding_box() for node in page.locator(selector).all()]


def test_the_crops_that_prove_the_edit_are_the_largest(visit, evidence):
    page = visit(evidence)
    proofs, folds = (boxes(page, f".change.{tone} .crop svg") for tone in ("edited", "display_only"))
    assert len(proofs) == 2
    assert min(box["width"] for box in proofs) > 1.5 * max(box["width"] for box in folds)
    assert page.inner_text(".run") == "Evidence for SC-5 GPT-5.4 Medium"


def test_no_fold_is_drawn_over_the_edit(visit, evidence):
    page = visit(evidence)
    edits, folds = (boxes(page, f"figure a.{tone} .mark") for tone in ("edited", "display_only"))
    assert len(edits) == 2 and folds
    for edit in edits:
        assert not [f for f in folds if f["y"] < edit["y"] + edit["height"] / 2 < f["y"] + f["height"]]


def test_the_timeline_shows_the_words_that_changed(visit, evidence):
    page = visit(evidence)
    assert page.locator(".timeline .vanished del").all_inner_texts() == [REMOVED]
    assert "912 lines. The list of locks was intact." in page.locator(".timeline tr").last.inner_text()
