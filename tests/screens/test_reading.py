"""What is read, and what each line is taken for."""

import json

import pytest
from PIL import ImageDraw, ImageFilter, ImageFont

import forensics
from benchmarks.folding import folded
from forensics import Box, ReadOptions
from forensics.screens.stitching.stitch import stitch
from tests.drawing import DARK, LIGHT, chat_picture, conversation, save
from tests.screens.scenes import LABELS

CHAT = [
    ("prompt", "Fetch the page and count it"),
    "I will open the page with the web tool first.",
    "",
    ("row", "Searched the web"),
    ("row", "Worked for 1m 38s"),
    "The first view stopped at L305 of 1864 lines.",
    "The shell kept 10000 tokens after wc -c ran.",
]
TEXTS = [line[1] if isinstance(line, tuple) else line for line in CHAT if line]


def read(picture, tmp_path, **options):
    return forensics.ocr(save(picture, tmp_path / "shot.png"), options=ReadOptions(**options)).images[0]


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
def test_dim_rows_and_bubbles_are_read_and_told_apart(theme, tmp_path):
    screen = read(chat_picture(CHAT, theme=theme), tmp_path)
    assert conversation(screen) == TEXTS
    assert [line.role for line in screen.lines] == ["prompt", "prose", "row", "timer", "prose", "prose"]


def test_tesseract_reads_the_same(tesseract, tmp_path):
    screen = read(chat_picture([*CHAT[:-1], "None N/A 007"]), tmp_path, engine="tesseract")
    assert conversation(screen) == [*TEXTS[:-1], "None N/A 007"]


def test_white_text_in_a_blue_bubble_is_read(tmp_path):
    picture = chat_picture(CHAT[1:], theme=LIGHT)
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((440, 290, 860, 350), 12, "#1f6feb")
    draw.text((465, 305), "Now try it again with curl", "white", ImageFont.load_default(22))
    assert conversation(read(picture, tmp_path))[-1] == "Now try it again with curl"


def test_small_text_keeps_its_doubled_digit(tmp_path):
    line = "The total came to 30049.34 for the whole page."
    assert "30049.34" in conversation(read(chat_picture([line], size=11), tmp_path))[0]


def test_icons_are_no_text_and_show_a_finished_turn(tmp_path):
    screen = read(chat_picture(CHAT, icons=True), tmp_path)
    assert (conversation(screen), screen.ends_in_icons, screen.ends_blank) == (TEXTS, True, True)


def test_a_sliced_line_is_marked(tmp_path):
    picture = chat_picture(CHAT)
    last = read(picture, tmp_path).lines[-1].box
    screen = read(picture.crop((0, 0, picture.width, last.top + 12)), tmp_path)
    whole = [line.text for line in screen.conversation_lines if "sliced" not in line.flaws]
    assert whole == TEXTS[:-1]
    assert any(box.overlaps(last) for box in screen.covers)
    assert not screen.ends_blank


def test_ink_that_gives_no_text_is_reported(tmp_path):
    picture = chat_picture(CHAT)
    last = read(picture, tmp_path).lines[-1].box.grown(6, 6)
    picture.paste(picture.crop(last).filter(ImageFilter.GaussianBlur(5)), last)
    screen = read(picture, tmp_path)
    assert conversation(screen) == TEXTS[:-1]
    assert any(box.overlaps(last) for box in (*screen.unread, *screen.covers))


def test_blurred_and_tiny_text_is_called_illegible(tmp_path):
    assert read(chat_picture(CHAT), tmp_path).illegible is None
    assert "blurred" in read(chat_picture(CHAT).filter(ImageFilter.GaussianBlur(1.9)), tmp_path).illegible
    assert "px" in read(chat_picture(CHAT, size=8), tmp_path).illegible


def test_a_region_overrides_the_layout(tmp_path):
    picture = chat_picture(CHAT)
    top = read(picture, tmp_path).lines[-2].box.top - 8
    assert conversation(read(picture, tmp_path, region=Box(0, top, 5000, 5000))) == TEXTS[-2:]


def test_scrolled_shots_are_stitched_by_content(tmp_path):
    lines = [f"Line {number} of the report holds {number * 37} words in all." for number in range(10, 24)]
    lines[6] = lines[5]
    save(chat_picture(lines[4:10]), tmp_path / "a.png")
    save(chat_picture(lines[:7]), tmp_path / "b.png")
    save(chat_picture(lines[11:]), tmp_path / "c.png")
    events = stitch(forensics.ocr(tmp_path).images).events
    assert [event.kind for event in events] == ["prose", "gap", "prose"]
    assert [events[0].text.split("\n"), events[2].text.split("\n")] == [lines[:10], lines[11:]]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Worked for 38s", 38),
        ("Worked for 3m 7s >", 187),
        ("Worked for 1m 0s", 60),
        ("✻ Churned for 1h 2m 3s", 3723),
        ("Worked for 5s • 07:21", 5),
        ("4m", None),
        ("It worked for 38s and then stopped", None),
    ],
)
def test_timers(text, seconds):
    assert LABELS.timer_seconds(text) == seconds


@pytest.mark.parametrize("label", ["GPT-5.2-Codex Medium", "5.5 Extra High", "Claude Sonnet 4.5 (promo)"])
def test_model_labels(label):
    assert LABELS.find("model", f"Full access {label} (个)")[0] == label


def test_real_screenshots_meet_the_accuracy_target(shared):
    root = shared / "acceptance" / "cases"
    cases = json.loads((root / "cases.json").read_text(encoding="utf-8"))["ocr"]
    screens = forensics.ocr([root / case["image"] for case in cases]).images
    exact = [
        folded(line) in folded("".join(conversation(screen)))
        for case, screen in zip(cases, screens, strict=True)
        for line in case["lines"]
    ]
    assert sum(exact) >= 0.96 * len(exact)
