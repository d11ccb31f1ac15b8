"""Visible: the pixels between the anchors look like undisturbed text.

Text reflows and a cover does not. So a real difference leaves ordinary spacing, and no room for the other
record's words.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Postfix, Prefix

from forensics.compare.proof.place import Objection, Place
from forensics.compare.tokens.layout import Typography, ascent, band_of, baseline, icon_row_under, is_tall
from forensics.compare.tokens.screenshots import COVERED, CUT, box_of, is_symbol, seen, words_in
from forensics.compare.tokens.token import Token, ends_sentence, key_of, text_of
from forensics.model.pixels import Patch
from forensics.model.screen import SURE
from forensics.normalise import strict

_DISTURBED = {
    COVERED: "Something lies over the text here.",
    CUT: "The text is cut or faded here.",
    "elided": "The app shortened the text here.",
}
_HOLE = "The screenshot has a gap here, as if something hid the words."
# In font sizes.
_BESIDE_EM = 0.45
_SPECK_EM = 0.3
_EDGE_EM = 0.9
_CODE_MARGIN_EM = 4.0
_WIDEST_SPACE_EM = 0.9
_LEAST_HOLE_EM = 0.3
_LEAST_ESTIMATE_EM = 1.5
_FURTHEST_LINE_EM = 3.8
# Widths are estimates, so words fit where this share of them does.
_FITTING_SHARE = 0.7
# In line pitches: the least that a paragraph adds, and the error of measuring.
_PARAGRAPH_PITCHES = 0.25
_PITCH_TOLERANCE = 0.35
_STUNTED_SHARE = 0.68
_CHIP_PADDING_EM = 0.5


def objection(place: Place) -> Objection | None:
    if reason := next((token.hidden for token in place.rival if token.hidden), None):
        return Objection(
            reason, is_excluded=not _has_own_words(place) or len(place.own) <= len(place.rival) + 1
        )
    screens = {id(seen(token).screen) for token in place.stretch}
    if len({token.scroll for token in place.stretch}) > 1 or (len(screens) > 1 and place.hunk.growth > 0):
        return Objection("scrolled away", is_excluded=True)
    setting = Typography(seen(place.stretch[0]).screen)
    missing = setting.width(text_of(place.rival)) - setting.width(text_of(place.own))
    missing = max(missing, _LEAST_HOLE_EM * setting.em) if _is_remnant(place) else 0.0
    patches = [
        (line, _patch(place, line, missing)) for line in place.lines if missing > 0 or _has_own(place, line)
    ]
    if cause := next(_disturbances(place, patches, missing), None):
        is_bounded = cause == COVERED and not _has_room(place, setting, setting.width(text_of(place.rival)))
        # What a patch of ink could hide may as well be plain to see, and differ.
        is_slight = cause == COVERED and missing < _LEAST_ESTIMATE_EM * setting.em
        if is_bounded or _has_own_words(place) or (is_slight and not any(t.hidden for t in place.stretch)):
            return Objection(_DISTURBED.get(cause, _DISTURBED[CUT]))
        return Objection(cause, is_excluded=True)
    has_hole = any(_has_gap(line, patch, setting, missing) for line, patch in patches)
    has_hole = has_hole or _is_torn(place, setting, missing) or _is_broken(place, setting)
    return Objection(_HOLE) if has_hole or (missing > 0 and _would_fit(place, setting, missing)) else None


def _has_own(place: Place, line: Sequence[Token]) -> bool:
    return len(place.lines) == 1 or any(token in place.own for token in line)


def _is_remnant(place: Place) -> bool:
    """Whether `own` could be what a cover left of `rival`: its head, its tail and broken letters."""
    own, rival = (strict(text_of(each).replace(" ", "")) for each in (place.own, place.rival))
    head, tail = Prefix.similarity(own, rival), Postfix.similarity(own, rival)
    is_broken = len(own) - head - tail <= max(bool(head) + bool(tail), 1)
    return len(own) < len(rival) and (is_broken or not _has_own_words(place))


def _has_own_words(place: Place) -> bool:
    """Whether `own` plainly shows a word that is no piece of `rival`. Hiding cannot explain that."""
    rival = key_of(place.rival)
    for token in (token for token in place.own if not token.hidden and token.key not in rival):
        _, line, start, end = seen(token)
        is_sure = all(line.words[index].confidence >= SURE for index in words_in(line, start, end))
        if is_symbol(token) or (is_sure and (len(token.key) > 1 or token.text.isdigit())):
            return True
    return False


def _patch(place: Place, line: Sequence[Token], missing: float) -> Patch:
    screen, drawn, _, _ = glimpse = seen(line[0])
    first, last, beside = box_of(line[0]), box_of(line[-1]), _BESIDE_EM * glimpse.em
    left = max(first.right - beside, first.left) if line[0] is place.anchor(-1) else first.left - beside
    right = min(last.left + beside, last.right) if line[-1] is place.anchor(1) else last.right + beside
    if missing > 0 and line[-1] is not place.anchor(1) and drawn.setting == "plain" and screen.panel:
        right = max(right, min(right + missing, screen.panel.right - beside))
    return place.inspector.patch(screen, band_of(drawn, glimpse.em, left, max(right, left + 2)), drawn.box)


def _disturbances(
    place: Place, patches: Sequence[tuple[list[Token], Patch]], missing: float
) -> Iterator[str]:
    touched = place.stretch if missing > 0 else place.own
    yield from (token.hidden for token in touched if token.hidden)
    for line, patch in patches:
        screen, drawn, _, _ = glimpse = seen(line[0])
        band = band_of(drawn, glimpse.em, box_of(line[0]).left, box_of(line[-1]).right)
        tall = [box_of(token) for token in line if token in place.own and is_tall(token.text)]
        height = max(ascent(drawn, glimpse.em), 0.65 * glimpse.em)
        if patch.disturbance == "fade" or any(box.height < _STUNTED_SHARE * height for box in tall):
            yield CUT
        if screen.panel and (band.top < screen.panel.top - 1 or band.bottom > screen.panel.bottom + 1):
            yield CUT
        words = [*(word.box for word in drawn.words), *map(box_of, line)]
        blots = (
            blot
            for blot in patch.blots
            if missing > 0
            and blot.right > drawn.box.left
            and max(blot.height, blot.width) > _SPECK_EM * glimpse.em
        )
        if patch.disturbance or any(not any(map(blot.overlaps, words)) for blot in blots):
            yield COVERED
    if missing > 0:
        yield from [COVERED] * _is_near_unread_ink(place)
        yield from _shortenings(place)


def _is_near_unread_ink(place: Place) -> bool:
    """A short word that an engine failed on passes for an icon, and one beside a symbol for part of that."""
    above, below = place.anchor(-1), place.anchor(1)
    for line in place.lines:
        screen, drawn, _, _ = seen(line[0])
        left = box_of(above).right if above and line[0] is above else 0
        right = box_of(below).left if below and line[-1] is below else screen.width
        if any(map(drawn.box._replace(left=left, right=right).overlaps, (*screen.icons, *screen.unread))):
            return True
    return any(map(is_symbol, place.stretch))


def _shortenings(place: Place) -> Iterator[str]:
    """What takes words from the ends of lines: an ellipsis, a crop, or a code block that scrolls."""
    recorded = place.hunk.around(1)[: -1 if place.hunk.below else None]
    if any(token.text.endswith(("…", "...")) for token in place.stretch if token is not place.anchor(1)):
        yield from ["elided"] * (not any(token.text.endswith(("…", "...")) for token in recorded))
    screen, em = seen(place.stretch[0]).screen, seen(place.stretch[0]).em
    lines = screen.conversation_lines
    is_cropped = any(line.box.left < 2 or line.box.right > screen.width - 2 for line in lines)
    widest = max(each.box.right for each in lines)
    for line in place.lines:
        is_wide = seen(line[0]).line.box.right > widest - _CODE_MARGIN_EM * em and line[
            -1
        ] is not place.anchor(1)
        is_cell = seen(line[0]).line.setting == "cell"
        if (is_cropped and (is_cell or _reaches_side(place, line))) or (place.rival[0].is_code and is_wide):
            yield CUT


def _reaches_side(place: Place, line: Sequence[Token]) -> bool:
    """A crop that falls in a space cuts no letter, and leaves a line that looks whole."""
    screen, drawn, _, _ = glimpse = seen(line[0])
    reach = _EDGE_EM * glimpse.em
    at_left = line[0] is not place.anchor(-1) and drawn.box.left < reach
    return at_left or (line[-1] is not place.anchor(1) and drawn.box.right > screen.width - reach)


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
    ends = [max(box.right for box in inked[: at + 1]) for at in range(len(inked))]
    widest = max((box.left - end for end, box in zip(ends, inked[1:], strict=False)), default=0)
    most = _WIDEST_SPACE_EM * setting.em
    allowed = min(max(_FITTING_SHARE * missing, _LEAST_HOLE_EM * setting.em), most) if missing > 0 else most
    return widest > setting.space + allowed


def _is_broken(place: Place, setting: Typography) -> bool:
    """Edits change whole words. A word's head or tail is broken if all of `rival` would just fit here."""
    own, rival = key_of(place.own), key_of(place.rival)
    if (
        not (own and rival)
        or own == rival
        or any(map(str.isdigit, text_of(place.own)))
        or len(place.lines) > 1
    ):
        return False
    is_piece = any(
        len(one.key) < len(other.key) and end.similarity(one.key, other.key) >= max(len(one.key) - 1, 1)
        for one, other, end in (
            (place.own[0], place.rival[0], Prefix),
            (place.own[-1], place.rival[-1], Postfix),
        )
    )
    if not (is_piece and place.anchor(-1) and place.anchor(1)):
        return is_piece
    span = box_of(place.stretch[-1]).left - box_of(place.stretch[0]).right - 2 * setting.space
    misfits = (abs(span - setting.width(text_of(each))) for each in (place.own, place.rival))
    return next(misfits) + _LEAST_HOLE_EM * setting.em > next(misfits) or len(place.own) > len(place.rival)


