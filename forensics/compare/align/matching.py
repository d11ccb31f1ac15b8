"""Lays one screenshot, or a whole export, along the later record: what agrees, and the hunks that do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, takewhile

from rapidfuzz.distance import Levenshtein

from forensics.compare.align import sequences as align
from forensics.compare.align.exclusions import Exclusion, exclusions_of
from forensics.compare.align.sequences import Index, Pair
from forensics.compare.tokens.token import SPEECH, Side, Token, TokenPair, key_of, outwards

# A second copy must explain at least this many more words, in runs: single words agree by chance.
_LEAST_COPY = 5
_MARGIN = 30
_LONGEST_EXCERPT = 3000
# A sentence that recurs in another turn has at most this many words.
_ECHO = 20


@dataclass(frozen=True)
class Matching:
    before: Side
    after: Side
    # The tokens in play: no exclusions, and of `after` only those near.
    ones: Sequence[Token]
    others: Sequence[Token]
    # Indices into those two.
    pairs: Sequence[Pair]
    exclusions: Sequence[Exclusion]
    other_exclusions: Sequence[Exclusion]

    @cached_property
    def token_pairs(self) -> list[TokenPair]:
        return [(self.ones[one], self.others[other]) for one, other in self.pairs]


def match(before: Side, after: Side) -> Matching:
    plain = _match(before, after)
    paired = {one for one, _ in plain.pairs}
    left_over = [token.key for at, token in enumerate(plain.ones) if at not in paired]
    if before.medium == "log" or len(left_over) < _LEAST_COPY:
        return plain
    repeated = {after.tokens[other].message for _, other in after.index.chain(left_over)}
    touched = {other.message for _, other in plain.token_pairs if other.kind == "prose"}
    doubled = (_match(before, after.with_second_copy(message)) for message in repeated & touched)
    best = max(doubled, key=lambda matching: len(matching.pairs), default=plain)
    gain = len(align.long_runs(best.pairs)) - len(align.long_runs(plain.pairs))
    # A sentence that recurs further on is reached by leaping over what a real copy would show.
    return best if gain >= _LEAST_COPY and gain > _leapt_over(best) - _leapt_over(plain) else plain


def _leapt_over(matching: Matching) -> int:
    """How many more words the later record has between the pairs. A copy may begin or end anywhere."""
    others = matching.others
    return sum(
        max(len(skipped) - len(shown), 0)
        for shown, skipped in align.gaps(matching.pairs)
        if others[skipped.start - 1].is_copy == others[skipped.stop].is_copy
    )


def is_excerpt(before: Side, after: Side) -> bool:
    """Whether `before` may lie anywhere in `after`. Otherwise the two run side by side from end to end."""
    is_short = len(before.tokens) < min(_LONGEST_EXCERPT, 0.7 * len(after.tokens))
    return before.medium == "screen" or (before.medium == "paste" and is_short)


def _match(before: Side, after: Side) -> Matching:
    is_part = is_excerpt(before, after)
    rough = _rough_pairs(before.tokens, after.tokens, after.index if is_part else None)
    near = after.tokens
    if is_part:
        rough = _without_weak_ends(rough, before.tokens, after.tokens, is_rough=True)
        reach = len(before.tokens) + _MARGIN
        near = near[max(rough[0][1] - reach, 0) : rough[-1][1] + reach] if rough else []
    found = [(before.tokens[one], after.tokens[other]) for one, other in rough]
    exclusions, other_exclusions = exclusions_of(before, after, near, found)
    gone = {token for exclusion in (*exclusions, *other_exclusions) for token in exclusion.tokens}
    ones, others = ([token for token in tokens if token not in gone] for tokens in (before.tokens, near))
    pairs = _rough_pairs(ones, others, Index(_keys(others)) if is_part else None)
    bounds = (-1, -1), (len(ones), len(others))
    if pairs and is_part:
        pairs = _without_weak_ends(pairs, ones, others, is_rough=False)
        bounds = _bound(pairs[0], ones, others, -1), _bound(pairs[-1], ones, others, 1)
    pairs = align.filled([bounds[0], *pairs, bounds[1]], _keys(ones), _keys(others))[1:-1] if pairs else []
    return Matching(before, after, ones, others, _slid(pairs, ones, others), exclusions, other_exclusions)


def _keys(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def _rough_pairs(ones: Sequence[Token], others: Sequence[Token], index: Index | None) -> list[Pair]:
    pairs = index.chain(_keys(ones)) if index else align.long_runs(align.common(_keys(ones), _keys(others)))
    return _slid(pairs, ones, others)


def _without_weak_ends(
    pairs: list[Pair], ones: Sequence[Token], others: Sequence[Token], *, is_rough: bool
) -> list[Pair]:
    """Before the exclusions, a folded message still makes a long gap, and only echoes can be told."""
    for trim in (_without_echo,) if is_rough else (_without_echo, _without_weak_end):
        pairs = trim(trim(pairs, ones, others)[::-1], ones, others)[::-1]
    return pairs


def _without_echo(pairs: list[Pair], ones: Sequence[Token], others: Sequence[Token]) -> list[Pair]:
    """A last sentence that its own turn lacks may stand in a later one."""
    for at in range(max(len(pairs) - _ECHO, _ECHO), len(pairs)):
        (one, other), (inner_one, inner_other) = pairs[at], pairs[at - 1]
        is_far = abs(other - inner_other) > abs(one - inner_one) + 2 * _ECHO
        outer, inner = others[other], others[inner_other]
        # A paste does not mark its turns.
        is_elsewhere = outer.turn != inner.turn or abs(outer.unit - inner.unit) > 3
        # The copy of a paste repeats the whole chat, so the answer's second showing begins far into it.
        if other < inner_other and inner.is_copy and not outer.is_copy and others[other + 1].is_copy:
            continue
        if is_far and is_elsewhere and ones[one].message == ones[inner_one].message and ones[one].glimpse:
            return pairs[:at]
    return pairs


def _without_weak_end(pairs: list[Pair], ones: Sequence[Token], others: Sequence[Token]) -> list[Pair]:
    """A phrase that happens to recur far ahead would make all that lies between look added."""
    runs = [list(run) for _, run in groupby(pairs, key=lambda pair: pair[1] - pair[0])]
    while len(runs) > 1 and len(runs[-1]) < 2 * align.SEED:
        (one, other), (inner_one, inner_other) = runs[-1][0], runs[-2][-1]
        lines = [token.glimpse.line for at, _ in runs[-1] if (token := ones[at]).glimpse]
        shown = sum(1 for token in ones if token.glimpse and token.glimpse.line in lines and not token.hidden)
        is_far = abs(other - inner_other) > abs(one - inner_one) + 2 * align.SEED
        is_elsewhere = others[other].message != others[inner_other].message and not others[other].opens
        if not is_far or (len(runs[-1]) >= 0.7 * shown and not is_elsewhere):
            break
        runs.pop()
    return [pair for run in runs for pair in run]


def facing_edge(
    anchor: Pair, ones: Sequence[Token], others: Sequence[Token], step: int
) -> tuple[list[Token], list[Token]]:
    """The visible words that carry on a message beyond `anchor`, and the later record's that face them.

    Both run outwards: up for a `step` of -1, and down for 1.
    """
    one, other = anchor
    beyond = outwards(ones, one, step)
    own = list(takewhile(lambda token: token.message == ones[one].message and not token.hidden, beyond))
    while own and own[-1].is_numbering:
        own.pop()
    reach = list(islice(outwards(others, other, step), len(own) + 4))
    same_message = list(takewhile(lambda token: token.message == others[other].message, reach))
    key = key_of(own[::step])
    choices = [reach[: count + 1] for count in range(len(reach if len(own) > 2 else same_message))]
    if not own or not choices:
        return own, []
    best = min(choices, key=lambda choice: Levenshtein.distance(key, key_of(choice[::step])))
    if Levenshtein.normalized_similarity(key, key_of(best[::step])) >= 0.5:
        return own, best
    # Unlike words face each other only where they are few, or where nothing else is left of the message.
    return own, same_message[: len(own)] if len(own) <= 2 or len(same_message) <= len(own) + 1 else []


def _bound(anchor: Pair, ones: Sequence[Token], others: Sequence[Token], step: int) -> Pair:
    own, facing = facing_edge(anchor, ones, others, step)
    return anchor[0] + step * (len(own) + 1), anchor[1] + step * (len(facing) + 1)


def _slid(pairs: Sequence[Pair], ones: Sequence[Token], others: Sequence[Token]) -> list[Pair]:
    """Where only one side has words, and they begin as what follows does, puts the cut at the best break."""
    slid = list(pairs)
    for at in range(1, len(slid)):
        extra = (slid[at][0] - slid[at - 1][0] - 1, slid[at][1] - slid[at - 1][1] - 1)
        if bool(extra[0]) == bool(extra[1]):
            continue
        side, size = (0, extra[0]) if extra[0] else (1, extra[1])
        tokens, start = (ones, others)[side], slid[at - 1][side] + 1
        shift = max(
            _shifts(slid, at, side, tokens, size),
            key=lambda by: (_break(tokens, start + by) + _break(tokens, start + by + size), -abs(by)),
        )
        move = size if shift < 0 else -size
        for moved in range(min(at, at + shift), max(at, at + shift)):
            slid[moved] = (slid[moved][0] + move * (side == 0), slid[moved][1] + move * (side == 1))
    return slid


def _shifts(pairs: Sequence[Pair], at: int, side: int, tokens: Sequence[Token], size: int) -> Iterator[int]:
    yield 0
    for step, first in ((-1, at - 1), (1, at)):
        place, count = first, 0
        while (
            0 < place < len(pairs) - 1
            and pairs[place] == (pairs[first][0] + step * count, pairs[first][1] + step * count)
            and tokens[pairs[place][side]].key == tokens[pairs[place][side] - step * size].key
        ):
            place, count = place + step, count + 1
            yield step * count


def _break(tokens: Sequence[Token], at: int) -> int:
    """How natural it is to cut before the token at `at`."""
    above, below = tokens[at - 1], tokens[at]
    is_pause = above.text.endswith((".", "!", "?", ":")) and not above.is_numbering
    return 8 * (above.message != below.message) + 4 * (below.opens == "block") + 2 * is_pause


def share_found(matching: Matching) -> float:
    """The share of the earlier record's visible speech that agrees with the later one."""
    paired = {one for one, _ in matching.token_pairs}
    speech = [token for token in matching.ones if token.kind in SPEECH and not token.hidden]
    return sum(token in paired for token in speech) / max(len(speech), 1)
