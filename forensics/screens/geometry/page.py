"""The geometry of one screenshot, found before any text is read."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from forensics.model.source import Box
from forensics.screens.geometry.fragments import Fragment, find_fragments
from forensics.screens.geometry.ink import SMALLEST_CELL, Ink, Pixels, estimate_em, find_blots, find_ink
from forensics.screens.geometry.strokes import erase_strokes
from forensics.screens.geometry.surfaces import Surface, find_level_edges, find_surfaces, find_upright_edges


@dataclass(frozen=True)
class Page:
    colours: Pixels
    ink: Ink
    # The size of the commonest text. Every distance in the layout rules is a multiple of it.
    em: float
    blots: list[Box]
    fragments: list[Fragment]
    surfaces: list[Surface]
    level_edges: list[Box]
    upright_edges: list[Box]
    # Patches where someone drew on the capture.
    marks: list[Box]

    def fragments_in(self, box: Box) -> list[Fragment]:
        return [fragment for fragment in self.fragments if box.holds_middle_of(fragment.box)]


def written_ink(colours: Pixels) -> tuple[Ink, float, list[Box]]:
    """The ink without rules and frames, the text size, and the patches of drawn marks."""
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    ink = find_ink(grey, SMALLEST_CELL)
    blots = find_blots(ink.mask)
    em = estimate_em(blots)
    if (cell := round(em / 5)) > SMALLEST_CELL:
        ink = find_ink(grey, cell)
        blots = find_blots(ink.mask)
    return ink, em, erase_strokes(ink, colours, blots, em)


def find_geometry(picture: Image.Image) -> Page:
    colours = np.asarray(picture)
    ink, em, marks = written_ink(colours)
    blots = find_blots(ink.mask)
    upright = find_upright_edges(ink.grey, em)
    fragments = find_fragments(blots, em, upright)
    surfaces = find_surfaces(ink.grey, em)
    return Page(colours, ink, em, blots, fragments, surfaces, find_level_edges(ink.grey, em), upright, marks)
