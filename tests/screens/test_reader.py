"""The shipped network: what it reads as a browser draws it, and what it finds hidden."""

import hashlib
import io

import numpy as np
import pytest
from PIL import Image

import forensics
from forensics import ReadOptions
from forensics.recognition.installed import OWN_MODEL
from forensics.screens.lines.decoding import glyphs_of
from forensics.screens.stitching.stitch import stitch
from tests.compare.report import covered, shot
from tests.conftest import ROOT
from tests.drawing import chat_picture, conversation, save
from tests.screens.scenes import read

AROUND = "The first view stopped before the end of the page."


@pytest.fixture(scope="module")
def drawn(browser):
    """Gives the line that the HTML makes between two plain ones."""
    with browser.new_page(viewport={"width": 620, "height": 220}, device_scale_factor=1.5) as page:

        def line(html):
            style = "font: 15px/1.6 Inter; margin: 30px; color: #222"
            page.set_content(f'<body style="{style}"><p>{AROUND}<p>{html}<p>{AROUND}')
            return read(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).conversation_lines[1]

        yield line


def test_the_manual_gives_the_files_hash():
    digest = hashlib.sha256(OWN_MODEL.read_bytes()).hexdigest()
    assert digest in (ROOT / "docs" / "reader.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "It has 94,058 characters, 62.198 words and 1 000 000 bytes",
        "A função não lê a página, und die Größe ändert sich",
        "It passed ✓ and then failed ✗ with a warning ⚠ at last",
        "The size is ≥ 512 → so it was cut at ~300 lines",
    ],
)
def test_what_it_reads(drawn, text):
    assert drawn(text).text == text


@pytest.mark.parametrize(
    "style",
    [
        "background: #e8e8e8; padding: 1px 5px; border-radius: 5px; font-family: 'JetBrains Mono'",
        "text-decoration: underline; color: #1659c7",
        "text-decoration: line-through",
        "color: #999",
        "background: black; color: white",
    ],
    ids=["chip", "link", "struck", "dim", "white on black"],
)
def test_a_style_is_no_cover(drawn, style):
    line = drawn(f'The view ended at <span style="{style}">page_17.txt</span> as before')
    assert line.text == "The view ended at page_17.txt as before"
    assert not any(word.hidden for word in line.words)
    assert [word.text for word in line.words if word.style.is_struck] == ["page_17.txt"] * (
        "through" in style
    )


def test_an_emoji_is_no_letter(drawn):
    assert drawn("The page 🚀 was read 🎉 in full").text == "The page was read in full"


@pytest.mark.parametrize(
    "text", ["我已经读取了这个页面的全部内容", "已处理 44s 之后我把 Codex 的 MCP 配置写好了"]
)
def test_common_chinese_characters_are_kept(drawn, text):
    line = drawn(f"<span style=\"font-family: 'Noto Sans CJK SC'\">{text}</span>")
    assert line.text.replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(("cover", "words"), [("pointer", "L305"), ("tooltip", "stopped"), ("fade", "saved")])
def test_it_marks_the_line_that_is_hidden_and_no_other_word(cover, words):
    lines = read(covered(cover, words)).conversation_lines
    marked = [line for line in lines if any(word.hidden for word in line.words)]
    assert [line.words[-1].text for line in marked] == ["seconds." if cover == "fade" else "lines."]
    assert not marked[0].words[-1].hidden


def test_it_marks_nothing_in_plain_view():
    assert read(shot()).covers == ()


def test_ppocr_reads_the_same(tmp_path):
    path = save(chat_picture([AROUND, "It has 68,317 characters."]), tmp_path / "shot.png")
    [screen] = forensics.ocr(path, options=ReadOptions("ppocr")).images
    assert conversation(screen) == [AROUND, "It has 68,317 characters."]


def test_a_users_label_makes_a_line_a_row(tmp_path):
    path = save(chat_picture([AROUND, "", "Consulted 3 oracles", "", AROUND]), tmp_path / "shot.png")
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "mine.toml").write_text(
        "[[rule]]\nid = 'mine.oracles'\nkind = 'label'\nvalue = 'row'\nmeaning = 'A row.'\n"
        "pattern = '^Consulted \\d+ oracles$'\nmatches = ['Consulted 2 oracles']\nrejects = ['oracles']\n"
    )
    plain, labelled = (
        forensics.ocr(path, options=ReadOptions(patterns=folder)).images[0].conversation_lines[1].role
        for folder in (None, tmp_path / "rules")
    )
    assert (plain, labelled) == ("prose", "row")


def test_frames_of_one_turn_are_one_chat(tmp_path):
    lines = [f"Line {number} of the report holds {number * 37} words in all." for number in range(10, 16)]
    for count in range(1, 6):
        frame = [("prompt", "Fetch the page and count it"), *lines[:count], lines[count][:14]]
        save(chat_picture(frame[: None if count < 5 else -1]), tmp_path / f"{count}.png")
    events = stitch(forensics.ocr(tmp_path).images).events
    assert [event.kind for event in events] == ["prompt", "prose"]
    assert events[1].text.split("\n") == lines[:5]


def test_a_letter_whose_odds_are_spread_over_two_steps_is_kept():
    odds = np.array(
        [[0, 0, 1, 0], [1, 0, 0, 0], [0.6, 0, 0, 0.4], [0.6, 0, 0, 0.4], [0.7, 0, 0.3, 0], [0, 0, 1, 0]]
    )
    assert [glyph.text for glyph in glyphs_of(odds, ("", " ", "v", "i"), 2)] == ["v", "i", "v"]


def test_one_character_that_wavers_between_two_shapes_is_given_once():
    odds = np.array([[1, 0, 0, 0], [0.05, 0, 0.62, 0.33], [0.03, 0, 0.19, 0.78], [1, 0, 0, 0]])
    assert [glyph.text for glyph in glyphs_of(odds, ("", " ", "l", "1"), 2)] == ["1"]
