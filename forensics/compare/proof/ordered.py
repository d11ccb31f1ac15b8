"""Ordered: the words are not merely elsewhere, as in a table's wrapped row or a second copy."""

from collections import Counter
from collections.abc import Sequence

from forensics.compare.align.matching import Matching
from forensics.compare.proof.place import Objection, Place
from forensics.compare.tokens.screenshots import CUT, is_sure, seen
from forensics.compare.tokens.token import Side, Token, is_in_table, key_of

_MOVED = "The other record has these words close by, so they may have been read in another order."
_ELSEWHERE = "The other record has these words in another place, so they may be part of a second copy."
_CUT_ROW = "The edge may cut this row of a table, so its cells may have been read in another order."
_ROW_HEIGHT_EM = 4.0
_TELLING_WORDS = 4
_TELLING_LETTERS = 4
_NEAR_WORDS = 40


def objection(place: Place, matching: Matching) -> Objection | None:
    hunk = place.hunk
    copies = {token.is_copy for token in hunk.around(1)}
    is_copys_end = len(copies) == 2 or (copies == {True} and not place.is_inside)
    if is_copys_end and hunk.growth > 3 * len(place.own):
        # An app may repeat only part of a message.
        return Objection("a second copy", is_excluded=True)
    words, other = (place.own, place.recorded) if place.own else (place.rival, place.shown)
    is_outer = not (place.is_inside or (place.own and place.rival)) and len(words) >= _TELLING_WORDS
    if is_outer and place.shown.medium != "log" and other.says_exactly(key_of(words)):
        return Objection(_ELSEWHERE)
    if place.shown.medium != "screen":
        return None
    if place.rival and (_stands_beyond(place) if place.own else _slides_to_edge(place)):
        return Objection(_ELSEWHERE)
    if len(place.own) == len(place.rival) == 1 and place.is_inside:
        # One word for another is no matter of order.
        return None
    outer_rows = {matching.token_pairs[at][1].table_row for at in (0, -1)} - {None}
    is_outer_row = outer_rows & {token.table_row for token in hunk.around(1)} and len(place.lines) > 1
    if hunk.growth and is_outer_row and _is_at_edge(place):
        return Objection(_CUT_ROW) if _has_new_words(place) else Objection(CUT, is_excluded=True)
    return Objection(_MOVED) if _moved_share(place, matching) >= 0.5 else None


def _slides_to_edge(place: Place) -> bool:
    """Where words repeat, those that are missing may as well be missing from the end of a line."""
    first, last, recorded, shown = place.rival[0].index, place.rival[-1].index, place.recorded, place.shown
    for anchor, outer, inner, step in (
        (place.anchor(-1), first, last, -1),
        (place.anchor(1), last, first, 1),
    ):
        for count in range(_NEAR_WORDS if anchor else 0):
            one, other = recorded.at(outer + step * (count + 1)), recorded.at(inner + step * count)
            token = anchor and shown.at(anchor.index + step * count)
            if not (one and other and token) or one.key != other.key:
                break
            if token.opens if step < 0 else shown.ends_line(token):
                return True
    return False


def _stands_beyond(place: Place) -> bool:
    """Whether the words face others only because some between are hidden."""
    own, tokens = key_of(place.own), place.recorded.tokens
    upper = tokens[max(place.rival[0].index - _NEAR_WORDS, 0) : place.rival[-1].index + 1]
    lower = tokens[place.rival[0].index : place.rival[-1].index + _NEAR_WORDS]
    beyond = [upper] * (not place.anchor(-1)) + [lower] * (not place.anchor(1))
    return len(own) >= _TELLING_LETTERS and any(own in key_of(each) for each in beyond)


def _is_at_edge(place: Place) -> bool:
    """The viewport takes another number of lines from each cell of the row that it cuts."""
    screen, line, _, _ = glimpse = seen(place.stretch[0])
    reach, panel = _ROW_HEIGHT_EM * glimpse.em, screen.panel
    lowest = seen(place.stretch[-1]).line.box.bottom
    return bool(panel and (line.box.top < panel.top + reach or (lowest > panel.bottom - reach)))


def _has_new_words(place: Place) -> bool:
    """An edge hides a row's words and changes their order, but adds none."""
    near = key_of(_near(place.recorded, place.hunk.around(1)))
    return any(is_sure(token) and not token.hidden and token.key not in near for token in place.own)


def _near(side: Side, around: Sequence[Token]) -> Sequence[Token]:
    return side.tokens[max(around[0].index - _NEAR_WORDS, 0) : around[-1].index + _NEAR_WORDS]


def _moved_share(place: Place, matching: Matching) -> float:
    """The share of its words that the other record has close by, with no partner."""
    pairs = matching.token_pairs
    paired = {token for pair in pairs for token in pair}
    ends = {
        id(side): (pairs[0][at].index, pairs[-1][at].index)
        for at, side in enumerate((matching.before, matching.after))
    }
    is_table = any(map(is_in_table, (*place.hunk.around(0), *place.hunk.around(1))))
    moved = 0
    for at, side in enumerate((place.shown, place.recorded)):
        near, (low, high) = _near(side, place.hunk.around(at)), ends[id(side)]
        # Beyond what is compared, every word lacks a partner. Only a table's cells stray that far.
        spare = [t for t in near if t not in paired and (low < t.index < high or is_table)]
        words = [token for token in (place.rival, place.own)[at] if token not in paired]
        keys = Counter(token.key for token in spare if token.kind != "row" or is_in_table(token))
        moved += (Counter(token.key for token in words) & keys).total()
    return moved / max(sum(token not in paired for token in place.hunk.tokens), 1)
