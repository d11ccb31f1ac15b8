"""Ordered: the words are not merely elsewhere, as in a table's wrapped row or a second copy."""

from collections import Counter

from forensics.compare.align.matching import Matching
from forensics.compare.proof.place import Objection, Place
from forensics.compare.tokens.layout import baseline
from forensics.compare.tokens.screenshots import CUT, seen
from forensics.compare.tokens.token import Token, key_of

_IN_TABLE = "The cells of this table may have been read in another order."
_ELSEWHERE = "The other record has these words in another place, so they may be part of a second copy."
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
    if place.rival and not place.is_inside and place.shown.medium == "screen" and _stands_beyond(place):
        return Objection(_ELSEWHERE)
    if place.shown.medium != "screen" or not _is_across_cells(place):
        return None
    outer_rows = {matching.token_pairs[at][1].table_row for at in (0, -1)} - {None}
    if hunk.growth and outer_rows & {token.table_row for token in hunk.around(1)} and _is_at_edge(place):
        return Objection(CUT, is_excluded=True)
    return Objection(_IN_TABLE) if _moved_share(place, matching) >= 0.5 else None


def _stands_beyond(place: Place) -> bool:
    """Whether the words face others only because some between are hidden."""
    own, tokens = key_of(place.own), place.recorded.tokens
    upper = tokens[max(place.rival[0].index - _NEAR_WORDS, 0) : place.rival[-1].index + 1]
    lower = tokens[place.rival[0].index : place.rival[-1].index + _NEAR_WORDS]
    beyond = [upper] * (not place.anchor(-1)) + [lower] * (not place.anchor(1))
    return len(own) >= _TELLING_LETTERS and any(own in key_of(each) for each in beyond)


def _is_across_cells(place: Place) -> bool:
    """Nothing within one line of a cell is a matter of order, and nor is one word for another."""
    shown = place.hunk.around(0)
    is_table = any(seen(token).line.setting == "cell" for token in shown) or any(
        token.table_row is not None for token in place.hunk.around(1)
    )
    is_swap = len(place.own) == len(place.rival) == 1 and place.is_inside
    pieces = {word.piece for token in shown for word in seen(token).line.words}
    return is_table and not is_swap and len(pieces) > 1


def _is_at_edge(place: Place) -> bool:
    """The viewport takes another number of lines from each cell of the row that it cuts."""
    screen, line, _, _ = glimpse = seen(place.stretch[0])
    reach, panel = _ROW_HEIGHT_EM * glimpse.em, screen.panel
    lowest = seen(place.stretch[-1]).line.box.bottom
    return bool(panel and (line.box.top < panel.top + reach or (lowest > panel.bottom - reach)))


def _moved_share(place: Place, matching: Matching) -> float:
    """The share of its words that the other record has close by, with no partner."""
    paired = {token for pair in matching.token_pairs for token in pair}
    level, reach = baseline(seen(place.stretch[0]).line), _ROW_HEIGHT_EM * seen(place.stretch[0]).em
    recorded = place.hunk.around(1)
    rows = {token.table_row for token in recorded}

    def is_near(token: Token) -> bool:
        if token.glimpse:
            return abs(baseline(token.glimpse.line) - level) < reach
        return token.table_row in rows and (
            token.table_row is not None or abs(token.index - recorded[0].index) < _NEAR_WORDS
        )

    moved = 0
    for words, side in ((place.own, place.recorded), (place.rival, place.shown)):
        spare = Counter(token.key for token in side.tokens if token not in paired and is_near(token))
        moved += (Counter(token.key for token in words if token not in paired) & spare).total()
    return moved / max(sum(token not in paired for token in place.hunk.tokens), 1)
