"""Finds words painted over in the background's colour. They leave a gap, while edited text closes up."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Postfix, Prefix

from forensics.compare.proof.place import Place
from forensics.compare.tokens.screenshots import box_of, is_sure, shown
from forensics.compare.tokens.token import Token, ends_sentence, key_of, text_of
from forensics.compare.tokens.typography import Typography
from forensics.normalise import strict
from forensics.screens.meaning.ending import icons_under

# In font sizes.
_WIDEST_SPACE_EM = 0.9
_NARROWEST_HOLE_EM = 0.3
EDGE_EM = 0.9
_CHIP_PADDING_EM = 0.4
_FURTHEST_LINE_EM = 3.8
_WIDE_SPACES = 1.5
# A word as short as this often begins another by chance.
_LONGEST_CHANCE_LETTERS = 5
# Widths are estimates, so words fit where this share of them does.
_FITTING_SHARE = 0.75
# In line pitches: the least that a paragraph adds, and the error of measuring.
_PARAGRAPH_PITCHES = 0.25
_PITCH_TOLERANCE = 0.35


def has_hole(place: Place, typography: Typography) -> bool:
    """Whether the screenshot has room for the words that it lacks."""
    if not _is_remnant(place):
        return False
    em, recorded = typography.em, typography.width(text_of(place.rival))
    missing = max(recorded - typography.width(text_of(place.own)), _NARROWEST_HOLE_EM * em)
    allowed = typography.space + min(
        max(_FITTING_SHARE * missing, _NARROWEST_HOLE_EM * em), _WIDEST_SPACE_EM * em
    )
    if any(gap > allowed for line in place.lines for gap in gaps_in(line)):
        return True
    above, below = place.anchor(-1), place.anchor(1)
    if len(place.lines) == 1 and above and below:
        return False
    baselines = [shown(line[0]).line.baseline for line in place.lines]
    if any(lower - upper > _FURTHEST_LINE_EM * em for upper, lower in pairwise(baselines)) or _reaches_side(
        place
    ):
        return True
    last = [above, *place.own][-1]
    spare = _spare_lines(place, typography)
    opening = [token for token in place.rival if token.opens]
    if (
        spare >= 0
        and place.is_inside
        and opening
        and (len(opening) > 1 or opening[0].is_code)
        and not place.own
    ):
        # There is height for each whole line that is missing.
        return True
    if last and place.recorded.ends_block(place.rival[-1]) and not place.rival[0].opens:
        # At a paragraph's end, blank space after a full stop is ordinary. A sentence that breaks off is not.
        if ends_sentence(place.rival[-1]) and not ends_sentence(last):
            return True
        if ends_sentence(last) and not place.own and not spare:
            return False
    return spare >= 0 and _room(place, typography, spare) >= recorded - (1 - _FITTING_SHARE) * missing


def lacks_a_line(place: Place, typography: Typography) -> bool:
    """A side can cut a short paragraph off altogether, but its line would stay blank."""
    recorded = [token for token in place.hunk.around(1)[1:] if not token.is_numbering]
    starts = sum(token.opens == "block" and token.table_row is None for token in recorded)
    return bool(place.rival and place.is_inside and starts > 1 and _spare_lines(place, typography) < 0)


def has_broken_word(place: Place, typography: Typography) -> bool:
    """A tooltip of the ground's colour leaves a part of a word, beside a wide space or other words."""
    own, words = place.own, [token.key for token in place.hunk.around(1)]
    if not own or len(own) == len(place.rival) == 1:
        return False
    head, tail = own[0].key, own[-1].key
    is_part = any(
        (word.startswith(head) and word != head) or (word.endswith(tail) and word != tail) for word in words
    )
    is_long = len(head) > _LONGEST_CHANCE_LETTERS and len(own) > len(place.rival)
    gaps = (gap for line in place.lines for gap in gaps_in(line))
    return is_part and (is_long or any(gap > _WIDE_SPACES * typography.space for gap in gaps))


def _is_remnant(place: Place) -> bool:
    """Whether `own` could be what a patch left of `rival`: its head, its tail and broken letters."""
    own, rival = (strict(text_of(each).replace(" ", "")) for each in (place.own, place.rival))
    head, tail = Prefix.similarity(own, rival), Postfix.similarity(own, rival)
    is_broken = len(own) - head - tail <= bool(head) + bool(tail)
    has_new_word = any(is_sure(token) and token.key not in key_of(place.rival) for token in place.own)
    return len(own) < len(rival) and (is_broken or not has_new_word)


def gaps_in(tokens: Sequence[Token]) -> Iterator[float]:
    """Between the words of one line, less the icons that stand there and the padding of inline code."""
    screen, line, em = shown(tokens[0]).screen, shown(tokens[0]).line, shown(tokens[0]).em
    for left, right in pairwise(line.words[shown(tokens[0]).words.start : shown(tokens[-1]).words.stop]):
        between = line.box._replace(left=left.box.right, right=right.box.left)
        icons = sum(icon.width + em / 2 for icon in screen.icons if between.holds_middle_of(icon))
        chips = sum(word.style.is_monospace != line.style.is_monospace for word in (left, right))
        yield between.width - icons - chips * _CHIP_PADDING_EM * em


def _reaches_side(place: Place) -> bool:
    """A crop that falls in a space cuts no letter, and leaves a line that looks whole."""
    return any(
        (line[0] is not place.anchor(-1) and left < EDGE_EM)
        or (line[-1] is not place.anchor(1) and right < EDGE_EM)
        for line in place.lines
        for left, right in [shown(line[0]).margins]
    )


def _room(place: Place, typography: Typography, spare_lines: int) -> float:
    start = min(shown(line[0]).line.box.left for line in place.lines)
    room = spare_lines * (typography.right - typography.left)
    for line in place.lines:
        left = box_of(line[0]).right if line[0] is place.anchor(-1) else start
        right = box_of(line[-1]).left if line[-1] is place.anchor(1) else typography.right
        room += max(right - left - typography.space, 0)
    return room


def _spare_lines(place: Place, typography: Typography) -> int:
    """How many more lines there is height for than `rival` must begin. Negative if it has too little."""
    recorded = [*place.rival, *filter(None, [place.recorded.at(place.rival[-1].index + 1)])]
    starts = [
        token
        for token in recorded[not place.anchor(-1) :]
        if (token.opens == "block" or (token.opens and token.is_code)) and not _continues_row(place, token)
    ]
    baselines = [shown(line[0]).line.baseline for line in place.lines]
    if not place.anchor(1):
        last, following = shown(place.stretch[-1]), place.shown.at(place.stretch[-1].index + 1)
        lower = icons_under(last.screen, last.line) or (box_of(following) if following else None)
        baselines.append(
            max((lower.top if lower else last.screen.height) + 0.75 * typography.em, baselines[-1])
        )
        starts += [] if starts and starts[-1] not in place.rival else place.rival[-1:]
    paragraphs = sum(not (token.is_item or token.is_code) for token in starts)
    lines = (baselines[-1] - baselines[0]) / typography.pitch - _PARAGRAPH_PITCHES * paragraphs
    present = len(baselines) - 1
    return max(math.floor(lines + _PITCH_TOLERANCE), present) - max(len(starts), present)


def _continues_row(place: Place, token: Token) -> bool:
    previous = place.recorded.at(token.index - 1)
    return token.table_row is not None and previous is not None and previous.table_row == token.table_row
