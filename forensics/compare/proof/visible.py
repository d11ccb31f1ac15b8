"""Visible: nothing between the anchors is hidden. Words that fit what is hidden are not compared."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex
from rapidfuzz.distance import LCSseq

from forensics.compare.proof.holes import EDGE_EM, gaps_in, has_broken_word, has_hole, lacks_a_line
from forensics.compare.proof.place import NEAR_WORDS, Assessment, Place
from forensics.compare.tokens.screenshots import (
    COVERED,
    CUT,
    OTHER_SCRIPT,
    box_of,
    is_sure,
    lines_of,
    shown,
    words_of,
)
from forensics.compare.tokens.token import Token, key_of, text_of
from forensics.compare.tokens.typography import Typography
from forensics.model.screen import SURE, UNREADABLE
from forensics.model.source import Box
from forensics.normalise import loose

_ELIDED = "shortened by the app"
_ELLIPSES = ("…", "...")
_MISFIT = {
    COVERED: "Something lies over the text here, and the other record's words do not fit under it.",
    _ELIDED: "The app shortened the text here, and the rest differs.",
}
_CUT_MISFIT = "The text is cut or faded here, and what is left of it differs."
_UNREAD = "Some of this text is in a script or a notation that cannot be read."
_HOLE = "The screenshot has a gap here, as if something hid the words."
# In font sizes. A crop that falls in a space, or in a chip's padding, leaves this much before the edge.
_WIDE_GAP_EM = 1.6
_CODE_MARGIN_EM = 4.0
_TOUCHING_EM = 0.15
# Widths are estimates, so words fit a space of this many times their width, and this many font sizes more.
_FITTING_TIMES, _FITTING_EM = 1.35, 1.0
_FEWEST_CROPPED_LINES = 2
_LETTERS_A_SLIP = 5
# 0 and 1 also stand for o, i and l, once folded.
_DIGIT = re.compile("[2-9]")
_LEFT, _RIGHT = 0, 1


def check(place: Place) -> Assessment:
    foreign = sum(
        word.text.count(UNREADABLE) for line in lines_of(place.own) for word in line.words if not word.hidden
    )
    if foreign > 1 or any(token.hidden == OTHER_SCRIPT for token in place.own):
        # Some letters of other scripts look like Latin ones, so none of the line's words is sure.
        is_recorded = any(token.hidden == OTHER_SCRIPT for token in place.near(1, NEAR_WORDS, NEAR_WORDS))
        is_recorded &= sum(UNREADABLE not in shown(token).line.text for token in place.own) <= len(
            place.rival
        )
        return (
            Assessment("visible", "not compared", OTHER_SCRIPT)
            if is_recorded
            else Assessment("visible", "unclear", _UNREAD)
        )
    if reason := next((token.hidden for token in place.rival if token.hidden and not token.shown), None):
        if len(place.own) <= len(place.rival) + 1 or not any(map(is_sure, place.own)):
            return Assessment("visible", "not compared", reason)
        return Assessment("visible", "unclear", _UNREAD)
    screens = {id(shown(token).screen) for token in place.stretch}
    if len({token.scroll for token in place.stretch}) > 1 or (len(screens) > 1 and place.hunk.growth > 0):
        return Assessment("visible", "not compared", "scrolled away")
    typography = Typography(shown(place.stretch[0]).screen)
    parts = list(_parts(place))
    if causes := [cause for _, cause in parts if cause]:
        cause = min(causes, key=lambda each: each == COVERED)
        has_room = _has_room(place, typography) if cause == COVERED else not lacks_a_line(place, typography)
        if has_room and _spells(place, parts):
            return Assessment("visible", "not compared", cause)
        if any(token.hidden for token in place.own) or cause == CUT:
            return Assessment("visible", "unclear", _MISFIT.get(cause, _CUT_MISFIT))
    if _is_anchored_by_chance(place) or has_hole(place, typography) or has_broken_word(place, typography):
        return Assessment("visible", "unclear", _HOLE)
    gaps = [round(gap) for line in place.lines for gap in gaps_in(line)]
    widest, usual = max(gaps, default=0), round(typography.space)
    spacing = f", and its widest space is {widest} px where the usual one is {usual} px" * bool(gaps)
    sentence = f"The reader found nothing covered, cut or faded there{spacing}."
    return Assessment("visible", "met", sentence, {"widest_space_px": widest, "usual_space_px": usual})


def _is_anchored_by_chance(place: Place) -> bool:
    """Whether an anchor may be another word: a list's number for `I`, the end of a cut word, or a repeat."""
    for step, flaw in ((-1, "cut_left"), (1, "cut_right")):
        if (pair := place.pair(step)) and place.hunk.growth > 0:
            (own, theirs), far = pair, place.rival[-(step < 0)].key
            is_outermost = own.opens if step < 0 else place.shown.ends_line(own)
            is_piece = is_outermost and (len(own.key) == 1 or far[::step].startswith(own.key[::step]))
            is_cut = flaw in shown(own).line.flaws or (far == own.key and _is_cropped(place, _RIGHT))
            if (is_cut and (is_piece or far == own.key)) or (is_piece and own.text[0] != theirs.text[0]):
                return True
    return False


