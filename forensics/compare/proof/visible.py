"""Visible: the pixels between the anchors look like undisturbed text."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Postfix, Prefix

from forensics.compare.align.hunks import Hunk
from forensics.compare.proof.place import Objection, Place
from forensics.compare.proof.reflow import (
    LEAST_ESTIMATE_EM,
    LEAST_HOLE_EM,
    has_hole,
    has_room,
    reaches_side,
    skips_words,
    spare_lines,
)
from forensics.compare.tokens.layout import Typography, ascent, band_of
from forensics.compare.tokens.screenshots import COVERED, CUT, box_of, is_sure, is_symbol, seen
from forensics.compare.tokens.token import Token, key_of, text_of
from forensics.model.pixels import Patch
from forensics.model.screen import is_tall
from forensics.model.source import Box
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
_CODE_MARGIN_EM = 4.0
_NEXT_LINE_EM = 1.5
_TALLEST_LINE_EM = 2.5
# Across and down.
_COVER_REACH_EM = (5.0, 0.8)
# Of the height that tall letters have.
_STUNTED_SHARE = 0.68
# Of the height from ascenders to descenders.
_OVERSIZED_SHARE = 1.35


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
    missing = max(missing, LEAST_HOLE_EM * setting.em) if _is_remnant(place) else 0.0
    patches = [
        (line, _patch(place, line, missing)) for line in place.lines if missing > 0 or _has_own(place, line)
    ]
    if cause := next(_disturbances(place, patches, missing), None):
        is_bounded = cause == COVERED and not has_room(place, setting, setting.width(text_of(place.rival)))
        is_bounded = is_bounded or (cause == CUT and place.is_inside and spare_lines(place, setting) < 0)
        is_bounded = is_bounded or skips_words(place, setting) or _has_unread_line(place)
        # What a patch of ink could hide may as well be plain to see, and differ.
        is_slight = cause == COVERED and missing < LEAST_ESTIMATE_EM * setting.em
        if is_bounded or _has_own_words(place) or (is_slight and not any(t.hidden for t in place.stretch)):
            return Objection(_DISTURBED.get(cause, _DISTURBED[CUT]))
        return Objection(cause, is_excluded=True)
    return Objection(_HOLE) if has_hole(place, patches, setting, missing) else None


def lies_beside(hunk: Hunk, other: Hunk) -> bool:
    """Whether one small thing, such as a tooltip, could lie over both."""
    for side in (0, 1):
        ones, others = ((each.before, each.after)[side] or each.around(side) for each in (hunk, other))
        for token in (token for token in ones if token.glimpse):
            screen, em = seen(token).screen, seen(token).em
            area = box_of(token).grown(round(_COVER_REACH_EM[0] * em), round(_COVER_REACH_EM[1] * em))
            if any(seen(each).screen is screen and area.overlaps(box_of(each)) for each in others):
                return True
    return False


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
    return any(
        is_symbol(token) or (is_sure(token) and (len(token.key) > 1 or token.text.isdigit()))
        for token in place.own
        if not token.hidden and token.key not in rival
    )


def _patch(place: Place, line: Sequence[Token], missing: float) -> Patch:
    screen, drawn, _, _ = glimpse = seen(line[0])
    first, last, beside = box_of(line[0]), box_of(line[-1]), _BESIDE_EM * glimpse.em
    left = max(first.right - beside, first.left) if line[0] is place.anchor(-1) else first.left - beside
    right = min(last.left + beside, last.right) if line[-1] is place.anchor(1) else last.right + beside
    if missing > 0 and line[-1] is not place.anchor(1) and drawn.setting != "box" and screen.panel:
        right = max(right, min(right + missing, screen.panel.right - beside))
    return place.inspector.patch(screen, band_of(drawn, glimpse.em, left, max(right, left + 2)), drawn.box)


def _disturbances(
    place: Place, patches: Sequence[tuple[list[Token], Patch]], missing: float
) -> Iterator[str]:
    # Where a replaced stretch wraps, an edge may hide `rival` and `own` be something else that follows it.
    may_hide = missing > 0 or (bool(place.rival) and len(place.lines) > 1 and not place.is_respelling)
    touched = place.stretch if may_hide else place.own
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
        own = [box_of(token) for token in line if token in place.own and not is_symbol(token)]
        if any(box.height > _OVERSIZED_SHARE * band.height for box in own):
            yield COVERED
        # Lines of one text never overlap, and nor do the pieces in which a line was read.
        others = [each.box.grown(0, -1) for each in screen.lines if each is not drawn]
        is_doubled = any(
            len({word.piece for word in drawn.words if word.box.holds_middle_of(box)}) > 1 for box in own
        )
        if is_doubled or any(other.overlaps(box) for other in others for box in own):
            yield COVERED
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
    if missing > 0 and _is_near_unread_ink(place):
        yield COVERED
    if may_hide:
        if any(map(_area_between(place).overlaps, seen(place.stretch[0]).screen.unread)):
            yield COVERED
        yield from _shortenings(place)


def _area_between(place: Place) -> Box:
    """From line to line of the stretch, and one further where no anchor ends it. A lost line lies in it."""
    screen, first, _, _ = glimpse = seen(place.stretch[0])
    reach = round(_NEXT_LINE_EM * glimpse.em)
    top = first.box.bottom if place.anchor(-1) else first.box.top - reach
    last = seen(place.stretch[-1]).line
    bottom = last.box.top if place.anchor(1) else last.box.bottom + reach
    return Box(0, top, screen.width, max(bottom, top))


def _has_unread_line(place: Place) -> bool:
    """A line that the reader failed on is not hidden: a person may well read it."""
    screen, area, em = seen(place.stretch[0]).screen, _area_between(place), seen(place.stretch[0]).em
    return any(
        area.top < box.middle_y < area.bottom
        and box.height < _TALLEST_LINE_EM * em
        and box.width > _COVER_REACH_EM[0] * em
        for box in screen.unread
    )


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
    shown = [token for token in place.stretch if token is not place.anchor(1)]
    if _has_ellipsis(shown) and not _has_ellipsis(recorded):
        yield "elided"
    screen, em = seen(place.stretch[0]).screen, seen(place.stretch[0]).em
    lines = screen.conversation_lines
    is_cropped = any(line.box.left < 2 or line.box.right > screen.width - 2 for line in lines)
    widest = max(each.box.right for each in lines)
    for line in place.lines:
        drawn = seen(line[0]).line
        is_wide = drawn.box.right > widest - _CODE_MARGIN_EM * em and line[-1] is not place.anchor(1)
        is_open = line[0] is not place.anchor(-1) or line[-1] is not place.anchor(1)
        is_cell = drawn.setting == "cell" and is_open
        if (is_cropped and (is_cell or reaches_side(place, line))) or (place.rival[0].is_code and is_wide):
            yield CUT


def _has_ellipsis(tokens: Sequence[Token]) -> bool:
    return any(token.text.endswith(("…", "...")) for token in tokens)
