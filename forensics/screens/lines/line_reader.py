"""Reads a page's text on demand, each track once, so that most of the chrome is never read."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from forensics.labels import Labels
from forensics.model.pixels import Track
from forensics.model.source import Box
from forensics.screens.geometry.page import Page
from forensics.screens.lines.engine import Engine
from forensics.screens.lines.reading import Reading, read_track
from forensics.screens.lines.second_reading import with_second_reading
from forensics.screens.lines.tracks import centred_at_size, joined, reaching_out, tracks_of
from forensics.screens.lines.words import NOT_TEXT, Piece, band_of, pieces_of

_MOST_ROUNDS = 5
_SHORTEST_BORDER_EMS = 5
_SAME_GROUND_LEVELS = 6
# The text of a tooltip stands this near to a line that it covers, and nearer than the next line does.
_OVERLAY_REACH_EMS = 1.0


class PaneText(NamedTuple):
    pieces: list[Piece]
    # The stretches of its lines that are hidden.
    hidden: list[Box]


class LineReader:
    def __init__(self, page: Page, engine: Engine, labels: Labels) -> None:
        self._page, self._engine = page, engine
        self.labels = labels
        self._readings: dict[tuple[Track, int, int], Reading] = {}
        # What finding the layout has read.
        self.pieces: dict[Box, Piece] = {}

    def read(self, boxes: Iterable[Box], em: float) -> list[Piece]:
        """The gist of each box, as one piece."""
        return [self.pieces.get(box) or self.pieces.setdefault(box, self._gist(box, em)) for box in boxes]

    def text(self, boxes: Iterable[Box], em: float) -> str:
        return " ".join(piece.text for piece in self.read(boxes, em) if piece.words)

    def read_pane(self, fragments: Iterable[Box], panel: Box, em: float) -> PaneText:
        """Reads each line again until its track fits it, and reaches across whatever covers it."""
        ink = self._page.ink
        borders = [edge for edge in self._page.upright_edges if edge.height > _SHORTEST_BORDER_EMS * em]
        found = (self._sized(track, em, panel) for box in fragments for track in tracks_of(ink, box, em))
        tracks = joined(reaching_out(ink, track, _cell_of(track, borders, panel)) for track in found)
        for _ in range(_MOST_ROUNDS):
            cells = [_cell_of(track, borders, panel) for track in tracks]
            readings = [self._reading(track, cell) for track, cell in zip(tracks, cells, strict=True)]
            tracks = joined(reading.better_track(cell) for reading, cell in zip(readings, cells, strict=True))
        readings = _without_overlays(readings)
        readings = with_second_reading(self._page.colours, readings, self._engine)
        pieces = [piece for reading in readings for piece in pieces_of(ink, reading)]
        return PaneText(
            [piece for piece in pieces if not any(_is_part_of(piece, other) for other in pieces)],
            [
                band_of(each, left, right)
                for each in readings
                if not each.is_icons
                for left, right, _ in each.hidden
            ],
        )

    def _sized(self, track: Track, em: float, pane: Box) -> Track:
        """A small bubble is as tall as a heading, but its text has the usual size."""
        if track.size == em:
            return track
        choices = track, track._replace(size=em), centred_at_size(track, em)
        return max(choices, key=lambda each: self._reading(each, pane).sure_letters)

    def _reading(self, track: Track, pane: Box) -> Reading:
        key = track, max(track.left, pane.left), min(track.right, pane.right)
        if key not in self._readings:
            self._readings[key] = read_track(self._page.colours, track, self._engine.first, pane)
        return self._readings[key]

    def _gist(self, box: Box, em: float) -> Piece:
        track = next(tracks_of(self._page.ink, box, em), None)
        pieces = pieces_of(self._page.ink, self._reading(track, self._page.window)) if track else []
        if not pieces:
            return Piece(box, box.bottom, (), (), None)
        words = tuple(word for piece in pieces for word in piece.words)
        return Piece(box, pieces[0].baseline, words, (), pieces[0].marker)


def _is_part_of(piece: Piece, other: Piece) -> bool:
    """The tick inside an emoji, or an accent, can seem to be a line of its own."""
    if piece.box.shared_height(other.box) <= piece.box.height / 2 or len(piece.boxes) > 1:
        return False
    rank = (other.box.height, other.box.width, other.baseline) > (
        piece.box.height,
        piece.box.width,
        piece.baseline,
    )
    return rank and other.is_text and any(box.holds_middle_of(piece.box) for box in other.boxes)


def _cell_of(track: Track, borders: list[Box], panel: Box) -> Box:
    """A track is not read across a table's border: the next cell's lines may stand at other heights."""
    level = [round(edge.middle_x) for edge in borders if edge.top < track.baseline < edge.bottom]
    reach = track.size
    left = max((x + 2 for x in level if x < track.left + reach), default=panel.left)
    right = min((x - 2 for x in level if x > track.right - reach), default=panel.right)
    return (
        panel._replace(left=max(left, panel.left), right=min(right, panel.right)) if left < right else panel
    )


def _without_overlays(readings: list[Reading]) -> list[Reading]:
    """A tooltip's own words are no line. Seen from their baseline, it is the lines that look disturbed."""
    if not any(reading.hidden for reading in readings):
        return readings
    usual = median(reading.ground for reading in readings for _ in reading.clear_places or [0])
    ranks = {
        each: (
            bool(each.clear_places) and abs(each.ground - usual) <= _SAME_GROUND_LEVELS,
            len(each.clear_places),
        )
        for each in readings
    }
    return [
        each
        for each in readings
        if not any(
            ranks[each] < ranks[line] and _lies_on(each, line)
            for line in readings
            if each.hidden or line.hidden
        )
    ]


def _lies_on(reading: Reading, line: Reading) -> bool:
    size = max(reading.measured.size, line.measured.size)
    if abs(reading.measured.baseline - line.measured.baseline) > _OVERLAY_REACH_EMS * size:
        return False
    places = reading.clear_places or [glyph.x for glyph in reading.glyphs if glyph.text in NOT_TEXT]
    if not places:
        return line.track.left <= reading.track.left and reading.track.right <= line.track.right
    return 2 * sum(map(line.hides, places)) > len(places) or sum(map(reading.hides, line.clear_places)) > len(
        places
    )
