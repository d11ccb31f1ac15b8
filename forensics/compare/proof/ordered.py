"""Ordered: the words are not merely elsewhere, as in a table's wrapped row or a second copy."""

from collections import Counter

from forensics.compare.align.matching import Matching
from forensics.compare.proof.place import NEAR_WORDS, Assessment, Place
from forensics.compare.tokens.screenshots import CUT, is_sure, shown
from forensics.compare.tokens.token import is_in_table, key_of

_MOVED = "The other record has these words close by, so they may have been read in another order."
_ELSEWHERE = "The other record has these words in another place, so they may be part of a second copy."
_CUT_ROW = "The edge may cut this row of a table, so its cells may have been read in another order."
_ROW_HEIGHT_EM = 4.0
_TELLING_WORDS = 4
_TELLING_LETTERS = 4


def check(place: Place, matching: Matching) -> Assessment:
    words = len(place.hunk.tokens)
    moved = _moved_words(place, matching) if place.shown.medium == "screen" else 0
    sentence = f"Of its {words} words, {moved} stand close by in the other record without a partner."
    return _objection(place, matching, moved) or Assessment(
        "ordered", "met", sentence, {"words": words, "moved": moved}
    )


def _objection(place: Place, matching: Matching, moved: int) -> Assessment | None:
    hunk = place.hunk
    copies = {token.is_copy for token in hunk.around(1)}
    is_copys_end = len(copies) == 2 or (copies == {True} and not place.is_inside)
    if is_copys_end and hunk.growth > 3 * len(place.own):
        # An app may repeat only part of a message.
        is_new = len(place.own) >= _TELLING_WORDS and not place.recorded.says_exactly(key_of(place.own))
        return (
            Assessment("ordered", "unclear", _ELSEWHERE)
            if is_new
            else Assessment("ordered", "not compared", "a second copy")
        )
    words, other = (place.own, place.recorded) if place.own else (place.rival, place.shown)
    is_outer = not (place.is_inside or (place.own and place.rival)) and len(words) >= _TELLING_WORDS
    if is_outer and place.shown.medium != "log" and other.says_exactly(key_of(words)):
        return Assessment("ordered", "unclear", _ELSEWHERE)
    if place.shown.medium != "screen":
        return None
    if place.rival and place.own and _stands_beyond(place):
        return Assessment("ordered", "unclear", _ELSEWHERE)
    if len(place.own) == len(place.rival) == 1 and place.is_inside:
        # One word for another is no matter of order.
        return None
    outer_rows = {matching.token_pairs[at][1].table_row for at in (0, -1)} - {None}
    is_outer_row = outer_rows & {token.table_row for token in hunk.around(1)} and len(place.lines) > 1
    if hunk.growth and is_outer_row and (place.rival or 2 * moved >= len(place.own)) and _is_at_edge(place):
        return (
            Assessment("ordered", "unclear", _CUT_ROW)
            if _has_new_words(place)
            else Assessment("ordered", "not compared", CUT)
        )
    unpaired = sum(token not in matching.paired for token in hunk.tokens)
    return Assessment("ordered", "unclear", _MOVED) if 2 * moved >= max(unpaired, 1) else None


def _stands_beyond(place: Place) -> bool:
    """Whether the words face others only because some between are hidden."""
    own = key_of(place.own)
    near = place.near(1, NEAR_WORDS * (not place.anchor(-1)), NEAR_WORDS * (not place.anchor(1)))
    return len(own) >= _TELLING_LETTERS and len(near) > len(place.rival) and own in key_of(near)


def _is_at_edge(place: Place) -> bool:
    """The viewport takes another number of lines from each cell of the row that it cuts."""
    screen, line = shown(place.stretch[0])[:2]
    reach, panel = _ROW_HEIGHT_EM * shown(place.stretch[0]).em, screen.panel
    lowest = shown(place.stretch[-1]).line.box.bottom
    return bool(panel and (line.box.top < panel.top + reach or (lowest > panel.bottom - reach)))


def _has_new_words(place: Place) -> bool:
    """An edge hides a row's words and changes their order, but adds none."""
    near = key_of(place.near(1, NEAR_WORDS, NEAR_WORDS))
    return any(is_sure(token) and not token.hidden and token.key not in near for token in place.own)


def _moved_words(place: Place, matching: Matching) -> int:
    """Those of its words that the other record has close by, with no partner."""
    pairs, paired = matching.token_pairs, matching.paired
    ends = {
        id(side): (pairs[0][at].index, pairs[-1][at].index)
        for at, side in enumerate((matching.before, matching.after))
    }
    is_table = any(map(is_in_table, (*place.hunk.around(0), *place.hunk.around(1))))
    moved = 0
    for at, side in enumerate((place.shown, place.recorded)):
        near, (low, high) = place.near(at, NEAR_WORDS, NEAR_WORDS), ends[id(side)]
        # Beyond what is compared, every word lacks a partner. Only a table's cells stray that far.
        spare = [t for t in near if t not in paired and (low < t.index < high or is_table)]
        words = [token for token in (place.rival, place.own)[at] if token not in paired]
        keys = Counter(token.key for token in spare if token.kind != "row" or is_in_table(token))
        moved += (Counter(token.key for token in words) & keys).total()
    return moved
