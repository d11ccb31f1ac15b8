"""Visible: nothing between the anchors is hidden. Words that fit what is hidden are not compared."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from forensics.compare.proof.holes import has_hole
from forensics.compare.proof.place import NEAR_WORDS, Check, Place
from forensics.compare.tokens.screenshots import COVERED, CUT, box_of, is_sure, lines_of, shown, words_of
from forensics.compare.tokens.token import Token, key_of, text_of
from forensics.compare.tokens.typography import Typography
from forensics.model.screen import SURE, UNREADABLE
from forensics.model.source import Box
from forensics.normalise import loose

_ELIDED = "shortened by the app"
_MISFIT = {
    COVERED: "Something lies over the text here, and the other record's words do not fit under it.",
    _ELIDED: "The app shortened the text here, and the rest differs.",
}
_CUT_MISFIT = "The text is cut or faded here, and what is left of it differs."
_HOLE = "The screenshot has a gap here, as if something hid the words."
# In font sizes. A crop that falls in a space, or in a chip's padding, leaves this much before the edge.
_EDGE_EM = 1.6
_LETTER_EM = 0.9
_CODE_MARGIN_EM = 4.0
# Widths are estimates, so words fit a space of this many times their width, and this many font sizes more.
_FITTING_TIMES, _FITTING_EM = 1.35, 1.0
_FEWEST_CROPPED_LINES = 2


def check(place: Place) -> Check:
    if reason := next((token.hidden for token in place.rival if token.hidden and not token.shown), None):
        is_explained = len(place.own) <= len(place.rival) + 1 or not any(map(is_sure, place.own))
        return Check("visible", "not compared" if is_explained else "unclear", reason)
    screens = {id(shown(token).screen) for token in place.stretch}
    if len({token.scroll for token in place.stretch}) > 1 or (len(screens) > 1 and place.hunk.growth > 0):
        return Check("visible", "not compared", "scrolled away")
    typography = Typography(shown(place.stretch[0]).screen)
    parts = list(_parts(place))
    if causes := [cause for _, cause in parts if cause]:
        cause = min(causes, key=lambda each: each == COVERED)
        if _spells(place, parts) and (cause != COVERED or _has_room(place, typography)):
            return Check("visible", "not compared", cause)
        if any(token.hidden for token in place.own):
            return Check("visible", "unclear", _MISFIT.get(cause, _CUT_MISFIT))
    if has_hole(place, typography):
        return Check("visible", "unclear", _HOLE)
    gaps = [b.left - a.right for line in place.lines for a, b in pairwise(map(box_of, line))]
    widest, usual = max(gaps, default=0), round(typography.space)
    spacing = f", and its widest space is {widest} px where the usual one is {usual} px" * bool(gaps)
    sentence = f"The reader found nothing covered, cut or faded there{spacing}."
    return Check("visible", "met", sentence, {"widest_space_px": widest, "usual_space_px": usual})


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
    if (
        upper
        and upper.text.endswith(("…", "..."))
        and not text_of(place.hunk.around(1)).count(upper.text[-3:])
    ):
        return _ELIDED
    ends_line = upper is not None and place.shown.ends_line(upper)
    if upper and ends_line and _is_cut_at_right(place, upper):
        return CUT
    if lower and lower.opens and _is_cropped(place, "cut_left"):
        return CUT
    return COVERED if any(_loose_covers(place, upper, lower)) else None


def _is_cut_at_right(place: Place, token: Token) -> bool:
    screen, line, em = shown(token).screen, shown(token).line, shown(token).em
    if "cut_right" in line.flaws and line.box.right < screen.width - _EDGE_EM * em:
        return True
    if place.rival and place.rival[0].is_code:
        # A block of code scrolls sideways.
        return (
            line.box.right > max(each.box.right for each in screen.conversation_lines) - _CODE_MARGIN_EM * em
        )
    is_near = line.box.right > screen.width - _EDGE_EM * em or any(each.table_row for each in place.rival)
    return is_near and _is_cropped(place, "cut_right")


def _is_cropped(place: Place, side: str) -> bool:
    """Text close to an edge may be whole. A crop shows in a cut word, or in several lines that differ."""
    screen = shown(place.stretch[0]).screen
    is_outermost = (lambda token: bool(token.opens)) if side == "cut_left" else place.shown.ends_line
    reach = _LETTER_EM * shown(place.stretch[0]).em
    touching = [
        token
        for token in place.shown.tokens
        if shown(token).screen is screen and is_outermost(token)
        if (box_of(token).left if side == "cut_left" else screen.width - box_of(token).right) < reach
    ]
    differing = [token for token in touching if token not in place.agreeing]
    if len(differing) >= _FEWEST_CROPPED_LINES or any(token.hidden for token in differing):
        return True
    is_piece = str.endswith if side == "cut_left" else str.startswith
    pieces = (
        token.key[1:] if side == "cut_left" else token.key[:-1] for token in differing if token in place.own
    )
    return any(
        is_piece(word.key, piece) and len(word.key) > len(piece) + 1
        for piece in pieces
        for word in place.rival
    )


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
    if not re.fullmatch(
        "(?>.*?{})".join(["{}", *[""] * (len(trimmed) - 2)]).format(*trimmed[:-1]) + f".*{trimmed[-1]}", rival
    ):
        return False
    words = (word for token in place.own if token.hidden == COVERED for word in words_of(token))
    sure = loose(
        "".join(
            c for word in words for c, odds in zip(word.text, word.confidences, strict=True) if odds > SURE
        )
    )
    return len(sure) - LCSseq.similarity(sure, rival) <= 1 + len(sure) // 5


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
