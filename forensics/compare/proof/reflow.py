"""Text reflows and a cover does not. A real difference leaves ordinary spacing, and no spare room."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Postfix, Prefix

from forensics.compare.proof.place import Place
from forensics.compare.tokens.layout import Typography, baseline, icon_row_under
from forensics.compare.tokens.screenshots import box_of, is_symbol, seen
from forensics.compare.tokens.token import Token, ends_sentence, key_of, text_of
from forensics.model.pixels import Patch

# In font sizes.
_WIDEST_SPACE_EM = 0.9
LEAST_HOLE_EM = 0.3
LEAST_ESTIMATE_EM = 1.5
_LETTER_EM = 0.45
_EDGE_EM = 0.9
_FURTHEST_LINE_EM = 3.8
_CHIP_PADDING_EM = 0.5
# Widths are estimates, so words fit where this share of them does.
_FITTING_SHARE = 0.7
# In line pitches: the least that a paragraph adds, and the error of measuring.
_PARAGRAPH_PITCHES = 0.25
_PITCH_TOLERANCE = 0.35
_TELLING_LETTERS = 3


def has_hole(
    place: Place, patches: Sequence[tuple[list[Token], Patch]], setting: Typography, missing: float
) -> bool:
    """`missing` is the width of what a cover would have had to hide, or 0 if no cover could leave this."""
    return (
        any(_has_gap(line, patch, setting, missing) for line, patch in patches)
        or _is_torn(place, setting, missing)
        or any(map(_runs_backwards, place.lines))
        or _is_broken(place, setting)
        or (missing > 0 and _would_fit(place, setting, missing))
    )


def _has_gap(line: Sequence[Token], patch: Patch, setting: Typography, missing: float) -> bool:
    """Whether a space is wider than spaces are. A chip's padding and a table's gutters are no gaps."""
    if seen(line[0]).line.setting == "cell" and missing <= 0:
        return False
    inset = round(_CHIP_PADDING_EM * setting.em)
    padding = [
        end
        for chip in patch.chips
        for end in (chip._replace(right=chip.left + inset), chip._replace(left=chip.right - inset))
    ]
    inked = sorted([*patch.blots, *padding, *(box_of(token) for token in line if is_symbol(token))])
    ends = accumulate((box.right for box in inked), max)
    widest = max((box.left - end for end, box in zip(ends, inked[1:], strict=False)), default=0)
    most = _WIDEST_SPACE_EM * setting.em
    allowed = min(max(_FITTING_SHARE * missing, LEAST_HOLE_EM * setting.em), most) if missing > 0 else most
    return widest > setting.space + allowed


def _runs_backwards(line: Sequence[Token]) -> bool:
    """Two lines that a cover joins are read as one."""
    return any(box_of(other).right < box_of(one).left for one, other in pairwise(line))


def _is_broken(place: Place, setting: Typography) -> bool:
    """Whether `rival` would just fit here. Edits change whole words, so a word's piece counts against one."""
    own, rival = key_of(place.own), key_of(place.rival)
    if (
        not (own and rival)
        or own == rival
        or (place.is_respelling and any(map(str.isdigit, text_of(place.own))))
        or seen(place.own[0]).line is not seen(place.own[-1]).line
    ):
        return False
    is_piece = any(
        len(one.key) < len(other.key) and end.similarity(one.key, other.key) >= max(len(one.key) - 1, 1)
        for one, other, end in (
            (place.own[0], place.rival[0], Prefix),
            (place.own[-1], place.rival[-1], Postfix),
        )
    )
    if len(place.lines) > 1:
        return is_piece and len(place.own) > 1
    if not (place.anchor(-1) and place.anchor(1)):
        return is_piece
    span = box_of(place.stretch[-1]).left - box_of(place.stretch[0]).right - 2 * setting.space
    own_misfit, rival_misfit = (abs(span - setting.width(text_of(each))) for each in (place.own, place.rival))
    if is_piece:
        return own_misfit + LEAST_HOLE_EM * setting.em > rival_misfit or len(place.own) > 1
    return not place.is_respelling and own_misfit > rival_misfit + _CHIP_PADDING_EM * setting.em


def _is_torn(place: Place, setting: Typography, missing: float) -> bool:
    """Whether its lines lie too far apart, or side by side like cells though a word is missing between."""
    lines = [seen(line[0]) for line in place.lines]
    steps = (baseline(b.line) - baseline(a.line) for a, b in pairwise(lines) if a.screen is b.screen)
    is_table = missing <= 0 and any(each.line.setting == "cell" for each in lines)
    return any(
        step > _FURTHEST_LINE_EM * setting.em or (step < setting.em / 2 and not is_table) for step in steps
    )


