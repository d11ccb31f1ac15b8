"""How a row of the conversation looks: its contrast, its font and the box that it stands in."""

from dataclasses import dataclass

import numpy as np

from forensics.model.screen import Word
from forensics.model.source import Box
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.lines.crops import strength
from forensics.screens.lines.words import Piece


@dataclass(frozen=True)
class StyledRow:
    words: tuple[Word, ...]
    box: Box
    # Grey levels between the strokes of its typical word and their background.
    strength: float
    # Red, green and blue of those strokes.
    colour: tuple[float, ...]
    is_monospace: bool | None
    has_leading_icon: bool
    # The bubble or card that it stands in: the innermost and the outermost.
    frame: Box | None
    outer_frame: Box | None
    cell: Box | None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def frames_of(page: Page, panel: Box, text: list[Box], em: float) -> list[Box]:
    """Bubbles and cards, smallest first. Code chips are too low, and the pane itself is too wide."""
    if not text:
        return []
    width = bounds_of(text).width
    frames = []
    for surface in page.surfaces:
        box = surface.box
        is_sliced = box.top <= panel.top + 2 * em or box.bottom >= panel.bottom - 2
        is_pane = box.left <= panel.left + 2 and box.right >= panel.right - 2 and box.height > 4 * em
        holds_all = sum(map(box.holds_middle_of, text)) == len(text) and box.width > width
        # No card runs on behind the composer.
        runs_on = box.bottom > panel.bottom + 3 * em and box.height > 0.5 * panel.height
        is_ground = is_pane or runs_on or (holds_all and box.height > 0.9 * panel.height)
        is_high = box.height > (1.6 if is_sliced else 1.95) * em or box.width > 0.9 * panel.width
        if surface.is_boxy and is_high and box.width > 2 * em and box.overlaps(panel) and not is_ground:
            frames.append(box)
    return sorted(frames, key=lambda box: box.width * box.height)


def style_of(page: Page, pieces: list[Piece], frames: list[Box], cell: Box | None) -> StyledRow:
    words = tuple(word for piece in pieces for word in piece.words)
    box = bounds_of(word.box for word in words)
    by_strength = sorted((strength(page.ink, word.box), word.box) for word in words for _ in word.text[::3])
    typical_strength, typical = by_strength[len(by_strength) // 2]
    core = within(page.ink.depth, typical) >= typical_strength
    colour = within(page.colours, typical)[core].mean(axis=0) if core.any() else np.zeros(3)
    holding = [
        frame for frame in frames if frame.holds_middle_of(box) and frame.shared_width(box) > 0.9 * box.width
    ]
    return StyledRow(
        words,
        box,
        typical_strength,
        tuple(colour.tolist()),
        max(pieces, key=lambda piece: piece.box.width).is_monospace,
        any(icon.right <= box.left for piece in pieces for icon in piece.icons),
        holding[0] if holding else None,
        holding[-1] if holding else None,
        cell,
    )
