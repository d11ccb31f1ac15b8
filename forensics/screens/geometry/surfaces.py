"""Finds what an app draws under its text: panes, bubbles and cards, and the straight edges between them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, outlines, rectangle, runs

# The palest card stands about six grey levels from its pane.
FLAT_LEVELS = 3
_SAMPLES_PER_EM = 13
_SMALLEST_SIDE_EMS = 1.2
# A box runs along this much of its better level side, its worse one, and each upright side.
_SIDE_SAMPLES = 3
_BOXY_SHARES = (0.7, 0.35, 0.3)
# A button of a box's own shade that touches it makes a neck, no wider than this.
_WIDEST_NECK_EMS = 3.5
_NARROWEST_NECKED_EMS = 10
_TALLEST_NECKED_EMS = 30

_SHORTEST_LEVEL_EDGE_EMS = 4
_SHORTEST_UPRIGHT_EDGE_EMS = 1.9
_EDGE_SAMPLES_PER_EM = 7
_EDGE_GAP = rectangle(7, 3)


@dataclass(frozen=True)
class Surface:
    """A connected area of one flat shade. Text and whatever else lies on it are holes."""

    box: Box
    shade: int
    area: int
    # It runs along all four sides of its box, as a card or a bubble does.
    is_boxy: bool


def find_surfaces(grey: Pixels, em: float) -> list[Surface]:
    step = max(1, round(em / _SAMPLES_PER_EM))
    # A window wider than the step, so that no hairline falls between two samples.
    spread = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((step + 1, step + 1), np.uint8))
    flat = cv2.compare(np.ascontiguousarray(spread[::step, ::step]), np.array([FLAT_LEVELS]), cv2.CMP_LE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    sides = np.minimum(stats[1:, cv2.CC_STAT_WIDTH], stats[1:, cv2.CC_STAT_HEIGHT])
    surfaces = []
    for label in (np.flatnonzero(sides * step >= _SMALLEST_SIDE_EMS * em) + 1).tolist():
        for (left, top, right, bottom), area in _parts(labels, label, stats[label].tolist(), em / step):
            patch = labels[top:bottom, left:right]
            row = min(_SIDE_SAMPLES, len(patch)) - 1
            shade = grey[(top + row) * step, (left + int(np.argmax(patch[row] == label))) * step]
            box = Box(left * step, top * step, right * step, bottom * step)
            surfaces.append(Surface(box, int(shade), area * step * step, _is_boxy(patch, label)))
    return surfaces


def _parts(labels: Pixels, label: int, stats: list[int], em: float) -> Iterator[tuple[Box, int]]:
    """The box and area of a patch, or of the boxes in it that only a neck joins."""
    x, y, width, height, area = stats
    if width < _NARROWEST_NECKED_EMS * em or height > _TALLEST_NECKED_EMS * em:
        yield Box(x, y, x + width, y + height), area
        return
    own = labels[y : y + height, x : x + width] == label
    lefts, rights = own.argmax(axis=1), width - own[:, ::-1].argmax(axis=1)
    for top, bottom in runs(rights - lefts > _WIDEST_NECK_EMS * em):
        if bottom - top >= _SMALLEST_SIDE_EMS * em:
            left, right = int(lefts[top:bottom].min()), int(rights[top:bottom].max())
            yield Box(x + left, y + top, x + right, y + bottom), int(np.count_nonzero(own[top:bottom]))


def _is_boxy(patch: Pixels, label: int) -> bool:
    """One side may be ragged, where the viewport slices a line or a button lies over it."""
    depth, (better, worse, side) = _SIDE_SAMPLES, _BOXY_SHARES
    level = [(edge == label).any(axis=0).mean() for edge in (patch[:depth], patch[-depth:])]
    upright = [(edge == label).any(axis=1).mean() for edge in (patch[:, :depth], patch[:, -depth:])]
    return bool(max(level) > better and min(level) > worse and min(upright) > side)


def find_level_edges(grey: Pixels, em: float) -> list[Box]:
    """Rules, and the tops and bottoms of boxes."""
    stride = max(1, round(em / _EDGE_SAMPLES_PER_EM))
    return _edges(np.ascontiguousarray(grey[:, ::stride]), round(_SHORTEST_LEVEL_EDGE_EMS * em), stride)


def find_upright_edges(grey: Pixels, em: float) -> list[Box]:
    stride = max(1, round(em / _EDGE_SAMPLES_PER_EM))
    turned = _edges(cv2.transpose(grey[::stride]), round(_SHORTEST_UPRIGHT_EDGE_EMS * em), stride)
    return [Box(box.top, box.left, box.bottom, box.right) for box in turned]


def _edges(sampled: Pixels, length: int, stride: int) -> list[Box]:
    if min(sampled.shape) <= 2:
        return []
    across = cv2.absdiff(sampled[2:, 1:], sampled[:-2, 1:])
    along = cv2.absdiff(sampled[1:-1, 1:], sampled[1:-1, :-1])
    # Letters change along the line as much as across it. An edge does not.
    straight = cv2.compare(across, cv2.convertScaleAbs(along, alpha=2, beta=FLAT_LEVELS), cv2.CMP_GT)
    long = cv2.morphologyEx(straight, cv2.MORPH_OPEN, rectangle(length // stride, 1))
    return [
        Box(box.left * stride, box.top + 1, (box.right + 1) * stride, box.bottom + 1)
        for box in outlines(cv2.morphologyEx(long, cv2.MORPH_CLOSE, _EDGE_GAP))
    ]