def _would_fit(place: Place, setting: Typography, missing: float) -> bool:
    """Whether the missing words would fit. A sign or a digit is too narrow to tell by."""
    above, below = place.anchor(-1), place.anchor(1)
    if len(place.lines) == 1 and above and below:
        span = box_of(below).right - box_of(above).left
        surplus = setting.width(text_of(place.hunk.around(1))) - span
        has_letters = sum(map(str.isalpha, text_of(place.rival))) > sum(map(str.isalpha, text_of(place.own)))
        least = _LETTER_EM if has_letters else LEAST_ESTIMATE_EM
        return missing > least * setting.em and surplus < (1 - _FITTING_SHARE) * missing
    if any(reaches_side(place, line) for line in place.lines):
        return True
    last = [above, *place.own][-1]
    if last and place.recorded.ends_block(place.rival[-1]) and not place.rival[0].opens:
        # At a paragraph's end, blank space after a full stop is ordinary. A sentence that breaks off is not.
        if ends_sentence(place.rival[-1]) and not ends_sentence(last):
            return True
        if ends_sentence(last) and not place.own and not spare_lines(place, setting):
            return False
    return has_room(place, setting, setting.width(text_of(place.own)) / _FITTING_SHARE + missing)


def skips_words(place: Place, setting: Typography) -> bool:
    """Whether a word of `rival` stands right beside an anchor, though `rival` has others between the two."""
    for step, at, is_piece in ((-1, 0, str.startswith), (1, -1, str.endswith)):
        if not (place.own and (anchor := place.anchor(step))):
            continue
        word, rival = place.own[at], place.rival[::-step]
        gap = -box_of(word).shared_width(box_of(anchor))
        is_next = seen(word).line is seen(anchor).line and gap < 2 * _WIDEST_SPACE_EM * setting.em
        matches = [is_piece(token.key, word.key) for token in rival]
        if is_next and len(word.key) >= _TELLING_LETTERS and any(matches) and not matches[0]:
            return True
    return False


def reaches_side(place: Place, line: Sequence[Token]) -> bool:
    """A crop that falls in a space cuts no letter, and leaves a line that looks whole."""
    screen, drawn, _, _ = glimpse = seen(line[0])
    reach = _EDGE_EM * glimpse.em
    at_left = line[0] is not place.anchor(-1) and drawn.box.left < reach
    return at_left or (line[-1] is not place.anchor(1) and drawn.box.right > screen.width - reach)


def has_room(place: Place, setting: Typography, width: float) -> bool:
    if (spare := spare_lines(place, setting)) < 0:
        return False
    start = min(seen(line[0]).line.box.left for line in place.lines)
    room: float = spare * (setting.right - setting.left)
    for line in place.lines:
        left = box_of(line[0]).right if line[0] is place.anchor(-1) else start
        room += (
            (box_of(line[-1]).left if line[-1] is place.anchor(1) else setting.right) - left - setting.space
        )
    return room >= _FITTING_SHARE * width


def spare_lines(place: Place, setting: Typography) -> int:
    """How many more lines there is height for than `rival` must begin. Negative if it has too little."""
    recorded = (
        [*place.rival, *filter(None, [place.recorded.at(place.rival[-1].index + 1)])] if place.rival else []
    )
    starts = [
        token
        for token in recorded[not place.anchor(-1) :]
        if (token.opens == "block" or (token.opens and token.is_code)) and not _continues_row(place, token)
    ]
    baselines = [baseline(seen(line[0]).line) for line in place.lines]
    if not place.anchor(1):
        last = place.stretch[-1]
        following = place.shown.at(last.index + 1)
        top = icon_row_under(last) or (box_of(following).top if following else seen(last).screen.height)
        baselines.append(max(top + 0.75 * setting.em, baselines[-1]))
        starts += [] if starts and starts[-1] not in place.rival else place.rival[-1:]
    paragraphs = sum(not (token.is_item or token.is_code) for token in starts)
    lines = (baselines[-1] - baselines[0]) / setting.pitch - _PARAGRAPH_PITCHES * paragraphs
    shown = len(baselines) - 1
    return max(math.floor(lines + _PITCH_TOLERANCE), shown) - max(len(starts), shown)


def _continues_row(place: Place, token: Token) -> bool:
    previous = place.recorded.at(token.index - 1)
    return token.table_row is not None and previous is not None and previous.table_row == token.table_row
