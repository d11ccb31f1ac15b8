"""Learns the conversation's colours, font and margins from the lines that the other record confirms."""

from collections.abc import Iterable, Sequence

from forensics.compare.tokens.screenshots import box_of, is_symbol, lines_of, shown, style_of
from forensics.compare.tokens.token import Token
from forensics.model.screen import LIST_MARKER, Line, Style

# In grey levels.
_GROUND_LEVELS = 7
_HUE_LEVELS = 45
# Shares of what a confirmed line has. Headings are brighter and larger.
_CONTRAST_SHARES = (0.8, 1.3)
_SIZE_SHARES = (0.85, 1.18)
_LARGEST_HEADING_SHARE = 1.9
# In font sizes.
_MARGIN_EM = 0.6
_DEEPEST_INDENT_EM = 4.5


def ground_step(style: Style, other: Style) -> int:
    return max(abs(one - two) for one, two in zip(style.ground, other.ground, strict=True))


def has_same_ground(style: Style, other: Style) -> bool:
    return ground_step(style, other) <= _GROUND_LEVELS


def has_same_size(style: Style, usual: Style) -> bool:
    largest = _LARGEST_HEADING_SHARE if style.is_bold else _SIZE_SHARES[1]
    return _SIZE_SHARES[0] <= style.size / usual.size <= largest


def has_same_ink(style: Style, usual: Style) -> bool:
    shift = [one - two for one, two in zip(style.ink, usual.ink, strict=True)]
    least, most = (share * usual.contrast for share in _CONTRAST_SHARES)
    return (
        max(shift) - min(shift) <= _HUE_LEVELS
        and least <= style.contrast
        and (style.is_bold or style.contrast <= most)
    )


def is_item(line: Line) -> bool:
    return LIST_MARKER.match(line.text) is not None or line.marker == "emoji"


class Setting:
    def __init__(self, confirmed: Iterable[Token]) -> None:
        # A long tooltip beside one short word gives that line its own style.
        self._lines = lines_of(
            [each for each in confirmed if has_same_ground(style_of(each), shown(each).line.style)]
        )

    def shares_a_margin(self, segment: Sequence[Token]) -> bool:
        """Lines of one text begin where others do, or where their words do after a marker."""
        line, reach = shown(segment[0]).line, _MARGIN_EM * shown(segment[0]).em
        own = (box_of(segment[0]).left, *[line.box.left] * bool(segment[0].opens))
        starts = (
            word.box.left
            for other in self._lines
            for word in other.words[: 1 + bool(other.marker or is_item(other))]
        )
        return any(abs(start - left) <= reach for start in starts for left in own)

    def has_ground_of(self, segment: Sequence[Token], levels: int = _GROUND_LEVELS) -> bool:
        return any(
            ground_step(style_of(token), line.style) <= levels for token in segment for line in self._lines
        )

    def is_on_usual_ground(self, line: Line) -> bool:
        return 3 * sum(has_same_ground(line.style, other.style) for other in self._lines) >= len(self._lines)

    def is_like(self, segment: Sequence[Token]) -> bool:
        """Whether some confirmed line has its background, colour, size, font, frame and margin."""
        line, em = shown(segment[0]).line, shown(segment[0]).em
        if all(map(is_symbol, segment)):
            return line.setting == "cell"
        alike = [other for other in self._lines if _is_set_like(segment, line, other)]
        if not alike or (line.marker == "icon" and all(other.marker != "icon" for other in alike)):
            return False
        # Claude Code colours the dot before a tool or a notice.
        dots = {other.words[0].style.is_coloured for other in alike if other.marker == "bullet"}
        if line.marker == "bullet" and line.words[0].style.is_coloured and dots == {False}:
            return False
        is_indented = is_item(line) and any(
            -_MARGIN_EM * em <= line.box.left - other.box.left <= _DEEPEST_INDENT_EM * em for other in alike
        )
        return line.setting == "cell" or line.role == "prompt" or is_indented or self.shares_a_margin(segment)


def _is_set_like(segment: Sequence[Token], line: Line, other: Line) -> bool:
    """Links and code have colours and faces of their own, so a third of its words are enough."""
    usual = other.style
    alike = sum(
        has_same_ground(style, usual)
        and has_same_ink(style, usual)
        and (len(token.key) < 3 or (has_same_size(style, usual) and style.is_monospace == usual.is_monospace))
        for token in segment
        for style in [style_of(token)]
    )
    is_framed_alike = "cell" in (line.setting, other.setting) or line.setting == other.setting
    return 3 * alike >= len(segment) and is_framed_alike
