"""Measures how a screenshot sets its text: widths, spacing, baselines, and where a turn ends."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from forensics.compare.tokens.screenshots import seen
from forensics.compare.tokens.token import Side, Token
from forensics.model.screen import Line, Screen, Word, is_tall
from forensics.model.source import Box

# In font sizes.
_CAPITAL_EM = 0.76
_USUAL_PITCH_EM = 1.45
_USUAL_SPACE_EM = 0.3
_INSET_EM = 1.7
_ICON_ROW_INSET_EM = 3.0
_TALLEST_ICON_EM = 1.6
_ICON_ROW_DISTANCE_EM = 3.5
# One icon, such as a scroll button, is no row.
_ICON_ROW_HEIGHTS = 2.0
# In heights of an ascender, above and below the baseline.
_BAND_TOP, _BAND_FOOT = 1.08, 0.32
_DESCENDERS = frozenset("gjpqyQJ(),;[]{}/|@$_")
_ADVANCES = (
    dict.fromkeys("iljI.,:;'|!’", 0.5) | dict.fromkeys("ftr()[]/- ", 0.7) | dict.fromkeys("mwMW%@", 1.5)
)


class Typography:
    """Of one screenshot, in its pixels."""

    def __init__(self, screen: Screen) -> None:
        self.em = em = screen.text_size or 1.0
        lines = screen.conversation_lines
        words = [word for line in lines for word in line.words if word.text]
        gaps = [b.box.left - a.box.right for line in lines for a, b in pairwise(line.words)]
        steps = [baseline(b) - baseline(a) for a, b in pairwise(lines) if a.block == b.block]
        self.space = median(gaps) if len(gaps) > 4 else _USUAL_SPACE_EM * em
        self.pitch = median([step for step in steps if step > em] or [_USUAL_PITCH_EM * em])
        self.left = prose_margin(screen)
        panel = screen.panel or Box(0, 0, screen.width, screen.height)
        widest = max(line.box.right for line in lines)
        self.right = max(widest, panel.right - min(max(self.left - panel.left, 0), round(em)))
        self._is_monospace = _spread(words, True) < _spread(words, False)
        self._scale = median(word.box.width / _advance(word.text, self._is_monospace) for word in words)

    def width(self, text: str) -> float:
        return self._scale * _advance(text, self._is_monospace)


def _advance(text: str, is_monospace: bool) -> float:
    if is_monospace:
        return len(text)
    return sum(
        _ADVANCES.get(char, 2.0 if char > "\u2600" else 1.2 if char.isupper() else 1.0) for char in text
    )


def _spread(words: Sequence[Word], is_monospace: bool) -> float:
    scales = [word.box.width / _advance(word.text, is_monospace) for word in words]
    usual = median(scales)
    return median(abs(scale / usual - 1) for scale in scales)


def stands_on_baseline(text: str) -> bool:
    return _DESCENDERS.isdisjoint(text) and any(map(str.isalnum, text))


def baseline(line: Line) -> float:
    standing = [word.box.bottom for word in line.words if stands_on_baseline(word.text)]
    return median(standing) if standing else line.box.bottom - 0.2 * line.box.height


def ascent(line: Line, em: float) -> float:
    tops = [word.box.top for word in line.words if is_tall(word.text)]
    return baseline(line) - median(tops) if tops else _CAPITAL_EM * em


def band_of(line: Line, em: float, left: float, right: float) -> Box:
    """From the ascenders to the descenders, as most of the line's words have them."""
    base, height = baseline(line), min(max(ascent(line, em), 0.9 * _CAPITAL_EM * em), 2 * em)
    # Where a cover has joined two lines, a later word can lie further left.
    start, end = sorted((round(left), round(right)))
    return Box(
        start, round(base - _BAND_TOP * height), max(end, start + 2), round(base + _BAND_FOOT * height)
    )


def prose_margin(screen: Screen) -> int:
    return min((line.box.left for line in screen.conversation_lines if line.role == "prose"), default=0)


def is_inset(token: Token) -> bool:
    """A paragraph starts at the column's margin, and the text of a card or notice further in."""
    screen, line, _, _ = glimpse = seen(token)
    return line.box.left > prose_margin(screen) + _INSET_EM * glimpse.em


def icon_row_under(token: Token) -> int | None:
    """The top of the icons that apps draw under a finished turn, if they directly follow the token's line."""
    screen, line, _, _ = glimpse = seen(token)
    em, lines = glimpse.em, screen.conversation_lines
    lower = [each.box for each in lines if each.box.middle_y > line.box.bottom]
    reach = line.box.bottom + _ICON_ROW_DISTANCE_EM * em
    icons = [
        box
        for box in screen.icons
        if line.box.bottom < box.top < reach and 0.5 < box.height / em < _TALLEST_ICON_EM
        if box not in screen.unread
    ]
    # A model's name or the time may share their row, further off. An icon just before a text is its bullet.
    icons = [
        box for box in icons if not any(map(box.grown(2 * box.height, 0).overlaps, (*lower, *screen.covers)))
    ]
    if (
        not icons
        or any(box.bottom < icons[0].middle_y for box in lower)
        or (screen.may_end_in_draft and not lower)
    ):
        return None
    row = icons[0].union(*icons)
    margins = min(each.box.left for each in lines), max(each.box.right for each in lines)
    is_at_margin = (
        row.left < margins[0] + _ICON_ROW_INSET_EM * em or row.right > margins[1] - _ICON_ROW_INSET_EM * em
    )
    is_row = row.width > _ICON_ROW_HEIGHTS * row.height and row.height < _TALLEST_ICON_EM * em
    return row.top if is_at_margin and is_row else None


def ends_turn(side: Side, token: Token) -> bool:
    return token.glimpse is not None and side.ends_line(token) and icon_row_under(token) is not None


def is_open_between(side: Side, first: int, last: int) -> bool:
    """Whether nothing can lie unseen between two tokens. An index past the end stands for the lower edge."""
    inside = side.tokens[max(first, 0) : last + 1]
    if first < 0 or len({token.scroll for token in inside}) > 1 or any(token.hidden for token in inside):
        return False
    screen = seen(inside[-1]).screen
    if side.at(last) is None and not (screen.ends_blank or ends_turn(side, inside[-1])):
        return False
    boxes = [seen(token).line.box for token in inside if seen(token).screen is screen]
    area = boxes[0].union(*boxes)._replace(left=0, right=screen.width)
    return not any(map(area.overlaps, (*screen.covers, *screen.unread)))
