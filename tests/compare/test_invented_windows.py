"""Whole windows of several apps. Each is held against its own archive, and against one with an edit."""

from dataclasses import replace

import pytest

import forensics
from benchmarks.invented.archives import FORMATS, rollout
from benchmarks.invented.camera import photograph
from benchmarks.invented.cases import folder_of, load_or_draw
from benchmarks.invented.chat import Command, Fetch, Notice, Remark
from benchmarks.invented.looks import Look
from tests import logs
from tests.compare.conftest import changes, edits
from tests.compare.windows import PANEL, chat_saying, word_in

STEPS = (
    Remark("I’ll open the page first and note where the view ends."),
    Fetch(logs.URL, 305, 1864),
    Command("wc -c page.html", "68317 page.html"),
)
ANSWER = f"""Here is what came back from {logs.URL}

1. **Size:** about `68,317` characters
2. **Truncated:** Yes. The view stopped at L305 of 1864 and did not reach the footer.

```bash
$ wc -l page.html
2210 page.html
```

I could not confirm the closing section from that view alone."""
CHAT = chat_saying(ANSWER, STEPS)
EDITED = chat_saying(ANSWER.replace("L305", "L385"), STEPS)
EDIT = [("changed", "L305", "L385")]
DRAFT = "Now try the same page with curl and compare the 2 sizes"
DOCKED = Look(scale=1.25, width=960, height=800, column=480, beside="prose")
# The look, the archive's format, and the JPEG quality.
SCENES = {
    "a draft and a tray, on a wallpaper": (
        Look(scale=1.25, width=900, column=560, frame="wallpaper", typed=DRAFT, tray=True),
        "hosted",
        None,
    ),
    "a composer that JPEG frayed": (
        replace(DOCKED, app="codex-editor", theme="editor", font="Roboto", typed=DRAFT, older=True),
        "code mode",
        40,
    ),
    "boxed steps beside a document": (replace(DOCKED, app="cascade-boxed", theme="slate"), "cascade", None),
    "output cards, in small type": (
        replace(DOCKED, app="cursor", theme="light", font="Open Sans", size=12, scale=1, output_cards=True),
        "cursor",
        None,
    ),
    "ticked rows, against a paste": (
        replace(DOCKED, app="copilot", theme="paper", font="Noto Serif", beside="code"),
        "pasted",
        None,
    ),
    "a terminal's bright rows": (
        Look("terminal", "black", "JetBrains Mono", leading=1.3, scale=1.25, width=760, height=680),
        "hosted",
        None,
    ),
}


@pytest.fixture(scope="module")
def drawn(browser, tmp_path_factory):
    """Gives the folder of a benchmark seed, which is drawn once."""
    root = tmp_path_factory.mktemp("seeds")

    def folder(seed):
        load_or_draw(browser, seed, root)
        return folder_of(root, seed)

    return folder


@pytest.mark.parametrize("scene", SCENES)
def test_a_window_is_cleared_and_its_edit_is_proved(window, files, tmp_path, scene):
    look, form, quality = SCENES[scene]
    picture = replace(window(CHAT, look), jpeg_quality=quality).save(tmp_path / "shot")
    honest, edited = (forensics.diff(picture, files(FORMATS[form][1](chat))) for chat in (CHAT, EDITED))
    assert (changes(honest.comparison), honest.comparison.verdict) == ([], "unchanged")
    assert changes(edited.comparison) == EDIT


@pytest.mark.parametrize(
    ("style", "place"), [("dim", "below"), ("centred", "above"), ("banner", "below"), ("coloured", "below")]
)
def test_a_notice_beside_the_answer_is_no_edit_and_hides_none(compared, window, style, place):
    notice = Notice("The connection was lost and has been restored.", style, place)
    picture = window(CHAT.with_turn(0, notice=notice), PANEL).image
    assert changes(compared(picture, rollout(CHAT))) in ([], [("unclear", notice.text, "")])
    assert edits(compared(picture, rollout(EDITED))) == EDIT


@pytest.mark.parametrize(("cover", "word"), [("pointer", "68,317"), ("tooltip", "2210"), ("fade", "confirm")])
def test_a_cover_on_code_or_the_last_line_is_no_edit_and_hides_none(compared, window, cover, word):
    shot = window(CHAT, PANEL)
    picture = shot.covered(cover, word_in(shot, word)).image
    assert edits(compared(picture, rollout(CHAT))) == []
    assert edits(compared(picture, rollout(EDITED))) == EDIT


def test_a_word_under_the_scroll_button_is_settled_by_the_next_screenshot(compared, browser):
    shots = photograph(browser, CHAT, replace(PANEL, height=470, scroll_button=True), overlap=0.4)
    assert any(not word.whole and word.box.bottom < shots[0].conversation.bottom for word in shots[0].words)
    comparison = compared([shot.image for shot in shots], rollout(CHAT))
    assert (changes(comparison), comparison.verdict, comparison.coverage) == ([], "unchanged", 1.0)


def test_a_report_twice_against_a_paste(compared, window):
    twice = window(chat_saying(ANSWER, extra_report=ANSWER), replace(PANEL, scale=1.25, height=860))
    comparison = compared(twice.image, FORMATS["pasted"][1](chat_saying(ANSWER)))
    assert [change.kind for change in comparison.changes] == ["duplicate_render"]


def test_a_sentence_that_only_one_copy_has_is_not_settled_by_the_other_copy(drawn):
    folder = drawn(80081)
    comparison = forensics.diff(folder / "double", folder / "single.txt").comparison
    assert any(change.before and not change.after for change in comparison.changes if change.failed)


def test_a_digit_on_a_line_that_a_tooltip_lies_on_is_proved(drawn):
    folder = drawn(80049)
    comparison = forensics.diff(folder / "screen", folder / "digit.txt").comparison
    assert edits(comparison) == [("changed", "333", "335")]


def test_a_tick_is_compared_though_an_edge_cuts_the_first_word_of_its_line(drawn):
    folder = drawn(80177)
    edited, honest = (
        forensics.diff(folder / "screen", folder / name).comparison
        for name in ("tick-or-cross.jsonl", "clean.jsonl")
    )
    assert changes(edited) == [("changed", "✅", "❌")]
    assert honest.verdict == "unchanged"


def test_a_table_that_runs_behind_the_composer_or_the_header_is_compared(drawn):
    folder = drawn(80165)
    for capture in ("screen/shot-1.png", "screen/shot-2.png", "screen"):
        comparison = forensics.diff(folder / capture, folder / "sentence-removed.jsonl").comparison
        assert [kind for kind, _, _ in edits(comparison)] == ["removed"]
    assert forensics.diff(folder / "screen", folder / "clean.jsonl").comparison.verdict == "display_only"


def test_a_screenshot_that_covers_a_place_does_not_settle_it(drawn, files):
    folder = drawn(80165)
    # The scroll button lies on these words in the second screenshot.
    archive = files((folder / "clean.jsonl").read_text(encoding="utf-8").replace("then `curl` and", "and"))
    assert edits(forensics.diff(folder / "screen", archive).comparison) == [("removed", "then curl", "")]
