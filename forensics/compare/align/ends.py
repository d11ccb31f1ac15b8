"""The two ends of a matching: what one record has above the first agreeing word, or below the last."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from forensics.compare.align.hunks import Hunk
from forensics.compare.align.matching import Matching
from forensics.compare.ownership.exclusions import FOLDED, Exclusion
from forensics.compare.ownership.wording import is_label
from forensics.compare.tokens.screenshots import clear_parts, ends_turn, is_open_between
from forensics.compare.tokens.token import Side, Token, TokenPair, key_of, outwards, units_of
from forensics.normalise import loose

# Two answers that share less than this of their words count as wholly reworded.
_REWORDED_SHARE = 0.5
_NEAR_WORDS = 80


def with_ends(
    matching: Matching, hunks: Sequence[Hunk], agreed: Sequence[TokenPair]
) -> tuple[list[Hunk], list[TokenPair], list[Exclusion]]:
    """Every word of the earlier record ends up in a hunk, a pair or an exclusion."""
    if not agreed:
        return [], [], []
    hunks, agreed = list(hunks), list(agreed)
    reworded = _reworded_answer(matching, agreed) if matching.before.medium == "screen" else None
    if reworded:
        first = reworded.before[0].index
        hunks = [hunk for hunk in hunks if hunk.below and hunk.below[0].index < first] + [reworded]
        agreed = [pair for pair in agreed if pair[0].index < first]
    head = next((hunk for hunk in hunks if hunk.above is None), Hunk([], [], None, agreed[0]))
    tail = next((hunk for hunk in hunks if hunk.below is None), Hunk([], [], agreed[-1], None))
    tail = reworded or _within_turn(matching.before, tail)
    if matching.before.medium == "screen":
        head, tail = _start_of_answer(matching, head), _rest_of_message(matching, tail)
    hunks = [
        hunk for hunk in (head, *(hunk for hunk in hunks if hunk.above and hunk.below), tail) if hunk.size
    ]
    excluded = []
    if matching.before.medium == "log" and not tail.before and not matching.before.tokens[-1].is_final:
        # An export that was taken in the middle of a turn lacks the rest of it.
        hunks = [hunk for hunk in hunks if hunk is not tail]
        excluded += [Exclusion(tail.after, "written after the earlier export")] * bool(tail.after)
    if any(matching.earlier_turns):
        hunks.insert(0, Hunk(*matching.earlier_turns, None, agreed[0]))
    for hunk in _beyond(matching, hunks, agreed):
        if reason := _why_out_of_reach(matching, hunk):
            excluded.append(Exclusion(hunk.before, reason))
        else:
            hunks.append(hunk)
    return hunks, agreed, excluded


def _rest(side: Side, token: Token, step: int) -> list[Token]:
    """What is left of the token's message, above it or below."""
    beyond = outwards(side.tokens, token.index, step)
    return list(takewhile(lambda other: other.message == token.message, beyond))[::step]


def _reworded_answer(matching: Matching, agreed: Sequence[TokenPair]) -> Hunk | None:
    """One hunk for the whole final answer, if the screenshot has a mostly different message in its place."""
    before, after = matching.before, matching.after
    earlier = [pair for pair in agreed if not pair[1].is_final or pair[1].turn != agreed[-1][1].turn]
    prose = [token for token in matching.ones if token.kind == "prose"]
    if after.medium != "log" or not earlier or not prose:
        return None
    above = earlier[-1]
    shown = [token for token in prose if token.message == prose[-1].message and token.index > above[0].index]
    turn = list(takewhile(lambda t: t.turn == above[1].turn, outwards(after.tokens, above[1].index, 1)))
    recorded = [token for token in turn if token.is_final]
    if not (shown and recorded and shown[0].opens) or any(token.kind == "prompt" for token in turn):
        return None
    is_commentary = key_of(shown) in key_of([token for token in turn if not token.is_final])
    shared = len(agreed) - len(earlier)
    is_unlike = shared < _REWORDED_SHARE * min(len(shown), len(recorded)) and not is_commentary
    is_whole = is_open_between(before, shown[-1].index, len(before.tokens)) or ends_turn(before, shown[-1])
    return Hunk(shown, recorded, above, None) if is_unlike and is_whole else None


def _within_turn(side: Side, tail: Hunk) -> Hunk:
    """Cuts `tail` at the icons that end a turn. The text after them is judged separately."""
    shown = tail.around(0)
    count = next((at for at, token in enumerate(shown) if ends_turn(side, token)), len(shown))
    return Hunk(tail.before[:count], tail.after if count or not tail.before else [], tail.above, None)


def _start_of_answer(matching: Matching, head: Hunk) -> Hunk:
    """Adds the log's opening words to `head`, if a timer shows that the answer on screen lacks them."""
    timer, anchor = matching.before.at(head.around(0)[0].index - 1), head.around(1)[-1]
    if not (timer and timer.kind == "timer" and matching.after.medium == "log" and anchor.is_final):
        return head
    start = _rest(matching.after, anchor, -1)
    return Hunk(head.before, start, None, head.below) if len(start) > len(head.after) else head


def _rest_of_message(matching: Matching, tail: Hunk) -> Hunk:
    """Adds the rest of the later record's message to `tail`, if the screenshot shows it ending sooner."""
    before, after = matching.before, matching.after
    shown = tail.around(0)[-1]
    kinds_below = {token.kind for token in before.tokens[shown.index + 1 :]}
    is_last = kinds_below <= ({"timer", "row"} if after.medium == "log" else {"timer"})
    # A notice may stand between the answer and its icons.
    last = before.tokens[-1] if shown is matching.ones[-1] else shown
    is_end = any(ends_turn(before, token) for token in (shown, last)) or (
        is_last and is_open_between(before, shown.index, len(before.tokens))
    )
    rest = _rest(after, tail.around(1)[0], 1)
    more = rest[len(tail.after) :]
    if shown.kind != "prose" or not is_end or not more or more[0].kind == "reasoning":
        return tail
    is_apps = after.medium != "log" and more[0].opens and is_label(units_of(more)[0], after, before)
    return tail if is_apps else Hunk(tail.before, rest, tail.above, None)


def _beyond(matching: Matching, hunks: Sequence[Hunk], agreed: Sequence[TokenPair]) -> Iterator[Hunk]:
    used = {token for hunk in hunks for token in hunk.before} | {one for one, _ in agreed}
    for unit in units_of([token for token in matching.ones if token not in used and not token.is_numbering]):
        is_above = unit[0].index < agreed[0][0].index
        yield Hunk(unit, [], None, agreed[0]) if is_above else Hunk(unit, [], agreed[-1], None)


def _why_out_of_reach(matching: Matching, hunk: Hunk) -> str | None:
    before, after = matching.before, matching.after
    if before.medium == "screen" and all(token.hidden for token in hunk.before):
        return hunk.before[0].hidden
    anchor = hunk.around(1)[0].index
    beyond = (
        after.tokens[anchor + 1 : anchor + _NEAR_WORDS]
        if hunk.above
        else after.tokens[max(anchor - _NEAR_WORDS, 0) : anchor]
    )
    if before.medium == "screen" and all(loose(part) in key_of(beyond) for part in clear_parts(hunk.before)):
        return "beside hidden text"
    if after.medium == "paste" and (hunk.above is None or before.medium == "log"):
        return "outside the pasted text"
    if after.medium == "screen":
        is_shown = hunk.above is None or is_open_between(after, hunk.above[1].index, len(after.tokens))
        return FOLDED if is_shown else "scrolled away"
    return None
