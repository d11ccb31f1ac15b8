"""Finds what an app draws under its text: panes, bubbles and cards, and the straight edges between them."""

from dataclasses import dataclass

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, outlines, rectangle

# The palest card stands about six grey levels from its pane.
_STEP = 3


@dataclass(frozen=True)
class Surface:
    """A connected area of one flat shade. Text and whatever else lies on it are holes."""

    box: Box
    shade: int
    area: int
    # It runs along all four sides of its box, as a card or a bubble does.
    is_boxy: bool


def find_surfaces(grey: Pixels, em: float) -> list[Surface]:
    step = max(1, round(em / 13))
    # A window wider than the step, so that no hairline falls between two samples.
    spread = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((step + 1, step + 1), np.uint8))
    flat = cv2.compare(np.ascontiguousarray(spread[::step, ::step]), np.array([_STEP]), cv2.CMP_LE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    is_large = (stats[:, 2] * step >= 1.2 * em) & (stats[:, 3] * step >= 1.2 * em)
    surfaces = []
    for label in (np.flatnonzero(is_large[1:]) + 1).tolist():
        x, y, width, height, area = stats[label].tolist()
        patch = labels[y : y + height, x : x + width]
        row = y + min(2, height - 1)
        column = x + int(np.argmax(labels[row, x : x + width] == label))
        box = Box(x * step, y * step, (x + width) * step, (y + height) * step)
        shade = int(grey[row * step, column * step])
        surfaces.append(Surface(box, shade, area * step * step, _is_boxy(patch, label)))
    return surfaces


def _is_boxy(patch: Pixels, label: int) -> bool:
    """One side may be ragged, where the viewport slices a line or a button lies over it."""
    level = [(side == label).any(axis=0).mean() for side in (patch[:3], patch[-3:])]
    upright = [(side == label).any(axis=1).mean() for side in (patch[:, :3], patch[:, -3:])]
    return bool(max(level) > 0.7 and min(level) > 0.35 and min(upright) > 0.3)


def find_level_edges(grey: Pixels, em: float) -> list[Box]:
    """Rules, and the tops and bottoms of boxes."""
    return _edges(grey, round(4 * em), max(1, round(em / 7)))


def find_upright_edges(grey: Pixels, em: float) -> list[Box]:
    turned = _edges(cv2.transpose(grey), round(1.9 * em), max(1, round(em / 7)))
    return [Box(box.top, box.left, box.bottom, box.right) for box in turned]


def _edges(grey: Pixels, length: int, stride: int) -> list[Box]:
    sampled = np.ascontiguousarray(grey[:, ::stride])
    if min(sampled.shape) < 3:
        return []
    across = cv2.absdiff(sampled[2:, 1:], sampled[:-2, 1:])
    along = cv2.absdiff(sampled[1:-1, 1:], sampled[1:-1, :-1])
    # Letters change along the line as much as across it. An edge does not.
    straight = cv2.compare(across, cv2.add(cv2.add(along, along), np.array([float(_STEP)])), cv2.CMP_GT)
    long = cv2.morphologyEx(straight, cv2.MORPH_OPEN, rectangle(length // stride, 1))
    joined = cv2.morphologyEx(long, cv2.MORPH_CLOSE, rectangle(7, 3))
    return [
        Box(box.left * stride, box.top + 1, (box.right + 1) * stride, box.bottom + 1)
        for box in outlines(joined)
    ]
