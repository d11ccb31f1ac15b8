"""The geometry of one screenshot, found before any text is read."""

from dataclasses import dataclass

import cv2

from forensics.model.source import Box
from forensics.screens.geometry.fragments import Fragment, find_fragments
from forensics.screens.geometry.highlights import lift_highlights
from forensics.screens.geometry.ink import SMALLEST_CELL_PX, Ink, Pixels, estimate_em, find_blots, find_ink
from forensics.screens.geometry.strokes import erase_strokes
from forensics.screens.geometry.surfaces import Surface, find_level_edges, find_surfaces, find_upright_edges
from forensics.screens.geometry.window import find_window

_BACKGROUND_CELLS_PER_EM = 5


@dataclass(frozen=True)
class Page:
    colours: Pixels
    ink: Ink
    # The size of the commonest text. Every distance in the layout rules is a multiple of it.
    em: float
    # The picture without its wallpaper. Blots outside it are dropped.
    window: Box
    blots: list[Box]
    fragments: list[Fragment]
    surfaces: list[Surface]
    level_edges: list[Box]
    upright_edges: list[Box]
    # Bands behind highlighted lines.
    highlights: list[Box]

    @property
    def boxes(self) -> list[Box]:
        """Panes, bubbles and cards."""
        return [surface.box for surface in self.surfaces if surface.is_boxy]

    def px(self, ems: float) -> int:
        return round(ems * self.em)

    def fragments_in(self, box: Box) -> list[Fragment]:
        return [fragment for fragment in self.fragments if box.holds_middle_of(fragment.box)]

    def text_in(self, box: Box, wider_than_ems: float = 0) -> list[Box]:
        """The boxes of its fragments."""
        return [part.box for part in self.fragments_in(box) if part.box.width > wider_than_ems * self.em]

    def blots_in(self, box: Box) -> list[Box]:
        level = (blot for blot in self.blots if blot.top <= box.bottom and box.top <= blot.bottom)
        return [blot for blot in level if box.holds_middle_of(blot)]


def find_geometry(colours: Pixels) -> Page:
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    ink = find_ink(grey, SMALLEST_CELL_PX)
    blots = find_blots(ink.mask)
    em = estimate_em(blots)
    if (cell := round(em / _BACKGROUND_CELLS_PER_EM)) > SMALLEST_CELL_PX:
        ink = find_ink(grey, cell)
        blots = find_blots(ink.mask)
    highlights = lift_highlights(ink, blots, em)
    erase_strokes(ink, blots, em)
    surfaces = find_surfaces(ink.grey, em)
    window = find_window(ink.grey, surfaces, em)
    blots = find_blots(ink.mask)
    if window != ink.bounds:
        blots = [blot for blot in blots if window.holds(blot)]
    level, upright = find_level_edges(ink.grey, em), find_upright_edges(ink.grey, em)
    fragments = find_fragments(blots, em, upright)
    return Page(colours, ink, em, window, blots, fragments, surfaces, level, upright, highlights)
