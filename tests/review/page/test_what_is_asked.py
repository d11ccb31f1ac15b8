"""Each kind of question shows what a person needs to answer it."""

import shutil
from pathlib import Path

import pytest

import forensics
from tests.command import run
from tests.conftest import ROOT
from tests.review import studies
from tests.review.page.browsing import press, screen, visit


@pytest.mark.parametrize("kept", ["", "The rest was cut off, so I never saw the tolls. "], ids=["new", "old"])
def test_a_recording_steps_between_the_frames_before_and_after_the_rewrite(study, start, page, kept):
    """The transcript may have either wording."""
    folder = shutil.copytree(ROOT / "samples/recording", study / "film")
    log = folder / "rollout.jsonl"
    log.write_text(log.read_text("utf-8").replace("912 lines. The", f"912 lines. {kept}The"), "utf-8")
    timeline = forensics.diff(folder).comparison.timeline
    before, after = [each.source.time for each in timeline if each.text.startswith("The view stopped")][-2:]
    visit(page, start(folder)[1])
    for key, time in (("1", before), ("2", after), ("1", before)):
        page.keyboard.press(key)
        frame = page.locator("[data-for=frame]:visible")
        assert frame.locator("image").get_attribute("href").endswith(f"time={time}")
        assert frame.locator(".asked").count() == 1
    assert (before < after, page.locator(".close").count()) == (True, 2)
    page.keyboard.press("z")
    assert (screen(page)[0], page.locator("dialog figure:visible").count()) == ("edit", 2)


def test_an_inconclusive_run_marks_what_was_compared_in_both_records(study, start, page):
    visit(page, start(study / "thin")[1])
    marked = " ".join(page.locator(".transcript mark.agrees").all_inner_texts())
    assert ("31,900 characters" in marked, "Further down" in marked) == (True, False)
    assert "Further down" in page.inner_text(".transcript")
    assert page.locator(".captures rect.agrees").count() >= 3


def test_covered_text_is_asked_about_as_covered(study, start, page):
    visit(page, start(studies.covered_run(study / "covered"))[1])
    heading = page.inner_text("h1")
    assert ("partly hidden" in heading, "L385" in heading) == (True, True)
    assert page.locator(".close .cover").count()


def test_another_run_is_shown_by_name_with_its_differences_before_it_can_be_chosen(study, start, page):
    visit(page, start(study / "logs", study / "pile/twin.png", study / "thin/log.jsonl")[1])
    shown = page.locator("[data-for=run]:visible")
    assert "first.jsonl" in shown.inner_text()
    page.check("#other")
    assert page.is_disabled("[data-key=p]")
    page.select_option("#others", page.get_attribute("option:has-text('QA-3')", "value"))
    page.wait_for_selector("[data-for=run]:has-text('log.jsonl')")
    differing = " ".join(shown.locator(".transcript .differs").all_inner_texts())
    assert all(words in differing for words in ("QA-3", "31,900", "L412", "2210"))
    assert ("truncated" in differing, shown.locator("rect.differs").count() >= 4) == (False, True)
    assert (screen(page)[0], page.is_enabled("[data-key=p]")) == ("capture", True)


def test_both_lists_ask_what_the_page_asks(study, start, page):
    studies.covered_run(study / "covered")
    visit(page, start(study)[1] + "all")
    listed, printed = page.locator("td a").all_inner_texts(), run("review", study, "--list").stdout
    links, topics = page.eval_on_selector_all("td a", "links => links.map((link) => link.href)"), set()
    for words, link in dict(zip(listed, links, strict=True)).items():
        topics.add(visit(page, link)[0])
        assert (page.inner_text("h1"), words in printed) == (words, True)
    assert topics == {"edit", "unclear", "capture", "run", "number"}


def test_long_names_and_notes_do_not_widen_the_page(study, start, page):
    folder = shutil.copytree(study / "one", study / ("w" * 60))
    (folder / "shot.png").rename(folder / f"{'W' * 60}.png")
    visit(page, start(folder)[1])
    page.fill("input[name=note]", "W" * 200)
    assert press(page, "Escape", "s") == (None, 0)
    assert press(page, "u") == ("edit", 1)


def test_decisions_made_from_another_folder_are_pointed_out(study, start, page, monkeypatch):
    folder = studies.edited_run(study / "apart", "QA-8")
    for name in ("there", "here"):
        (study.parent / name).mkdir()
    monkeypatch.chdir(study.parent / "there")
    visit(page, start(folder)[1])
    press(page, "s")
    file = Path("results/decisions.jsonl").resolve()
    monkeypatch.chdir(study.parent / "here")
    assert visit(page, start(folder)[1]) == ("edit", 1)
    assert f"{file} holds 1 decision" in page.inner_text("#unseen")
