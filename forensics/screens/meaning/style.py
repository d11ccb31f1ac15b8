"""How a row of the conversation looks: its contrast, its font, its marker and the box that it stands in."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from forensics.model.screen import Word
from forensics.model.source import Box
from forensics.screens.geometry.branches import Branch
from forensics.screens.geometry.ink import inked_part, runs, within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.geometry.shapes import is_caret, is_solid, is_squarish
from forensics.screens.geometry.strokes import VIVID_LEVELS
from forensics.screens.lines.crops import strength
from forensics.screens.lines.words import Piece

Marker = Literal["dot", "caret", "bar", "emoji", "icon"]
"""What stands before a row's first word. An app's `icon` is a thin outline, and an `emoji` is full colour."""

# A frame is higher than a code chip, unless the viewport slices it.
_LOWEST_FRAME_EMS = 1.8
_LOWEST_SLICED_FRAME_EMS = 1.6
_NARROWEST_FRAME_EMS = 2
_SLICED_AT_TOP_EMS = 2
_TOUCHING_PX = 2
_LOWEST_PANE_EMS = 4
_BEHIND_COMPOSER_EMS = 3
_NEARLY_ALL_SHARE = 0.9

_CHARACTERS_PER_VOTE = 3
_MARKER_GAP_EMS = 0.3
_WIDEST_MARKER_EMS = 1.6
_LARGEST_DOT_EMS = 0.85
_LARGEST_UNREAD_DOT_EMS = 0.45
_NARROWEST_BAR_EMS = 0.2
_EMOJI_COLOUR_SHARE = 0.33
_BRANCH_REACH_EMS = 3


@dataclass(frozen=True)
class StyledRow:
    words: tuple[Word, ...]
    box: Box
    # Where its ink begins, marker and all.
    start: int
    # Grey levels between the strokes of its typical word and their background.
    strength: float
    # The same for its first word.
    first_strength: float
    # Red, green and blue of the typical strokes.
    colour: tuple[float, ...]
    # The grey level behind it.
    ground: float
    is_monospace: bool | None
    marker: Marker | None
    # The bubble or card that it stands in: the innermost and the outermost.
    frame: Box | None
    outer_frame: Box | None
    cell: Box | None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def frames_of(page: Page, panel: Box, text: list[Box], em: float) -> list[Box]:
    """Bubbles, cards and bands, smallest first. Code chips are too low, and the pane itself is too wide."""
    if not text:
        return []
    width = bounds_of(text).width
    frames = [
        band for band in page.highlights if band.width > _NEARLY_ALL_SHARE * width and band.overlaps(panel)
    ]
    for box in page.boxes:
        if not box.overlaps(panel) or box.width <= _NARROWEST_FRAME_EMS * em:
            continue
        inner = panel.grown(-_TOUCHING_PX, -_TOUCHING_PX)
        is_sliced = box.top <= panel.top + _SLICED_AT_TOP_EMS * em or box.bottom >= inner.bottom
        is_pane = box.left <= inner.left and box.right >= inner.right and box.height > _LOWEST_PANE_EMS * em
        holds_all = box.width > width and all(map(box.holds_middle_of, text))
        # No card runs on behind the composer.
        runs_on = box.bottom > panel.bottom + _BEHIND_COMPOSER_EMS * em and box.height > panel.height / 2
        is_ground = is_pane or runs_on or (holds_all and box.height > _NEARLY_ALL_SHARE * panel.height)
        is_high = box.height > (_LOWEST_SLICED_FRAME_EMS if is_sliced else _LOWEST_FRAME_EMS) * em
        if (is_high or box.width > _NEARLY_ALL_SHARE * panel.width) and not is_ground:
            frames.append(box)
    if (top := _box_at_top(page, panel, width, em)) and not any(map(top.holds_middle_of, frames)):
        frames.append(top)
    return sorted(frames, key=lambda box: box.width * box.height)


def _box_at_top(page: Page, panel: Box, width: int, em: float) -> Box | None:
    """An outline that is pinned to the panel's top, or sliced by it, whose inside leaks into the ground."""
    reach = _SLICED_AT_TOP_EMS * em
    sides = sorted(
        edge
        for edge in page.upright_edges
        if panel.left < edge.middle_x < panel.right
        and edge.top < panel.top + reach < edge.bottom < panel.middle_y
    )
    # A table has more sides than two.
    if len(sides) != 2 or abs(sides[0].bottom - sides[1].bottom) > em:
        return None
    box = sides[0].union(sides[1]).grown(0, round(em / 2)).clipped(panel)
    return box if box.width > _NEARLY_ALL_SHARE * width else None


