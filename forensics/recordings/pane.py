"""Settles the conversation's pane over many frames, since one frame alone may mislead the layout."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.recordings.tracking import TextTrack, Tracked

_LEAST_VOTES = 3
_LEAST_SHARED_WIDTH = 0.7
_RECENT_FRAMES = 30
# The layout overlooks a composer more often than it imagines one.
_OUTSIDE_SHARE = 0.4

_Place = tuple[TextTrack, int]
"""Some text, at one height on the screen."""


@dataclass(slots=True)
class ReadFrame:
    screen: Screen
    until: float
    tracked: list[Tracked]
    scene: int
    is_damaged: bool


def settled_pane(frames: Sequence[ReadFrame]) -> Box | None:
    """The pane that most of the latest frames of one scene agree on."""
    panels = [frame.screen.panel for frame in frames[-_RECENT_FRAMES:] if frame.screen.panel]
    votes = {panel: sum(_is_same_pane(panel, other) for other in panels) for panel in panels}
    best = max(votes, key=votes.__getitem__, default=None)
    return best if best and votes[best] >= _LEAST_VOTES and 2 * votes[best] > len(panels) else None


def corrections(frames: Sequence[ReadFrame]) -> Iterator[tuple[ReadFrame, Box]]:
    """The frames of one scene whose layout the others contradict, each with the panel to read instead."""
    panels = [_in_right_pane(frames, index) for index in range(len(frames))]
    chrome = _chrome(frames, panels)
    for frame, panel in zip(frames, panels, strict=True):
        if panel and (panel := _without(chrome, frame, panel)) != frame.screen.panel:
            yield frame, panel


def _in_right_pane(frames: Sequence[ReadFrame], index: int) -> Box | None:
    reach, own = _RECENT_FRAMES // 2, frames[index].screen.panel
    near = range(max(index - reach, 0), min(index + reach, len(frames)))
    pane = settled_pane(frames[near.start : near.stop])
    if pane is None or (own and _is_same_pane(own, pane)):
        return own
    others = (frames[other].screen.panel for other in sorted(near, key=lambda other: abs(other - index)))
    return next(other for other in others if other and _is_same_pane(other, pane))


def _is_same_pane(one: Box, other: Box) -> bool:
    return one.shared_width(other) >= _LEAST_SHARED_WIDTH * max(one.width, other.width)


def _chrome(frames: Sequence[ReadFrame], panels: Sequence[Box | None]) -> dict[_Place, Box]:
    """Text that many frames put above or below their panel, with the panel of one that does."""
    seen: Counter[_Place] = Counter()
    outside: defaultdict[_Place, list[Box]] = defaultdict(list)
    for frame, panel in zip(frames, panels, strict=True):
        for each in frame.tracked:
            if panel and each.box.shared_width(panel) > 0:
                seen[each.track, each.box.top] += 1
                if each.box.shared_height(panel) <= 0:
                    outside[each.track, each.box.top].append(panel)
    return {
        place: others[len(others) // 2]
        for place, others in outside.items()
        if len(others) >= max(2, _OUTSIDE_SHARE * seen[place])
    }


def _without(chrome: dict[_Place, Box], frame: ReadFrame, panel: Box) -> Box:
    top, bottom = panel.top, panel.bottom
    for each in (each for each in frame.tracked if panel.holds_middle_of(each.box)):
        other = chrome.get((each.track, each.box.top))
        if other and each.box.top < other.top:
            top = max(top, other.top)
        elif other:
            bottom = min(bottom, other.bottom)
        elif each.track.is_pinned_at(each.box):
            bottom = min(bottom, each.box.top - each.box.height)
    return panel._replace(top=top, bottom=bottom) if top < bottom else panel