def _parts(place: Place) -> Iterator[tuple[str, str | None]]:
    """The screenshot between the anchors, as text in plain view and as the causes of what is not."""
    upper = place.anchor(-1)
    for token in (*place.own, None):
        lower = token or place.anchor(1)
        if cause := _between(place, upper, lower):
            yield "", cause
        if token:
            for text in re.split(f"({UNREADABLE}+)", shown(token).clear_text):
                yield ("", token.hidden or COVERED) if UNREADABLE in text else (text, None)
        upper = token


def _between(place: Place, upper: Token | None, lower: Token | None) -> str | None:
    """What may hide words between two neighbours. One is None at the end of a message."""
    is_recorded = any(token.text.endswith(_ELLIPSES) for token in place.hunk.around(1))
    if upper and upper.text.endswith(_ELLIPSES) and not is_recorded:
        return _ELIDED
    ends_line = upper is not None and place.shown.ends_line(upper)
    wraps_below = upper is place.shown.tokens[-1] and upper.text.endswith(("-", "/"))
    if (
        upper
        and ends_line
        and (_is_cut_at_right(place, upper) or (wraps_below and not shown(upper).screen.ends_blank))
    ):
        return CUT
    if lower and lower.opens and not shown(lower).bullet and _is_cropped(place, _LEFT):
        return CUT
    return COVERED if any(_loose_covers(place, upper, lower)) else None


def _is_cut_at_right(place: Place, token: Token) -> bool:
    screen, line, em = shown(token).screen, shown(token).line, shown(token).em
    is_near = shown(token).margins[1] < _WIDE_GAP_EM
    if "cut_right" in line.flaws and not is_near:
        return True
    if place.rival and place.rival[0].is_code:
        # A block of code scrolls sideways.
        return (
            line.box.right > max(each.box.right for each in screen.conversation_lines) - _CODE_MARGIN_EM * em
        )
    return (is_near or any(each.table_row for each in place.rival)) and _is_cropped(place, _RIGHT)


def _is_cropped(place: Place, side: int) -> bool:
    """Text close to an edge may be whole. A crop shows in a cut word, or in several lines that differ."""
    screen, step = shown(place.stretch[0]).screen, 1 if side == _RIGHT else -1
    outermost = [
        token
        for token in place.shown.tokens
        if shown(token).screen is screen and shown(token).margins[side] < EDGE_EM
        if not (token.is_numbering or shown(token).bullet)
        if (place.shown.ends_line(token) if side == _RIGHT else token.opens)
    ]
    if any(shown(token).margins[side] < _TOUCHING_EM and token not in place.agreeing for token in outermost):
        return True
    confirmed = {token.segment for token in place.agreeing if token.shown}
    differing = [
        each for each in outermost if each.segment in confirmed and not _goes_on_alike(place, each, step)
    ]
    elsewhere = sum(token not in place.stretch for token in differing)
    if elsewhere >= _FEWEST_CROPPED_LINES - (place.hunk.growth > 0) or any(each.hidden for each in differing):
        return True
    pieces = [token.key[::step] for token in outermost if token in place.own]
    words = [token.key[::step] for token in place.rival]
    return any(word.startswith(piece[:-1]) and len(word) > len(piece) for piece in pieces for word in words)


