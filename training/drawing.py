"""Draws invented pages in Chromium, and keeps each line's pixels with the place of every character."""

import json
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import Browser, Playwright, sync_playwright

from forensics.screens.geometry.ink import Pixels
from training.alphabet import label_of
from training.fonts import Fonts
from training.pages import Page

# The columns of `Line.glyphs`.
LEFT, RIGHT, TOP, BOTTOM, MONOSPACE, STRUCK, BOLD = range(7)
# Hinting and subpixel order, as on macOS, Linux and Windows. Pages take turns by their seed.
_RENDERINGS = (("none", "none"), ("none", "none"), ("slight", "rgb"), ("full", "rgb"), ("slight", "none"))
_MEASURE = (Path(__file__).parent / "measure.js").read_text()
_FONTCONFIG = """<fontconfig><include>/etc/fonts/fonts.conf</include><match target="font">
<edit name="rgba"><const>{order}</const></edit><edit name="hintstyle"><const>hint{hinting}</const></edit>
<edit name="lcdfilter"><const>lcddefault</const></edit></match></fontconfig>"""
_PAGE_WIDTH_EMS = 39


@dataclass(frozen=True)
class Line:
    text: str
    # A row for each character of `text`.
    glyphs: Pixels
    baseline: float
    size: float
    # Where upright borders cross it.
    borders: tuple[float, ...]


@dataclass(frozen=True)
class Drawing:
    png: bytes
    lines: list[Line]

    def colours(self) -> Pixels:
        return cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR_RGB)


def draw_into(folder: Path, seeds: range, fonts: Fonts) -> None:
    """Pages that are there already are kept, so an interrupted run goes on."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed, drawing in draw([seed for seed in seeds if not (folder / f"{seed}.pickle").exists()], fonts):
        (folder / f"{seed}.pickle").write_bytes(pickle.dumps(drawing))


def draw(seeds: list[int], fonts: Fonts) -> Iterator[tuple[int, Drawing]]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        # Fonts in files load only into a page that is a file too.
        blank = Path(scratch, "blank.html")
        blank.write_text(f"<!doctype html><meta charset=utf-8><style>{fonts.css}</style>", "utf-8")
        for turn, rendering in enumerate(_RENDERINGS):
            if own := [seed for seed in seeds if seed % len(_RENDERINGS) == turn]:
                with _chromium(playwright, *rendering, Path(scratch)) as browser:
                    yield from _draw_with(browser, blank, own, fonts)


@contextmanager
def _chromium(playwright: Playwright, hinting: str, order: str, scratch: Path) -> Iterator[Browser]:
    settings = scratch / "fonts.conf"
    settings.write_text(_FONTCONFIG.format(hinting=hinting, order=order))
    flags = [
        f"--font-render-hinting={hinting}",
        "--enable-lcd-text" if order == "rgb" else "--disable-lcd-text",
    ]
    flags += ["--enable-font-subpixel-positioning"] * (hinting != "full")
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        args=flags,
        env={**os.environ, "FONTCONFIG_FILE": str(settings)},
    )
    yield browser
    browser.close()


def _draw_with(
    browser: Browser, blank: Path, seeds: list[int], fonts: Fonts
) -> Iterator[tuple[int, Drawing]]:
    tab = browser.new_page()
    tab.goto(blank.as_uri())
    for seed in seeds:
        rng = Random(seed)
        # Half are as on a Retina display, and half as on an ordinary one.
        size = round(rng.choice((rng.uniform(11, 17), rng.uniform(11, 21), rng.uniform(20, 32))) * 2) / 2
        tab.set_viewport_size({"width": round(_PAGE_WIDTH_EMS * size), "height": 600})
        tab.evaluate("html => { document.body.outerHTML = html }", Page(rng, fonts).html(size))
        measured = json.loads(tab.evaluate(_MEASURE))
        yield (
            seed,
            Drawing(tab.screenshot(full_page=True), list(_lines(measured["glyphs"], measured["borders"]))),
        )


def _lines(glyphs: list[list[Any]], borders: list[list[float]]) -> Iterator[Line]:
    for _, block in groupby(glyphs, key=lambda glyph: glyph[1]):
        rows: list[list[list[Any]]] = []
        for glyph in sorted(block, key=lambda glyph: glyph[6]):
            if not rows or glyph[6] - rows[-1][-1][6] > glyph[7] / 2:
                rows.append([])
            rows[-1].append(glyph)
        for row in rows:
            if inked := sorted(
                (glyph for glyph in row if label_of(glyph[0]) != " "), key=lambda glyph: glyph[2]
            ):
                yield _line(sorted(row, key=lambda glyph: glyph[2]), inked, borders)


def _line(row: list[list[Any]], inked: list[list[Any]], borders: list[list[float]]) -> Line:
    row = [glyph for glyph in row if inked[0][2] <= glyph[2] <= inked[-1][2]]
    baseline, size = (median(glyph[column] for glyph in inked) for column in (6, 7))
    return Line(
        "".join(label_of(glyph[0]) for glyph in row),
        np.array([[*glyph[2:6], *glyph[8:]] for glyph in row], np.float32),
        baseline,
        size,
        tuple(sorted({round(x) for x, top, bottom in borders if top < baseline < bottom})),
    )
