"""The diff's second look at a screenshot. Every answer is cached, so a cached diff opens no image."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar

import msgspec

from forensics.model.pixels import Lattice, Patch, Symbol
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions
from forensics.recognition.worker import exact_recogniser

if TYPE_CHECKING:
    from forensics.screens.geometry.ink import Ink, Pixels

T = TypeVar("T")

# Doubled characters can collapse at their natural width, so every crop is also read stretched.
_STRETCHES = (1.0, 1.35)
_OPEN_PICTURES = 3


class _Picture:
    def __init__(self, path: str, sha256: str, time: float | None) -> None:
        import numpy as np

        from forensics.inputs.images import open_picture

        self.colours: Pixels = np.asarray(open_picture(path, sha256, time))

    @cached_property
    def ink(self) -> "Ink":
        from forensics.screens.geometry.page import written_ink

        return written_ink(self.colours)[0]


class PixelInspector:
    """It runs in the caller's process: a worker has already decoded each picture without harm."""

    def __init__(self, options: ReadOptions) -> None:
        # Only ppocr gives the odds of each character.
        self._options = replace(options, engine="ppocr")
        self._open = lru_cache(_OPEN_PICTURES)(_Picture)

    def read_again(self, screen: Screen, box: Box) -> list[Lattice]:
        def read(picture: _Picture) -> list[Lattice]:
            from forensics.screens.lines.crops import cut

            crops = (cut(picture.ink, box, _em(screen), stretch) for stretch in _STRETCHES)
            return [exact_recogniser(self._options).lattice(crop.pixels) for crop in crops]

        return self._cached(read, list[Lattice], screen, "lattices", box)

    def patch(self, screen: Screen, band: Box, line: Box) -> Patch:
        def inspect(picture: _Picture) -> Patch:
            from forensics.screens.inspection.patches import inspect_patch

            return inspect_patch(picture.colours, band, line, _em(screen))

        return self._cached(inspect, Patch, screen, "patch", band, line)

    def symbols(self, screen: Screen) -> tuple[Symbol, ...]:
        places = [*screen.icons, *_wide_spaces(screen)]

        def find(picture: _Picture) -> tuple[Symbol, ...]:
            from forensics.screens.inspection.symbols import find_symbols

            return find_symbols(picture.colours, screen.panel, places, _em(screen)) if screen.panel else ()

        return self._cached(find, tuple[Symbol, ...], screen, "symbols", screen.panel, places)

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._options)

    def _cached(self, look: Callable[[_Picture], T], shape: type[T], screen: Screen, *question: object) -> T:
        key = (screen.sha256, screen.time, screen.text_size, *question)
        if (kept := self._cache.get(*key)) is not None:
            return msgspec.convert(kept, shape)
        answer = look(self._open(screen.path, screen.sha256, screen.time))
        self._cache.put(msgspec.to_builtins(answer), *key)
        return answer


def _wide_spaces(screen: Screen) -> Iterator[Box]:
    """The recogniser passes over a small tick as if it were a space."""
    em = round(_em(screen))
    for line in screen.conversation_lines:
        starts = [*(word.box.left for word in line.words[1:]), min(line.box.right + 2 * em, screen.width)]
        for word, start in zip(line.words, starts, strict=True):
            if start - word.box.right > em:
                yield line.box._replace(left=word.box.right + 1, right=start - 1)


def _em(screen: Screen) -> float:
    assert screen.text_size, "a screen with words has a text size"
    return screen.text_size
