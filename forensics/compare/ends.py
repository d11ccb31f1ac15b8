"""Widens the outer hunks where a screenshot shows the start or the end of a message."""

from collections.abc import Sequence
from itertools import takewhile

from forensics.compare.align.hunks import Hunk
from forensics.compare.align.matching import Matching
from forensics.compare.exclusions import reads_as_prose, stands_in_answer
from forensics.compare.tokens.screenshots import obstacle_between
from forensics.compare.tokens.token import Side, Token, TokenPair, key_of, outwards

# A longer answer that agreed would have been found by its words.
_SHORT_ANSWER = 6


def with_ends(matching: Matching, hunks: Sequence[Hunk], agreed: Sequence[TokenPair]) -> list[Hunk]:
    if matching.before.medium != "screen":
        return list(hunks)
    head = next((hunk for hunk in hunks if hunk.above is None), Hunk([], [], None, agreed[0]))
    tail = next((hunk for hunk in hunks if hunk.below is None), Hunk([], [], agreed[-1], None))
    head = _start_of_answer(matching, head) or head
    tail = _rest_of_message(matching, tail) or _short_answer(matching, tail) or tail
    return [
        hunk for hunk in (head, *(hunk for hunk in hunks if hunk.above and hunk.below), tail) if hunk.size
    ]


def _rest(side: Side, token: Token, step: int) -> list[Token]:
    """What is left of the token's message, above it or below."""
    return list(
        takewhile(lambda other: other.message == token.message, outwards(side.tokens, token.index, step))
    )[::step]


def _start_of_answer(matching: Matching, head: Hunk) -> Hunk | None:
    """Where a timer shows that an answer begins on screen, and the log's begins earlier."""
    timer, anchor = matching.before.at(head.around(0)[0].index - 1), head.around(1)[-1]
    if not (timer and timer.kind == "timer" and matching.after.medium == "log" and anchor.is_final):
        return None
    start = _rest(matching.after, anchor, -1)
    return Hunk(head.before, start, None, head.below) if len(start) > len(head.after) else None


def _rest_of_message(matching: Matching, tail: Hunk) -> Hunk | None:
    """Where a screenshot ends in blank space and the later record's message goes on."""
    before, after = matching.before, matching.after
    shown = tail.around(0)[-1]
    kinds_below = {token.kind for token in before.tokens[shown.index + 1 :]}
    is_last = shown.kind == "prose" and kinds_below <= (
        {"timer", "row"} if after.medium == "log" else {"timer"}
    )
    if not is_last or obstacle_between(before, shown.index, len(before.tokens)):
        return None
    rest = _rest(after, tail.around(1)[0], 1)
    more = rest[len(tail.after) :]
    if not more or more[0].kind == "reasoning":
        return None
    first_unit = [token for token in more if token.unit == more[0].unit]
    is_label = after.medium != "log" and more[0].opens and not reads_as_prose(first_unit, ())
    return None if is_label else Hunk(tail.before, rest, tail.above, None)


def _short_answer(matching: Matching, tail: Hunk) -> Hunk | None:
    """An answer such as "Yes" shares no run of words with anything, so it is found by its prompt."""
    if tail.size or not tail.above or matching.after.medium != "log":
        return None
    one, other = tail.above
    shown = [token for token in matching.ones if token.index > one.index]
    turn = list(
        takewhile(lambda token: token.turn == other.turn, outwards(matching.after.tokens, other.index, 1))
    )
    recorded = [token for token in turn if token.is_final]
    if key_of(shown) in key_of([token for token in turn if not token.is_final]):
        return None
    is_answer = (
        bool(shown) and stands_in_answer(shown[0]) and shown[0].message == shown[-1].message != one.message
    )
    if is_answer and not other.is_final and recorded and len(shown) <= _SHORT_ANSWER:
        return Hunk(shown, recorded, tail.above, None)
    return None
