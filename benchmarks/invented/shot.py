"""A screenshot together with the truth about it, and the harm that it can come to."""

import io
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageFilter

from benchmarks.invented.covers import COVERS
from forensics.model.source import Box


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    # prompt, prose, row, tool_output, timer, or label for a notice, a code block's language and the like.
    role: str
    # The turn's index as text if this is part of an answer, "extra" for its extra report, else None.
    part: str | None
    # How many of that part's `letters` come before it.
    offset: int
    block: int
    spaced: bool
    # False if it is sliced, elided or covered.
    whole: bool


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    role: str
    whole: bool


@dataclass(frozen=True)
class Shot:
    image: Image.Image
    conversation: Box
    words: tuple[Word, ...]
    # The prose's font size in this image's pixels.
    text_pixels: float
    # True if the end of the last turn, and room below it, is in view.
    shows_end: bool
    jpeg_quality: int | None = None

    @property
    def lines(self) -> list[Line]:
        """The visible lines in reading order. A table reads cell by cell."""
        starts = [i for i, pair in enumerate(pairwise(self.words), 1) if not _same_line(*pair)]
        runs = [self.words[start:end] for start, end in pairwise([0, *starts, len(self.words)]) if end]
        return [
            Line(
                "".join(" " * word.spaced + word.text for word in run).strip(),
                Box.union(*(word.box for word in run)),
                run[0].role,
                all(word.whole for word in run),
            )
            for run in runs
        ]

    def cropped(self, box: Box) -> "Shot":
        def moved(inner: Box) -> Box:
            left, top, right, bottom = inner.clipped(box)
            return Box(left - box.left, top - box.top, right - box.left, bottom - box.top)

        words = tuple(
            replace(word, box=moved(word.box), whole=word.whole and word.box.clipped(box) == word.box)
            for word in self.words
            if word.box.overlaps(box)
        )
        return replace(
            self,
            image=self.image.crop(box),
            conversation=moved(self.conversation),
            words=words,
            shows_end=self.shows_end and box.bottom >= self.conversation.bottom,
        )

    def shrunk(self, factor: float) -> "Shot":
        size = (round(self.image.width * factor), round(self.image.height * factor))
        return replace(
            self,
            image=self.image.resize(size, Image.Resampling.BICUBIC),
            conversation=scaled(self.conversation, factor),
            words=tuple(replace(word, box=scaled(word.box, factor)) for word in self.words),
            text_pixels=self.text_pixels * factor,
        )

    def blurred(self, radius: float) -> "Shot":
        return replace(self, image=self.image.filter(ImageFilter.GaussianBlur(radius)))

    def covered(self, cover: str, at: Box) -> "Shot":
        """`cover` is one of `COVERS`."""
        image = self.image.copy()
        harmed = COVERS[cover](image, at, self.text_pixels)
        words = tuple(
            replace(word, whole=word.whole and not word.box.overlaps(harmed)) for word in self.words
        )
        is_above_end = harmed.bottom <= max((word.box.top for word in words if word.part), default=0)
        return replace(self, image=image, words=words, shows_end=self.shows_end and is_above_end)

    def save(self, stem: Path) -> Path:
        """Writes `stem` with .png or .jpg added."""
        path = stem.with_name(stem.name + (".jpg" if self.jpeg_quality else ".png"))
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.jpeg_quality:
            white = Image.new("RGBA", self.image.size, "white")
            flat = Image.alpha_composite(white, self.image.convert("RGBA"))
            flat.convert("RGB").save(path, quality=self.jpeg_quality)
        else:
            self.image.save(path, compress_level=3)
        return path


def save_small(png: Image.Image | bytes, path: Path) -> None:
    """Saves with a palette, for pictures that are committed. Flat windows lose nothing visible."""
    image = Image.open(io.BytesIO(png)) if isinstance(png, bytes) else png
    path.parent.mkdir(parents=True, exist_ok=True)
    palette = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    palette.save(path, optimize=True)


def scaled(edges: tuple[float, ...], factor: float) -> Box:
    return Box(*(round(edge * factor) for edge in edges))


def _same_line(first: Word, second: Word) -> bool:
    return first.block == second.block and first.box.top <= second.box.middle_y <= first.box.bottom
