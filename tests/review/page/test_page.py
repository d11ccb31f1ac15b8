"""The page, in a real browser and by keyboard alone."""

from pathlib import Path

import forensics
from tests.review.page.browsing import WIDE, note, press, screen, value
from tests.review.studies import MARKUP, run_of


def test_a_study_goes_from_open_questions_to_none_across_a_restart(study, start, page):
    process, address = start(study)
    page.set_viewport_size(WIDE)
    page.goto(address)
    assert (screen(page), page.locator(".place").count()) == (("edit", 5), 2)
    # Typing a note must not press Same or Edited.
    assert press(page, "n", *"seen <b>", "Enter", "2", "e") == ("edit", 4)
    assert press(page, "e") == ("capture", 3)
    process.kill()

    process, later_address = start(study)
    page.goto(later_address)
    assert (screen(page), later_address.split("/")[3] != address.split("/")[3]) == (("capture", 3), True)
    assert press(page, "u") == ("edit", 4)
    assert press(page, "s") == ("capture", 3)
    assert press(page, "2", "p") == ("run", 2)
    assert (MARKUP in page.inner_text(".transcript"), page.locator("main img").count()) == (True, 0)
    assert press(page, "ArrowRight") == ("number", 2)
    assert press(page, "e", *"683", "Enter") == (None, 1)
    assert press(page, "g") == ("run", 1)
    assert press(page, "s") == (None, 0)
    assert (page.inner_text("h1"), page.inner_text("q")) == ("Nothing is left open", "seen <b>")
    press(page, "f")
    assert process.wait(120) == 0

    result = forensics.audit(study)
    names = ("one/log.jsonl", "two/log.jsonl", "thin/log.jsonl", "second.jsonl")
    assert [run_of(result, name).verdict for name in names] == ["edited", *["unchanged"] * 3]
    assert (run_of(result, "doubtful.png").facts.cutpoint_line, result.review.open) == (683, [])
    assert (result.problems, result.review.lapsed) == ((), ())


def test_a_wrong_run_is_taken_apart_and_undo_restores_it(study, start, page):
    page.goto(start(study / "thin")[1])
    assert screen(page) == ("run", 1)
    assert press(page, "x") == ("capture", 1)
    assert press(page, "x") == (None, 0)
    assert press(page, "u") == ("capture", 1)
    assert press(page, "u") == ("run", 1)
    assert "of the final answer" in page.inner_text("main")


def test_keys_answer_nothing_while_a_capture_is_at_full_size_or_no_place_is_ticked(study, start, page):
    page.set_viewport_size(WIDE)
    page.goto(start(study / "one", study / "two")[1])
    screen(page)
    for key in ("z", "s", "z", "Enter", "Escape", "1", "2", "s"):
        page.keyboard.press(key)
    assert ("tick one" in page.inner_text("#ticked"), Path("results").exists()) == (True, False)


def test_an_answer_that_cannot_be_saved_is_not_taken_for_saved(study, start, page):
    page.goto(start(study / "one")[1])
    screen(page)
    Path("results").write_text("A file stands where the folder should.")
    assert press(page, *note("kept"), "s") == ("edit", 1)
    assert "cannot be written" in page.inner_text("[role=alert]")
    Path("results").unlink()
    assert value(page, "note") == "kept"
    assert press(page, "s") == (None, 0)
