"""Real screenshots with a small cover at an awkward place, against their untouched archives."""

import pytest
from PIL import Image, ImageDraw

import forensics
from tests.compare.conftest import changes, edits

ARCHIVES = {
    "cascade-01": "made/archives/001.txt",
    "codex-app-04": "made/archives/015.txt",
    "codex-app-07": "made/archives/023.txt",
    "codex-app-29": "field/archives/022.jsonl",
    "codex-cli-21": "field/archives/026.jsonl",
    "codex-vscode-01": "made/archives/034.txt",
    "copilot-01": "made/archives/037.txt",
    "cursor-01": "made/archives/043.txt",
}


def arrow(picture, x, y, fill, rim):
    corners = (0, 0), (13, 12), (8, 12), (11, 19), (7, 20), (4, 13), (0, 17)
    ImageDraw.Draw(picture).polygon([(x + across, y + down) for across, down in corners], fill, rim)
    return picture


def tooltip(picture, box, text):
    height, draw = box[3] - box[1], ImageDraw.Draw(picture)
    draw.rounded_rectangle(box, height // 4, "#303030")
    draw.text((box[0] + height / 3, box[1] + height / 6), text, "#f0f0f0", font_size=0.54 * height)
    return picture


@pytest.fixture
def harmed(shared, tmp_path):
    def compare(name, harm, saved_as="capture.jpg"):
        cases = shared / "acceptance" / "cases"
        with Image.open(next(cases.glob(f"*/screens/{name}.*"))) as picture:
            harm(picture.convert("RGB")).save(tmp_path / saved_as, quality=60)
        return forensics.diff(tmp_path / saved_as, cases / ARCHIVES[name]).comparison

    return compare


def test_a_pointer_that_sticks_out_of_a_line_does_not_lose_it(harmed):
    assert harmed("codex-app-04", lambda p: arrow(p, 456, 275, "black", "white")).verdict == "unchanged"


def test_letters_beside_a_pointer_are_not_read_twice(harmed):
    def pointed_at(picture):
        corners = (576, 861), (576, 883), (581, 877), (585, 887), (589, 885), (585, 876), (592, 876)
        ImageDraw.Draw(picture).polygon(corners, "white", "black")
        return picture.resize((1222, 1628), Image.Resampling.LANCZOS)

    assert harmed("copilot-01", pointed_at, "capture.png").verdict == "unchanged"


def test_a_blue_digit_of_a_link_is_no_cross(harmed):
    comparison = harmed(
        "codex-app-29", lambda p: p.resize((1084, 610), Image.Resampling.LANCZOS), "capture.png"
    )
    assert comparison.verdict == "unchanged"


def test_words_that_a_tooltip_puts_out_of_order_are_no_edit(harmed):
    comparison = harmed(
        "codex-cli-21",
        lambda p: tooltip(p, (577, 712, 639, 744), "Copy").crop((72, 332, 905, 793)),
        "capture.png",
    )
    assert edits(comparison) == []


def test_a_difference_is_not_left_out_with_a_picture_that_stands_before_it(shared, tmp_path):
    field = shared / "acceptance" / "cases" / "field"
    text = (field / "archives" / "018.jsonl").read_text(encoding="utf-8")
    (tmp_path / "log.jsonl").write_text(text.replace("A watercolor ill", "A watercolor mock ill"), "utf-8")
    comparison = forensics.diff(field / "screens" / "codex-app-28.jpg", tmp_path / "log.jsonl").comparison
    assert changes(comparison) == [("added", "", "mock")]


SCENES = {
    "a pointer takes letters": ("codex-app-04", lambda p: arrow(p, 227, 413, "white", "black")),
    "a pointer joins two lines": ("codex-app-07", lambda p: arrow(p, 179, 310, "white", "black")),
    "a tooltip's words agree": ("cascade-01", lambda p: tooltip(p, (1231, 319, 1472, 378), "Open in editor")),
    "a tooltip slices a line": ("cascade-01", lambda p: tooltip(p, (1168, 326, 1409, 385), "Open in editor")),
    "a tooltip has its bubble's shade": (
        "codex-vscode-01",
        lambda p: tooltip(p, (1092, 618, 1255, 658), "Open in editor").crop((136, 393, 1464, 1161)),
    ),
    "a tooltip passes for a cell": (
        "cursor-01",
        lambda p: tooltip(p, (1880, 616, 1993, 672), "Copy").crop((640, 532, 2401, 1043)),
    ),
    "a row follows a cropped line": ("copilot-01", lambda p: p.crop((0, 104, 803, 783))),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_disturbed_place_is_no_edit_and_does_not_count_as_seen(harmed, scene):
    comparison = harmed(*SCENES[scene])
    assert edits(comparison) == []
    assert comparison.coverage < 1
