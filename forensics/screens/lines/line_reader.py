"""Reads fragments on demand, each once, so that most of the chrome never reaches the engine."""

import math
from collections.abc import Iterable

from forensics.model.screen import SURE
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink
from forensics.screens.lines.crops import FULL_HEIGHT, cut
from forensics.screens.lines.engine import Engine, Glyph
from forensics.screens.lines.words import Group, Piece, groups_of, piece_of

_WIDER_TIMES = 1.2
_CREDIT_TIMES = 1.3
_SHAPELY = frozenset("'\"‘’“”-–—")
_SURE_OF_SHAPELY = 0.4
_LONG_WORD_CHARACTERS = 8


class LineReader:
    def __init__(self, ink: Ink, engine: Engine) -> None:
        self._ink = ink
        self._engine = engine
        self._first_readings: dict[Box, list[Group]] = {}
        self.pieces: dict[Box, Piece] = {}

    def read(self, boxes: Iterable[Box], em: float) -> list[Piece]:
        wanted = list(boxes)
        new = [box for box in dict.fromkeys(wanted) if box not in self.pieces]
        for box, glyphs in zip(new, self._glyphs(new, em, self._engine.rows), strict=True):
            groups = groups_of(self._ink, box, glyphs, em)
            self._first_readings[box] = groups
            self.pieces[box] = piece_of(self._ink, box, groups, em)
        return [self.pieces[box] for box in wanted]

    def read_carefully(self, boxes: Iterable[Box], em: float) -> list[Piece]:
        """For the conversation. Finding the layout needs no more than the gist."""
        wanted = list(boxes)
        self.read(wanted, em)
        for box in wanted:
            groups = self._first_readings.pop(box, None)
            if groups and self._engine.rows < FULL_HEIGHT and (spans := _doubtful_spans(groups)):
                self.pieces[box] = piece_of(self._ink, box, self._read_again(box, groups, spans, em), em)
        return [self.pieces[box] for box in wanted]

    def text(self, boxes: Iterable[Box], em: float) -> str:
        return " ".join(piece.text for piece in self.read(boxes, em) if piece.words)

    def _read_again(
        self, piece: Box, groups: list[Group], spans: list[tuple[int, int]], em: float
    ) -> list[Group]:
        """Reads doubtful words larger and wider. The surer of the two readings stands."""
        boxes = [piece._replace(left=groups[first].left, right=groups[end - 1].right) for first, end in spans]
        readings = self._glyphs(boxes, em, FULL_HEIGHT, _WIDER_TIMES)
        groups = list(groups)
        for (first, end), box, glyphs in reversed(list(zip(spans, boxes, readings, strict=True))):
            again = groups_of(self._ink, box, glyphs, em)
            if again and _sureness(again) > _sureness(groups[first:end]):
                groups[first:end] = again
        return groups

    def _glyphs(self, boxes: list[Box], em: float, rows: int, stretch: float = 1.0) -> list[list[Glyph]]:
        crops = [cut(self._ink, box, em, stretch, rows) for box in boxes]
        readings = self._engine.read([crop.pixels for crop in crops])
        return [
            [glyph._replace(x=crop.page_x(glyph.x)) for glyph in glyphs]
            for crop, glyphs in zip(crops, readings, strict=True)
        ]


def _doubtful_spans(groups: list[Group]) -> list[tuple[int, int]]:
    """A short word brings its neighbours, which the recogniser needs."""
    doubtful = [at for at, group in enumerate(groups) if len(group.glyphs) > 1 and _is_doubtful(group)]
    # Blurred or sliced text gets no better.
    if len(doubtful) > 2 + len(groups) / 2:
        return []
    spans: list[tuple[int, int]] = []
    for at in doubtful:
        reach = len(groups[at].glyphs) < _LONG_WORD_CHARACTERS
        first = spans.pop()[0] if spans and at - reach < spans[-1][1] else max(at - reach, 0)
        spans.append((first, min(at + reach + 1, len(groups))))
    return spans


def _is_doubtful(group: Group) -> bool:
    """A quote or dash is often torn between two shapes, which are one to every later stage."""
    return any(
        glyph.confidence < (_SURE_OF_SHAPELY if glyph.text in _SHAPELY else SURE) for glyph in group.glyphs
    )


def _sureness(groups: list[Group]) -> float:
    """A reading must not win by leaving out a hard character, so each one that it holds earns a little."""
    return math.prod(glyph.confidence * _CREDIT_TIMES for group in groups for glyph in group.glyphs)