def style_of(page: Page, pieces: list[Piece], frames: list[Box], cell: Box | None, em: float) -> StyledRow:
    words = tuple(word for piece in pieces for word in piece.words)
    box = bounds_of(word.box for word in words)
    strengths = [(strength(page.ink, word.box), word) for word in words]
    votes = sorted((each, word.box) for each, word in strengths for _ in word.text[::_CHARACTERS_PER_VOTE])
    typical_strength, typical = votes[len(votes) // 2]
    core = within(page.ink.depth, typical) >= typical_strength
    holding = [
        frame
        for frame in frames
        if frame.holds_middle_of(box) and frame.shared_width(box) > _NEARLY_ALL_SHARE * box.width
    ]
    marker = _marker(page, pieces[0].box, words[0], em)
    if branch := _branch_before(page, box, em):
        place = Box(branch.box.left, box.top, branch.box.right, box.bottom)
        words = (Word(branch.text, place, (1.0,) * len(branch.text), place), *words)
        box = box.union(place)
    return StyledRow(
        words,
        box,
        min(pieces[0].box.left, box.left),
        typical_strength,
        strengths[0][0],
        tuple(within(page.colours, typical)[core].mean(axis=0).tolist()),
        _ground(page, box),
        max(pieces, key=lambda piece: piece.box.width).is_monospace,
        marker,
        holding[0] if holding else None,
        holding[-1] if holding else None,
        cell,
    )


def _ground(page: Page, box: Box) -> float:
    return cv2.mean(within(page.ink.grey, box), cv2.bitwise_not(within(page.ink.mask, box)))[0]


def _branch_before(page: Page, line: Box, em: float) -> Branch | None:
    level = (
        branch
        for branch in page.branches
        if 0 <= line.left - branch.box.right < _BRANCH_REACH_EMS * em and branch.box.shared_height(line) > 0
    )
    return max(level, key=lambda branch: branch.box.shared_height(line), default=None)


def _marker(page: Page, piece: Box, first: Word, em: float) -> Marker | None:
    spans = runs(within(page.ink.mask, piece).max(axis=0))
    gaps = (end for (_, end), (start, _) in pairwise(spans) if start - end >= _MARKER_GAP_EMS * em)
    right = (
        first.box.left if piece.left < first.box.left < piece.right else piece.left + next(gaps, piece.width)
    )
    box = inked_part(page.ink.mask, piece._replace(right=right))
    if box is None or box.width > _WIDEST_MARKER_EMS * em:
        return None
    shape, was_read = within(page.ink.mask, box), box.right > first.box.left
    if was_read and first.text[0].isalnum():
        is_small = box.height < _LARGEST_UNREAD_DOT_EMS * em
        return "dot" if is_small and is_squarish(shape) and box.right < first.box.right else None
    if is_caret(shape):
        return "caret"
    if is_squarish(shape) and is_solid(shape) and box.height < _LARGEST_DOT_EMS * em:
        return "dot"
    if is_solid(shape) and box.height > 2 * box.width > 2 * _NARROWEST_BAR_EMS * em and first.text != "|":
        return "bar"
    vivid = np.ptp(within(page.colours, box), axis=2) > VIVID_LEVELS
    if is_squarish(shape) and vivid.mean() > _EMOJI_COLOUR_SHARE:
        return "emoji"
    return None if was_read else "icon"
