"""Films an invented chat window as it runs. It draws with Pillow's own font, so it needs no browser."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

Kind = Literal["prompt", "prose", "row", "card"]
Block = tuple[Kind, str]

_GROUND, _FILL, _DESKTOP = "#181818", "#2b2b2b", "#35506b"
_INK = {"prompt": "#ffffff", "prose": "#ffffff", "row": "#858585", "card": "#9c9c9c"}
_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".webm": "VP90"}
_ARROW = ((0, 0), (0, 1.2), (0.28, 0.95), (0.48, 1.4), (0.66, 1.32), (0.47, 0.88), (0.85, 0.88))


@dataclass(frozen=True)
class State:
    blocks: tuple[Block, ...] = ()
    # How many pixels the user has scrolled back from the end.
    back: int = 0
    pointer: tuple[int, int] | None = None
    corner: tuple[int, int] = (0, 0)


@dataclass
class Film:
    """Change `blocks`, `back`, `pointer` or `corner`, then `hold` the picture."""

    window: tuple[int, int] = (720, 480)
    em: int = 18
    # Larger than the window for a recording of the whole desktop.
    desktop: tuple[int, int] | None = None
    blocks: list[Block] = field(default_factory=list)
    back: int = 0
    pointer: tuple[int, int] | None = None
    corner: tuple[int, int] = (0, 0)
    takes: list[tuple[State, float]] = field(default_factory=list)

    def hold(self, seconds: float) -> Self:
        self.takes.append((State(tuple(self.blocks), self.back, self.pointer, self.corner), seconds))
        return self

    def add(self, kind: Kind, text: str, seconds: float = 0.5) -> Self:
        self.blocks.append((kind, text))
        return self.hold(seconds)

    def put(self, index: int, text: str, seconds: float = 0.5) -> Self:
        self.blocks[index] = (self.blocks[index][0], text)
        return self.hold(seconds)

    def stream(self, text: str, step: int = 9) -> Self:
        """A new paragraph, `step` characters every tenth of a second."""
        self.blocks.append(("prose", ""))
        for end in range(step, len(text) + step, step):
            self.put(-1, text[:end], 0.1)
        return self

    def pictures(self, rate: int) -> Iterator[tuple[Image.Image, int]]:
        """Each picture, and how many frames it stays for."""
        clock = 0.0
        for state, seconds in self.takes:
            yield self.draw(state), round((clock + seconds) * rate) - round(clock * rate)
            clock += seconds

    def save(self, path: Path, rate: int = 10) -> Path:
        """A GIF has one frame a picture, so its rate is variable."""
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".gif":
            first, *rest = (
                self.draw(state).convert("L").point(lambda grey: grey & 0xF8) for state, _ in self.takes
            )
            delays = [round(1000 * seconds) for _, seconds in self.takes]
            first.save(path, save_all=True, append_images=rest, duration=delays)
            return path
        codec = cv2.VideoWriter.fourcc(*_CODECS[path.suffix])
        writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, rate, self.desktop or self.window)
        for picture, count in self.pictures(rate):
            pixels = cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
            for _ in range(count):
                writer.write(pixels)
        writer.release()
        return path

    def draw(self, state: State) -> Image.Image:
        screen = Image.new("RGB", self.desktop or self.window, _DESKTOP)
        screen.paste(self._window(replace(state, pointer=None)), state.corner)
        if state.pointer:
            outline = [(state.pointer[0] + x * self.em, state.pointer[1] + y * self.em) for x, y in _ARROW]
            ImageDraw.Draw(screen).polygon(outline, "black", "white", max(self.em // 12, 1))
        return screen

    def _window(self, state: State) -> Image.Image:
        (width, height), em = self.window, self.em
        picture = Image.new("RGB", self.window, _GROUND)
        bottom = height - 6 * em
        page = self._page(state.blocks)
        top = max(page.height - bottom - state.back, 0)
        picture.paste(page.crop((0, top, width, min(top + bottom, page.height))))
        draw = ImageDraw.Draw(picture)
        draw.rounded_rectangle((em, bottom + em // 2, width - em, height - em // 2), em, _FILL)
        draw.text((2 * em, bottom + 1.2 * em), "Ask for follow-up changes", _INK["row"], _font(em))
        draw.text((2 * em, bottom + 3.5 * em), "+   GPT-5.4 Medium", _INK["row"], _font(em))
        return picture

    def _page(self, blocks: tuple[Block, ...]) -> Image.Image:
        (width, _), em = self.window, self.em
        pitch, pad = round(1.55 * em), round(0.6 * em)
        lefts = {
            "prompt": width // 4,
            "prose": round(1.5 * em),
            "row": round(1.5 * em),
            "card": round(2.2 * em),
        }
        wrapped = [(kind, _wrapped(text, width - lefts[kind] - 2 * em, em)) for kind, text in blocks]
        heights = [len(lines) * pitch + 2 * pad * (kind in ("prompt", "card")) for kind, lines in wrapped]
        page = Image.new("RGB", (width, 2 * em + sum(heights) + em * len(heights)), _GROUND)
        draw, top = ImageDraw.Draw(page), em
        for (kind, lines), height in zip(wrapped, heights, strict=True):
            is_boxed = kind in ("prompt", "card")
            if is_boxed:
                draw.rounded_rectangle((lefts[kind] - pad, top, width - 1.5 * em, top + height), pad, _FILL)
            for number, line in enumerate(lines):
                draw.text((lefts[kind], top + pad * is_boxed + number * pitch), line, _INK[kind], _font(em))
            top += height + em
        return page


@cache
def _font(em: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(em)


@cache
def _wrapped(text: str, width: int, em: int) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and _font(em).getlength(f"{lines[-1]} {word}") > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines
