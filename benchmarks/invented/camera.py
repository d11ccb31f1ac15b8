"""Photographs invented windows in Chromium."""

import io
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.invented.chat import Chat
from benchmarks.invented.looks import Look
from benchmarks.invented.page import window_html
from benchmarks.invented.shot import Shot, Word, scaled
from forensics.model.source import Box

_MEASURE = (Path(__file__).parent / "templates" / "measure.js").read_text(encoding="utf-8")
_SCROLL = """top => {
    const scroller = document.getElementById("scroller"), jump = document.getElementById("jump");
    scroller.scrollTop = top;
    const atEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
    if (jump) jump.hidden = atEnd;
    return atEnd;
}"""
_MARK = """([shape, left, top, width, height]) => {
    const mark = document.getElementById("thread").appendChild(document.createElement("div"));
    mark.className = `cover mark ${shape}`;
    mark.style.cssText = `left:${left}px; top:${top}px; width:${width}px; height:${height}px`;
}"""
# The padding that window.css gives a window on a wallpaper or in its shadow.
_MARGINS = (112, 100)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or else the one that `playwright install chromium` fetches."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


def photograph(
    browser: Browser, chat: Chat, look: Look, *, overlap: float = 0.25, marks: Random | None = None
) -> list[Shot]:
    """Scrolls from top to bottom. Shots share at least `overlap` of their height; `marks` adds red ink."""
    across, down = _MARGINS if look.frame in ("wallpaper", "shadow") else (0, 0)
    page = browser.new_page(
        viewport={"width": look.width + across, "height": look.height + down}, device_scale_factor=look.scale
    )
    try:
        page.set_content(window_html(chat, look))
        layout = page.evaluate(_MEASURE)
        if marks:
            _annotate(page, layout, marks)
        height = layout["view"][3] - layout["view"][1]
        hidden = max(layout["thread"][3] - layout["thread"][1] - height, 0)
        steps = math.ceil(hidden / (height * (1 - overlap)))
        return [_shoot(page, look, math.ceil(hidden * step / max(steps, 1))) for step in range(steps + 1)]
    finally:
        page.close()


def _annotate(page: Page, layout: dict[str, Any], random: Random) -> None:
    numbers = [word for word in layout["words"] if word["part"] and any(map(str.isdigit, word["text"]))]
    for word in random.sample(numbers, min(len(numbers), 2)):
        left, top, right, bottom = word["box"]
        place = (left - layout["thread"][0] - 9, top - layout["thread"][1] - 5)
        shape = random.choice(("box", "oval", "underline"))
        page.evaluate(_MARK, [shape, *place, right - left + random.uniform(18, 70), bottom - top + 9])


def _shoot(page: Page, look: Look, top: int) -> Shot:
    at_end = page.evaluate(_SCROLL, top)
    layout = page.evaluate(_MEASURE)
    image = Image.open(io.BytesIO(page.screenshot(omit_background=look.frame == "shadow")))
    view, thread, panel = (scaled(layout[name], look.scale) for name in ("view", "thread", "panel"))
    covers = [scaled(cover, look.scale) for cover in layout["covers"]]
    words = []
    for found in layout["words"]:
        box, elided = scaled(found.pop("box"), look.scale), found.pop("elided")
        if box.overlaps(view):
            whole = box.clipped(view) == box and not elided and not any(map(box.overlaps, covers))
            words.append(Word(**found, box=box.clipped(view), whole=whole))
    column = Box(thread.left, view.top, thread.right, view.bottom)
    shot = Shot(image, column, tuple(words), look.size * look.scale, at_end)
    if look.frame == "thread":
        return shot.cropped(column.grown(round(14 * look.scale), 0).clipped(panel))
    return shot.cropped(panel) if look.frame == "panel" else shot