def _goes_on_alike(place: Place, token: Token, step: int) -> bool:
    """Whether it agrees, and so does the other record's next word in that line."""
    partner = place.agreeing.get(token)
    following = partner and place.recorded.at(partner.index + step)
    is_last = following is None or bool((following if step > 0 else partner or following).opens)
    return partner is not None and (is_last or following in place.agreeing)


def _loose_covers(place: Place, upper: Token | None, lower: Token | None) -> Iterator[Box]:
    """Covers that are part of no word: a line that is hidden whole, or a tooltip that was read as text."""
    near = upper or lower
    if near is None or not place.rival:
        return
    screen, em = shown(near).screen, shown(near).em
    start = (shown(upper).line.baseline, box_of(upper).middle_x) if upper else None
    end = (shown(lower).line.baseline, box_of(lower).middle_x) if lower else None
    words = [box_of(token) for token in place.shown.tokens if token.hidden]
    overlays = [box.grown(round(em), 0) for box in place.overlays]
    for box in (*(box for box in screen.covers if not any(map(box.holds_middle_of, words))), *overlays):
        row = box.middle_y + em / 3
        is_after = (
            row > end[0] - 2 * em if start is None and end else bool(start) and _follows(row, box, start, em)
        )
        is_before = row < start[0] + 2 * em if end is None and start else not _follows(row, box, end, em)
        if is_after and is_before:
            yield box


def _follows(row: float, box: Box, point: tuple[float, float] | None, em: float) -> bool:
    assert point
    return box.middle_x > point[1] if abs(row - point[0]) < 0.7 * em else row > point[0]


def _spells(place: Place, parts: Sequence[tuple[str, str | None]]) -> bool:
    """Whether the other record has every letter that is in plain view, and every one that was read surely."""
    rival = key_of(place.rival)
    if place.hunk.above is None or place.hunk.below is None:
        # At the edge of what is shown, nothing says how many words are hidden.
        rival = key_of(
            place.near(1, NEAR_WORDS * (place.hunk.above is None), NEAR_WORDS * (place.hunk.below is None))
        )
        parts = [*[("", CUT)] * (place.hunk.above is None), *parts, *[("", CUT)] * (place.hunk.below is None)]
    stretches = "".join(UNREADABLE if cause else loose(text) for text, cause in parts).split(UNREADABLE)
    # The letter right beside a cover or an edge may be misread.
    trimmed = [each[at > 0 : len(each) - (at < len(stretches) - 1)] for at, each in enumerate(stretches)]
    if not _holds_in_order(rival, trimmed):
        return False
    words = (word for token in place.own if token.hidden == COVERED for word in words_of(token))
    sure = loose(
        "".join(
            c for word in words for c, odds in zip(word.text, word.confidences, strict=True) if odds > SURE
        )
    )
    return len(sure) - LCSseq.similarity(sure, rival) <= 1 + len(sure) // 5


def _holds_in_order(text: str, stretches: Sequence[str]) -> bool:
    """The first stretch begins `text` and the last ends it. A long one with no digit may have one slip."""
    at = 0
    for number, stretch in enumerate(stretches):
        slips = int(len(stretch) >= _LETTERS_A_SLIP and not _DIGIT.search(stretch))
        start, end = "^" * (number == 0), "$" * (number == len(stretches) - 1)
        pattern = f"(?b){start}(?:{regex.escape(stretch)}){{e<={slips}}}{end}"
        if not (found := regex.search(pattern, text[at:])):
            return False
        at += found.end()
    return True


def _has_room(place: Place, typography: Typography) -> bool:
    if not (place.hunk.above and place.hunk.below):
        return True
    screen, neighbours = shown(place.stretch[0]).screen, (place.anchor(-1), *place.own, place.anchor(1))
    boxes = [box for upper, lower in pairwise(neighbours) for box in _loose_covers(place, upper, lower)]
    boxes += [box for box in screen.covers if any(box.overlaps(box_of(token)) for token in place.own)]
    boxes += map(box_of, place.own)
    room = 0
    for baseline in {line.baseline for line in lines_of(place.stretch)}:
        level = [box for box in boxes if box.top < baseline < box.bottom + typography.em / 2]
        boxes = [box for box in boxes if box not in level]
        room += level[0].union(*level).width if level else 0
    room += sum(box.width for box in boxes)
    return typography.width(text_of(place.rival)) <= _FITTING_TIMES * room + _FITTING_EM * typography.em