def _is_torn(place: Place, setting: Typography, missing: float) -> bool:
    """Whether its lines lie too far apart, or side by side like cells though a word is missing between."""
    lines = [seen(line[0]) for line in place.lines]
    steps = (baseline(b.line) - baseline(a.line) for a, b in pairwise(lines) if a.screen is b.screen)
    is_table = missing <= 0 and any(each.line.setting == "cell" for each in lines)
    return any(
        step > _FURTHEST_LINE_EM * setting.em or (step < setting.em / 2 and not is_table) for step in steps
    )


def _would_fit(place: Place, setting: Typography, missing: float) -> bool:
    """Whether the missing words would fit. A few letters within a line are left to `_has_gap`."""
    above, below = place.anchor(-1), place.anchor(1)
    if len(place.lines) == 1 and above and below:
        span = box_of(below).right - box_of(above).left
        surplus = setting.width(text_of(place.hunk.around(1))) - span
        return missing > _LEAST_ESTIMATE_EM * setting.em and surplus < (1 - _FITTING_SHARE) * missing
    if any(_reaches_side(place, line) for line in place.lines):
        return True
    following, last = place.recorded.at(place.rival[-1].index + 1), [above, *place.own][-1]
    if last and (not following or following.opens == "block") and not place.rival[0].opens:
        # At a paragraph's end, blank space after a full stop is ordinary. A sentence that breaks off is not.
        if ends_sentence(place.rival[-1]) and not ends_sentence(last):
            return True
        if ends_sentence(last) and not place.own and not _spare_lines(place, setting):
            return False
    return _has_room(place, setting, setting.width(text_of(place.own)) / _FITTING_SHARE + missing)


def _has_room(place: Place, setting: Typography, width: float) -> bool:
    if (spare := _spare_lines(place, setting)) < 0:
        return False
    start = min(seen(line[0]).line.box.left for line in place.lines)
    room: float = spare * (setting.right - setting.left)
    for line in place.lines:
        left = box_of(line[0]).right if line[0] is place.anchor(-1) else start
        room += (
            (box_of(line[-1]).left if line[-1] is place.anchor(1) else setting.right) - left - setting.space
        )
    return room >= _FITTING_SHARE * width


def _spare_lines(place: Place, setting: Typography) -> int:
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
    return math.floor(lines + _PITCH_TOLERANCE) - max(len(starts), len(baselines) - 1)


def _continues_row(place: Place, token: Token) -> bool:
    previous = place.recorded.at(token.index - 1)
    return token.table_row is not None and previous is not None and previous.table_row == token.table_row
