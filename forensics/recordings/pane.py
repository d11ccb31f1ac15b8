"""Settles the conversation's pane over many frames, since one frame alone may mislead the layout."""

from collections.abc import Iterator, Sequence

from forensics.model.screen import Screen
from forensics.model.source import Box

_LEAST_VOTES = 3
_LEAST_SHARED_WIDTH = 0.7
_SAME_EDGE_EM = 1.5
_RECENT_FRAMES = 30


def settled_pane(screens: Sequence[Screen]) -> Box | None:
    """The pane that most of the latest frames of one scene agree on."""
    panels = [screen.panel for screen in screens[-_RECENT_FRAMES:] if screen.panel]
    votes = {panel: sum(_is_same_pane(panel, other) for other in panels) for panel in panels}
    best = max(votes, key=votes.__getitem__, default=None)
    return best if best and votes[best] >= _LEAST_VOTES and 2 * votes[best] > len(panels) else None


def corrections(screens: Sequence[Screen]) -> Iterator[tuple[int, Box]]:
    """The frames of one scene whose layout the others contradict, each with the panel to read instead."""
    reach = _RECENT_FRAMES // 2
    for index, screen in enumerate(screens):
        start = max(index - reach, 0)
        pane = settled_pane(screens[start : index + reach])
        if pane is None:
            continue
        earlier, later = (
            next((other.panel for other in side if other.panel and _is_same_pane(other.panel, pane)), None)
            for side in (screens[start:index][::-1], screens[index + 1 : index + reach])
        )
        if screen.panel is None or not _is_same_pane(screen.panel, pane):
            yield index, later or earlier or pane
        elif (
            earlier
            and later
            and _is_level(earlier, later, screen)
            and not _is_level(screen.panel, later, screen)
        ):
            # A composer that has grown makes the panel shorter, and rightly.
            yield index, later._replace(bottom=min(later.bottom, screen.panel.bottom))


def _is_same_pane(one: Box, other: Box) -> bool:
    return one.shared_width(other) >= _LEAST_SHARED_WIDTH * max(one.width, other.width)


def _is_level(one: Box, other: Box, screen: Screen) -> bool:
    slack = _SAME_EDGE_EM * (screen.text_size or 0)
    return abs(one.top - other.top) <= slack and abs(one.bottom - other.bottom) <= slack
