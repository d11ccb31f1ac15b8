"""Hunks in tables, where cells can be read in another order and an edge cuts each cell differently."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from forensics.compare.align.hunks import Hunk
from forensics.compare.align.matching import Matching
from forensics.compare.tokens.screenshots import seen, words_in
from forensics.compare.tokens.token import Glimpse, Side, Token
from forensics.screens.geometry.fragments import WORD_GAP

CLIPPED = "clipped by its box"
_LONGEST_ROW = 100


def table_excuse(hunk: Hunk, matching: Matching) -> str | None:
    if not _is_suspect(hunk, matching):
        return None
    if moved_share(hunk, matching) == 1:
        return "table cells read in another order"
    if not hunk.growth:
        return None
    pairs = matching.token_pairs
    rows = {token.table_row for token in hunk.around(1)}
    for one, other in (pairs[0],) if seen(pairs[-1][0]).screen.ends_blank else (pairs[0], pairs[-1]):
        if other.table_row in rows - {None} or (_is_in_table(one) and _is_beside(one, hunk.around(0))):
            return "a table row cut by an edge"
    return CLIPPED if not hunk.before and _ends_row(hunk, matching.after) else None


def moved_share(hunk: Hunk, matching: Matching) -> float:
    """The share of its words that the other record has elsewhere in a table, with no partner."""
    if not _is_suspect(hunk, matching):
        return 0.0
    paired = {token for pair in matching.token_pairs for token in pair}
    first, last = matching.others[matching.pairs[0][1]], matching.others[matching.pairs[-1][1]]
    outer_rows = {first.table_row, last.table_row} - {None}
    # A paragraph beside a table can be taken for one more row.
    units = {token.unit for token in hunk.around(1)}
    near = [
        token
        for token in matching.after.tokens[max(first.index - _LONGEST_ROW, 0) : last.index + _LONGEST_ROW]
        if first.index < token.index < last.index or token.table_row in outer_rows
        if token.table_row is not None or token.unit in units or matching.after.medium != "log"
    ]
    shown = [token for token in matching.before.tokens if token.kind == "prose" or _is_in_table(token)]
    spare = [Counter(token.key for token in tokens if token not in paired) for tokens in (near, shown)]
    own = [[token for token in tokens if token not in paired] for tokens in (hunk.before, hunk.after)]
    moved = sum((Counter(token.key for token in own[side]) & spare[side]).total() for side in (0, 1))
    return moved / max(len(own[0]) + len(own[1]), 1)


def _is_suspect(hunk: Hunk, matching: Matching) -> bool:
    """Nothing within one line of a cell is a matter of order. One word for another is only at an edge."""
    if matching.before.medium != "screen" or not any(map(_is_in_table, [*hunk.around(0), *hunk.around(1)])):
        return False
    is_swap = hunk.size == 1 and not hunk.growth and hunk.above and hunk.below
    return not is_swap and any(map(_opens_cell, hunk.around(0)[1:]))


def _is_in_table(token: Token) -> bool:
    if token.table_row is not None:
        return True
    return token.glimpse is not None and (
        token.glimpse.line.setting == "cell" or bool(_gutters(token.glimpse))
    )


def _gutters(glimpse: Glimpse) -> list[int]:
    """The words that follow a wide gap. A row whose rules are cropped or hidden is read as one line."""
    least = WORD_GAP * (glimpse.screen.text_size or 0)
    neighbours = enumerate(pairwise(glimpse.line.words), 1)
    return [at for at, (left, right) in neighbours if right.box.left - left.box.right > least]


def _opens_cell(token: Token) -> bool:
    _, line, start, end = glimpse = seen(token)
    return bool(token.opens) or words_in(line, start, end).start in _gutters(glimpse)


def _is_beside(token: Token, others: Sequence[Token]) -> bool:
    screen, line, _, _ = seen(token)
    reach = round(1.5 * (screen.text_size or 0))
    return any(line.box.grown(0, reach).shared_height(seen(other).line.box) > 0 for other in others)


def _ends_row(hunk: Hunk, side: Side) -> bool:
    """Whether the missing words are a row's last cells, as in a table that is wider than its pane."""
    first, following = hunk.after[0], side.at(hunk.after[-1].index + 1)
    is_same_row = hunk.above is not None and hunk.above[1].table_row == first.table_row is not None
    return (
        is_same_row and first.opens == "block" and (not following or following.table_row != first.table_row)
    )
