"""Finds where lines of text run, roughly. The reader then corrects each baseline, size and end."""

from collections.abc import Iterable, Iterator

import numpy as np

from forensics.model.pixels import Track
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, runs, within

# Between the baseline and the top of an x, each row has at least this share of the fullest row's ink.
_DENSE_SHARE = 0.42
# A box this high may hold two lines that a pointer has joined.
_TWO_LINES_EMS = 1.9
_LOWEST_BODY_EMS = 0.3
_CAPITAL_EMS = 0.76
_SHORT_EMS = 3
_TOP_INK_SHARE = 0.1
_HEADING_TIMES = 1.3
_MARGIN_EMS = 0.6
_SAME_BASELINE_EMS = 0.3
_NARROW_GAP_EMS = 1.5
_REACH_EMS = 3
_SAME_GROUND_LEVELS = 8


def tracks_of(ink: Ink, box: Box, em: float) -> Iterator[Track]:
    profile = np.count_nonzero(within(ink.mask, box), axis=1)
    if not profile.any():
        return
    dense = runs(profile >= _DENSE_SHARE * profile.max())
    bodies = [(top, end) for top, end in dense if end - top >= _LOWEST_BODY_EMS * em]
    margin = round(_MARGIN_EMS * em)
    if box.height > _TWO_LINES_EMS * em and len(bodies) > 1:
        yield from (Track(box.left - margin, box.right + margin, box.top + end, em) for _, end in bodies)
        return
    # A lone 7 or T is dense only at its top.
    end = (
        max(dense[-1][1], min(len(profile), round(_CAPITAL_EMS * em)))
        if box.width < _SHORT_EMS * em
        else dense[-1][1]
    )
    size = (end - int(np.argmax(profile >= _TOP_INK_SHARE * profile.max()))) / _CAPITAL_EMS
    is_heading = size > _HEADING_TIMES * em and box.width > 2 * size
    yield Track(box.left - margin, box.right + margin, box.top + end, size if is_heading else em)


def centred_at_size(track: Track, size: float) -> Track:
    return track._replace(baseline=track.baseline - _CAPITAL_EMS * (track.size - size) / 2, size=size)


def reaching_out(ink: Ink, track: Track, cell: Box) -> Track:
    """Another ground right beside the letters may be a cover, and the reader must see more of it."""
    half, reach = round(_MARGIN_EMS * track.size / 2), round(_REACH_EMS * track.size)
    band = Box(
        track.left, round(track.baseline - _CAPITAL_EMS * track.size), track.right, round(track.baseline)
    )
    ground = _shade(ink, band.grown(0, half))
    sides = band._replace(right=track.left + half), band._replace(left=track.right - half)
    left, right = (reach * (abs(_shade(ink, side, ground) - ground) > _SAME_GROUND_LEVELS) for side in sides)
    return track._replace(
        left=min(max(track.left - left, cell.left), track.left),
        right=max(min(track.right + right, cell.right), track.right),
    )


def _shade(ink: Ink, box: Box, default: int = 0) -> int:
    grey = within(ink.grey, box)[::2].ravel()
    return int(np.partition(grey, len(grey) // 2)[len(grey) // 2]) if len(grey) else default


def joined(tracks: Iterable[Track]) -> list[Track]:
    """Tracks that share a baseline and nearly meet become one, which is set as the longest of them."""
    kept: list[Track] = []
    for track in sorted(tracks, key=lambda track: (track.left - track.right, track)):
        while meeting := next((other for other in kept if _meet(track, other)), None):
            kept.remove(meeting)
            longer = max(meeting, track, key=lambda each: each.right - each.left)
            track = longer._replace(left=min(track.left, meeting.left), right=max(track.right, meeting.right))
        kept.append(track)
    return kept


def _meet(one: Track, other: Track) -> bool:
    return (
        abs(one.baseline - other.baseline) <= _SAME_BASELINE_EMS * min(one.size, other.size)
        and max(one.left, other.left) - min(one.right, other.right) < _NARROW_GAP_EMS * one.size
    )
