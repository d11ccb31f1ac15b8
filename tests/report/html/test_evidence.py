import base64
import io
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from forensics.documents.base import inputs_of
from forensics.inputs.files import discover
from forensics.model.change import Change, Comparison
from forensics.model.pane import Pane
from forensics.model.review import Review
from forensics.model.source import Box, Source
from forensics.report.html.evidence import evidence_page
from forensics.report.html.pictures import pictures_of


@pytest.fixture
def visit(browser, tmp_path):
    context = browser.new_context(offline=True)

    def open_page(result, **options):
        path = tmp_path / "evidence.html"
        path.write_text(evidence_page(result, **options), encoding="utf-8")
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()


def bytes_of(uri):
    return base64.b64decode(uri.partition(",")[2])


def colour_of(page, selector, name):
    text = page.locator(selector).first.evaluate("(node, name) => getComputedStyle(node)[name]", name)
    return [float(part) for part in text.partition("(")[2].rstrip(")").split(",")[:3]]


def test_the_page_holds_all_that_a_reader_needs(visit, edited_diff):
    page = visit(edited_diff)
    assert page.inner_text("h1") == edited_diff.comparison.summary
    assert (page.inner_text("#change-1 del"), page.inner_text("#change-1 ins")) == ("L305", "L385")
    for words in ("rollout.jsonl, line 10", "cutpoint L305 became L385", "17.3 nats"):
        assert words in page.inner_text("#change-1")
    assert "not counted as an edit" in page.inner_text("#change-3")
    assert page.locator("figure .mark").count() == 4
    assert page.locator("figure .skipped").count() == 1
    assert page.locator(".anomaly del").all_inner_texts() == ["Yes,", "Sorry."]
    hashes = [file.sha256 for file in edited_diff.inputs]
    for words in ("99% of", "Searched the web", "rollout.jsonl, line 13", "1.2.3", *hashes):
        assert words in page.inner_text("main")


def test_a_crop_is_the_very_pixels_enlarged(visit, edited_diff):
    image = visit(edited_diff).locator("#change-1 image")
    left, top, width, height = (int(image.get_attribute(name)) for name in ("x", "y", "width", "height"))
    area = Box(left, top, left + width, top + height)
    changed = edited_diff.comparison.changes[1].before_source.box
    original = Image.open(edited_diff.before[0]).convert("RGB").crop(area)
    assert changed.clipped(area) == changed
    assert Image.open(io.BytesIO(bytes_of(image.get_attribute("href")))).tobytes() == original.tobytes()
    assert image.bounding_box()["width"] > width


def test_the_page_holds_the_pane_and_links_to_nothing_else(visit, edited_diff):
    page = visit(edited_diff)
    assert Image.open(io.BytesIO(bytes_of(page.get_attribute("figure image", "href")))).size == (1340, 1000)
    for node in page.locator("[href], [src]").all():
        target = node.get_attribute("href")
        assert target.startswith("data:") or page.locator(target).count() == 1


def test_a_whole_picture_is_the_file_itself(edited_diff):
    own = base64.b64encode(Path(edited_diff.before[0]).read_bytes()).decode()
    assert (own in evidence_page(edited_diff, "whole"), own in evidence_page(edited_diff)) == (
        True,
        False,
    )


def test_markup_in_inputs_stays_text(visit, diff_saying):
    markup = "\"'><img src=x onerror=alert(1)><script>document.body.remove()</script></title>&amp;"
    page = visit(diff_saying(markup + "\u202e"))
    assert page.locator("main img, main script, [onerror]").count() == 0
    for selector in ("h1", "del", "ins", ".uncompared td"):
        assert page.inner_text(selector) == markup + "\\u202e"


def test_the_keyboard_goes_from_a_change_to_its_screenshot_and_back(visit, edited_diff):
    page = visit(edited_diff)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**#screenshot-1")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**#change-1")
    assert page.evaluate("document.activeElement.id") == "change-1"


@pytest.mark.parametrize(
    ("media", "scheme", "light_ink"),
    [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)],
)
def test_ink_follows_the_theme_but_prints_dark(visit, edited_diff, media, scheme, light_ink):
    page = visit(edited_diff)
    page.emulate_media(media=media, color_scheme=scheme)
    assert (min(colour_of(page, "del", "color")) > 128) == light_ink
    assert (min(colour_of(page, "del", "backgroundColor")) > 128) != light_ink


def test_long_words_fit_a_narrow_window(visit, edited_diff, diff_saying):
    for result in (edited_diff, diff_saying("x" * 300)):
        page = visit(result)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_pictures_can_be_left_out(edited_diff):
    assert "data:image" in evidence_page(edited_diff)
    assert "data:image" not in evidence_page(edited_diff, "none")


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: Image.new("RGB", (2080, 1520)).save(path)])
def test_a_screenshot_that_changed_since_is_not_shown(edited_diff, harm):
    harm(Path(edited_diff.before[0]))
    page = evidence_page(edited_diff)
    assert "data:image" not in page
    assert "moved or changed since it was compared" in page


def test_files_of_one_name_are_told_apart(visit, edited_diff, tmp_path):
    later = shutil.copy(edited_diff.before[0], tmp_path)
    sources = [Source(path, box=Box(1052, 790, 1116, 818)) for path in (edited_diff.before[0], later)]
    result = replace(
        edited_diff,
        after=(later,),
        inputs=inputs_of(discover([tmp_path])[0]),
        comparison=Comparison("edited", 1, (Change("changed", "L305", "L385", *sources),)),
    )
    names = visit(result).locator(".change bdi").all_inner_texts()
    assert names == [str(Path("my run/shot-1.png")), str(Path(tmp_path.name, "shot-1.png"))]


def test_the_command_never_takes_in_other_screenshots(visit, edited_diff):
    def command(result):
        texts = visit(result).locator("main > pre").all_inner_texts()
        return shlex.split(texts[0])[2:] if texts else None

    (shot,), (log,) = edited_diff.before, edited_diff.after
    tesseract = replace(edited_diff, review=Review(command="forensics review . --engine tesseract"))
    assert command(tesseract) == [shot, log, "--engine", "tesseract"]
    folder = Path(shot).parent
    two = replace(edited_diff, before=(shot, str(shutil.copy(shot, folder / "shot-2.png"))))
    assert command(two) == [str(folder)]
    shutil.copy(shot, folder / "another run.png")
    assert command(two) == [*two.before, log, "--out", "results/repeat"]
    assert command(replace(two, before=(shot,), after=two.before)) is None


@pytest.mark.parametrize("name", ["turned.jpg", "plain.tiff"])
def test_a_file_that_browsers_draw_otherwise_is_encoded_again(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6 if name == "turned.jpg" else 1
    Image.new("RGB", (300, 100)).save(tmp_path / name, exif=exif)
    (file,), _ = discover([tmp_path / name])
    outside = Box(900, 900, 910, 910)
    pictures = pictures_of((file.path, None), file.sha256, Pane(None), [outside], whole=True)
    drawn = Image.open(io.BytesIO(bytes_of(pictures.overview.uri)))
    assert (drawn.format, drawn.size) == ("JPEG", (100, 300) if name == "turned.jpg" else (300, 100))
    assert pictures.overview.area == Box(0, 0, *drawn.size)
    assert not pictures.crops
