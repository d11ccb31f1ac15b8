"""What shows that an answer has ended: the row of icons under it, or blank space."""

from forensics.model.screen import Line, Screen
from forensics.model.source import Box
from forensics.screens.geometry.rows import bounds_of

_BLANK_EMS = 2.6
# The icons lie this close under the answer, and this close to a margin.
_ICON_DISTANCE_EMS = 3.5
_ICON_INSET_EMS = 3.0


def ends_blank(screen: Screen) -> bool:
    """Whether the pane has room for another line under its last, and nothing hides one."""
    assert screen.panel and screen.text_size
    last = max(line.box.bottom for line in screen.conversation_lines)
    is_hidden_below = any(box.middle_y > last for box in (*screen.unread, *screen.covers))
    return screen.panel.bottom - last > _BLANK_EMS * screen.text_size and not is_hidden_below


def ends_in_open_box(lines: list[Line], panel: Box) -> bool:
    """A composer that is cropped above its controls looks just like the box of a sent prompt."""
    frame = lines[-1].frame if lines else None
    return frame is not None and frame.bottom >= panel.bottom and lines[-1].role in ("prompt", None)


def icons_under(screen: Screen, line: Line) -> Box | None:
    """The buttons that apps draw under a finished turn, if they directly follow the line."""
    em, boxes = screen.text_size or 1.0, [each.box for each in screen.conversation_lines]
    lower = [box for box in boxes if box.middle_y > line.box.bottom]
    # A model's name or the time may share their row, further off. An icon just before a text is its marker.
    icons = [
        icon
        for icon in screen.icons
        if line.box.bottom < icon.top < line.box.bottom + _ICON_DISTANCE_EMS * em
        and not any(map(icon.grown(round(em), 0).overlaps, lower))
    ]
    if (
        len(icons) < 2
        or any(box.bottom < icons[0].middle_y for box in lower)
        or (screen.may_end_in_draft and not lower)
    ):
        return None
    row, text = bounds_of(icons), bounds_of(boxes)
    is_at_margin = min(row.left - text.left, text.right - row.right) < _ICON_INSET_EMS * em
    return row if is_at_margin and row.height < 2 * em else None
