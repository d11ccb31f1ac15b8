"""No answer or note is lost, and none is recorded that a person did not give."""

import csv
from pathlib import Path

import pytest

import forensics
from tests.review import studies
from tests.review.page.browsing import back, note, press, reopen, saved, screen, value, visit


def cell(shot, column):
    forensics.results(shot, csv="rows.csv")
    (row,) = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    return row[column]


def test_a_grouped_number_is_boxed_whole_and_reaches_the_row(study, start, page):
    shot = studies.doubtful_run(study / "count", "93,929...", "305 of 912 lines.")
    visit(page, start(shot)[1])
    assert page.inner_text("h1") == "Does this read 93,929?"
    lines = forensics.ocr(shot).images[0].lines
    words = [word.box for line in lines for word in line.words if "93" in word.text or "929" in word.text]
    left, width = (int(page.get_attribute(".close .asked", name)) for name in ("x", "width"))
    assert left <= words[0].left < words[-1].right <= left + width
    press(page, "s")
    assert cell(shot, "output_chars") == "93929"
    back(page)
    press(page, "e", *"93 829", "Enter")
    assert cell(shot, "output_chars") == "93829"


def test_a_typed_number_is_saved_by_yes_and_a_slip_is_refused(study, start, page):
    shot = study / "pile/doubtful.png"
    visit(page, start(shot)[1])
    for slip in ("6,83", "6.83"):
        assert press(page, "e", *slip, "Enter") == ("number", 1)
        assert "not a whole number" in page.inner_text("[role=alert]")
        assert (value(page, "number"), saved()) == (slip, [])
    page.fill("input[name=number]", "683")
    assert page.inner_text("[data-key=s] span") == "Save 683"
    assert press(page, "Escape", "s") == (None, 0)
    assert cell(shot, "cutpoint_line") == "683"


def test_a_reopened_number_shows_its_correction_and_a_note_leaves_that_alone(study, start, page):
    visit(page, start(study / "pile/doubtful.png")[1])
    press(page, "e", *"688", "Enter")
    reopen(page, "653")
    assert (value(page, "number"), "688" in page.inner_text("#saved")) == ("688", True)
    press(page, "n", *"blurred", "Enter")
    assert saved() == [("688", "blurred")]


def test_a_reopened_pairing_shows_the_run_that_was_chosen(study, start, page):
    visit(page, start(study / "logs", study / "pile/twin.png", study / "thin/log.jsonl")[1])

    def add_a_note(chosen):
        ((answer, _),) = saved()
        reopen(page, "Which run")
        assert chosen in page.inner_text(".choice:has([type=radio]:checked)")
        press(page, *note(chosen), "p")
        assert saved() == [(answer, chosen)]

    press(page, "2", "p")
    add_a_note("second.jsonl")
    # Now a run that the tool did not offer.
    reopen(page, "Which run")
    page.select_option("#others", page.get_attribute("option:has-text('QA-3')", "value"))
    page.wait_for_selector("[data-for=run]:has-text('QA-3')")
    if press(page, "p")[0]:
        press(page, "a")
    add_a_note("log.jsonl")


def test_undo_after_a_restart_brings_back_each_earlier_answer_with_its_note(study, start, page):
    process, address = start(study / "one")
    visit(page, address)
    press(page, *note("first"), "s")
    for words, key in (("second", "e"), ("third", "c")):
        reopen(page, "edit")
        press(page, *note(words), key)
    press(page, "u")
    process.kill()

    visit(page, start(study / "one")[1])
    assert press(page, "u") == ("edit", 0)
    assert (saved(), value(page, "note")) == ([("same", "first")], "first")
    assert "No, same" in page.inner_text("[aria-pressed=true]")
    assert press(page, "u") == ("edit", 1)
    assert (value(page, "note"), page.is_disabled("[data-key=u]")) == ("first", True)


def test_a_typed_note_outlasts_undo_skip_the_list_and_a_restart(study, start, page):
    paths = study / "one", study / "thin"
    process, address = start(*paths)
    visit(page, address)
    assert press(page, "s") == ("run", 1)
    assert press(page, *note("undo"), "u") == ("edit", 2)
    assert press(page, *note("skip"), "ArrowRight") == ("run", 2)
    assert value(page, "note") == "undo"
    press(page, *note("list"), "a")
    process.kill()

    assert visit(page, start(*paths)[1]) == ("edit", 2)
    assert value(page, "note") == "skip"
    press(page, "e")
    press(page, "c")
    assert saved() == [("edit", "skip"), ("unsure", "list")]


def test_back_shows_the_answer_that_was_given_and_keeps_a_note_half_typed(study, start, page):
    visit(page, start(study / "one", study / "thin")[1])
    press(page, *note("sure"), "e")
    page.fill("input[name=note]", "half")
    assert back(page) == ("edit", 1)
    assert ("edited" in page.inner_text("#saved"), value(page, "note")) == (True, "sure")
    page.go_forward()
    assert (screen(page), value(page, "note"), saved()) == (("run", 1), "half", [("edit", "sure")])


def test_a_double_click_answers_one_question(study, start, page):
    visit(page, start(study / "one", study / "thin", study / "pile/doubtful.png")[1])
    with page.expect_navigation():
        page.dblclick("[data-key=s]")
    assert screen(page) == ("run", 2)
    # The next question can be there before the second click is.
    page.hover("[data-key=s]")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert press(page, "ArrowRight") == ("number", 2)
    assert saved() == [("same", None)]


@pytest.mark.parametrize("other", ["tab", "command"])
def test_a_stale_page_gives_notice_before_it_replaces_an_answer(study, start, page, other):
    address = start(study / "one")[1]
    visit(page, address)
    if other == "tab":
        visit(tab := page.context.new_page(), address)
        press(tab, *note("theirs"), "s")
    else:
        forensics.decide(study / "one", {value(page, "id"): "same"}, note="theirs")
    press(page, *note("mine"), "e")
    assert "answered “same” with the note “theirs”" in page.inner_text("[role=alert]")
    assert (saved(), value(page, "note")) == ([("same", "theirs")], "mine")
    press(page, "e")
    assert saved() == [("edit", "mine")]


def test_undo_gives_notice_before_it_takes_back_another_tabs_answer_and_names_it(study, start, page):
    address = start(study / "one", study / "thin")[1]
    visit(page, address)
    press(page, "e")
    visit(tab := page.context.new_page(), address)
    press(tab, "c")
    press(page, "u")
    named = "the answer “cannot tell” to: Do the two records agree"
    assert named in page.inner_text("[role=alert]")
    assert saved() == [("edit", None), ("unsure", None)]
    press(page, "u")
    assert (named in page.inner_text("#status"), saved()[-1]) == (True, ("open", None))


def test_one_key_answers_only_the_places_that_were_in_view(study, start, page):
    runs = [studies.edited_run(study / f"more/{at}", f"QB-{at}", f"3{at},140") for at in range(4)]
    visit(page, start(study / "one", study / "two", *runs)[1])
    assert page.locator(".place").count() == 6
    assert press(page, "e") == ("edit", 5)
    # A jump to the end passes over those in between.
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.wait_for_selector(".place:last-child :checked")
    ticked = [box.is_checked() for box in page.locator("[name=id]").all()]
    assert (ticked[:3], ticked[-1]) == ([True, False, False], True)
    assert press(page, "e") == ("edit", ticked.count(False))
