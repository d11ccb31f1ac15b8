"""Groups boxes by their height on the page."""

from collections.abc import Iterable

from forensics.model.source import Box


def rows_of(boxes: Iterable[Box]) -> list[list[Box]]:
    """Boxes that stand level with each other, left to right, in rows from the top."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle_y):
        widest = max(rows[-1], key=lambda other: other.width) if rows else None
        if widest and box.shared_height(widest) > min(box.height, widest.height) / 2:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row) for row in rows]


def bounds_of(boxes: Iterable[Box]) -> Box:
    first, *rest = boxes
    return first.union(*rest)


def gutters_of(boxes: Iterable[Box], width: float) -> list[tuple[int, int]]:
    """The upright strips, at least `width` wide, that have boxes on both sides and none inside."""
    gutters: list[tuple[int, int]] = []
    reach = None
    for box in sorted(boxes):
        if reach is not None and box.left - reach >= width:
            gutters.append((reach, box.left))
        reach = max(box.right, reach or 0)
    return gutters
