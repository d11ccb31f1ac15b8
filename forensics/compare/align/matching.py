"""Aligns one screenshot, or a whole export, with the later record, and pairs the words that agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, takewhile
from statistics import mode

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from forensics import alignment as align
from forensics.alignment import Index, Pair
from forensics.compare.ownership.exclusions import Exclusion, exclusions_of
from forensics.compare.tokens.screenshots import is_sliced
from forensics.compare.tokens.token import SPEECH, Side, Token, TokenPair, key_of, outwards

# A second copy must explain at least this many more words, in runs: single words agree by chance.
_LEAST_COPY = 5
_MARGIN = 30
_LONGEST_EXCERPT = 3000
# A sentence that recurs in another turn has at most this many words.
_RECURRING_WORDS = 20
_WHOLE_LINE_SHARE = 0.7
_SAME_TURN_PERCENT = 60
_TURN_CHARACTERS = 2000


@dataclass(frozen=True)
class Matching:
    before: Side
    after: Side
    # The tokens of `before` and `after` that were aligned. Excluded and distant ones are left out.
    ones: Sequence[Token]
    others: Sequence[Token]
    # Indices into those two.
    pairs: Sequence[Pair]
    exclusions: Sequence[Exclusion]
    other_exclusions: Sequence[Exclusion]
    # Of each record, the turns before the first that the other has.
    earlier_turns: tuple[Sequence[Token], Sequence[Token]]

    @cached_property
    def token_pairs(self) -> list[TokenPair]:
        return [(self.ones[one], self.others[other]) for one, other in self.pairs]

    @cached_property
    def paired(self) -> set[Token]:
        return {token for pair in self.token_pairs for token in pair}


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
    gain = _agreeing_words(best) - _agreeing_words(plain)
    # If the gain comes from skipping many words, a sentence merely recurs later, and there is no copy.
    is_nearer = gain > _skipped_words(best) - _skipped_words(plain)
    # A deleted list item can resemble the next one, so a copy must explain half of the unpaired words.
    return best if is_nearer and gain >= max(_LEAST_COPY, len(left_over) / 2) else plain


def _agreeing_words(matching: Matching) -> int:
    """Counts the words that agree in runs, except in a prompt-like box that only quotes the answer."""
    pairs = ((matching.ones[one], matching.others[other]) for one, other in align.long_runs(matching.pairs))
    return sum(not (one.shown and one.kind == "prompt" != other.kind) for one, other in pairs)


def _skipped_words(matching: Matching) -> int:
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
    starts = _shared_start(before, after)
    own, near = before.tokens[starts[0] :], after.tokens[starts[1] :]
    rough = _pairs(own, near, after.index if is_part else None)
    found = [(own[one], near[other]) for one, other in rough]
    if is_part:
        reach = len(own) + _MARGIN
        near = near[max(rough[0][1] - reach, 0) : rough[-1][1] + reach] if rough else []
    exclusions, other_exclusions = exclusions_of(before, after, (own, near), found)
    gone = {token for exclusion in (*exclusions, *other_exclusions) for token in exclusion.tokens}
    ones, others = ([token for token in tokens if token not in gone] for tokens in (own, near))
    pairs = _pairs(ones, others, Index(_keys(others)) if is_part else None)
    bounds = (-1, -1), (len(ones), len(others))
    if pairs and is_part:
        bounds = _bound(pairs[0], ones, others, -1), _bound(pairs[-1], ones, others, 1)
    pairs = align.filled([bounds[0], *pairs, bounds[1]], _keys(ones), _keys(others))[1:-1] if pairs else []
    if (before.medium, after.medium) == ("screen", "log"):
        pairs = _one_message_a_line(pairs, ones, others)
    earlier = before.tokens[: starts[0]], after.tokens[: starts[1]]
    return Matching(
        before, after, ones, others, _slid(pairs, ones, others), exclusions, other_exclusions, earlier
    )


def _one_message_a_line(pairs: list[Pair], ones: Sequence[Token], others: Sequence[Token]) -> list[Pair]:
    """Keeps each screen line's pairs with its commonest message. Pairs with any other are chance."""
    kept = []
    for _, members in groupby(pairs, key=lambda pair: ones[pair[0]].segment):
        line = list(members)
        message = mode(others[other].message for _, other in line)
        kept += [pair for pair in line if others[pair[1]].message == message]
    return kept


def _shared_start(before: Side, after: Side) -> tuple[int, int]:
    """Where two logs' first shared turn begins. Turns of one study are much alike, so words alone mislead."""
    sides = (before, after)
    if not all(side.medium == "log" and side.tokens and side.tokens[0].kind == "prompt" for side in sides):
        return 0, 0
    ones, others = (
        [
            (turn[0].index, key_of(turn)[:_TURN_CHARACTERS])
            for turn in (list(turn) for _, turn in groupby(side.tokens, key=lambda token: token.turn))
        ]
        for side in sides
    )
    choices = [*((ones[0], other) for other in others), *((one, others[0]) for one in ones[1:])]
    prompts = [key_of(list(takewhile(lambda token: token.kind == "prompt", side.tokens))) for side in sides]
    one, other = max(choices, key=lambda pair: fuzz.ratio(pair[0][1], pair[1][1]))
    is_later = prompts[0] != prompts[1] or one[1] == other[1]
    return (one[0], other[0]) if is_later and fuzz.ratio(one[1], other[1]) >= _SAME_TURN_PERCENT else (0, 0)


def _keys(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def _pairs(ones: Sequence[Token], others: Sequence[Token], index: Index | None) -> list[Pair]:
    """The runs of words that agree. With an `index`, `ones` may lie anywhere in `others`."""
    if index is None:
        return _slid(align.long_runs(align.common(_keys(ones), _keys(others))), ones, others)
    pairs = _slid(index.chain(_keys(ones)), ones, others)
    for _ in ("end", "start"):
        pairs = _without_look_alikes(pairs, ones, others)[::-1]
    return pairs


def _without_look_alikes(pairs: list[Pair], ones: Sequence[Token], others: Sequence[Token]) -> list[Pair]:
    """Drops the last pairs if they lie far from the rest, and may only resemble the text there."""
    for at in reversed(range(1, len(pairs))):
        (one, other), (inner_one, inner_other) = pairs[at], pairs[at - 1]
        leap = abs(other - inner_other) - abs(one - inner_one)
        outer, inner = others[other], others[inner_other]
        # The copy of a paste repeats the whole chat, so the answer's second showing begins far into it.
        enters_copy = (
            other < inner_other and inner.is_copy and not outer.is_copy and others[other + 1].is_copy
        )
        if leap > 2 * align.SEED and not enters_copy and len(pairs) - at <= max(at, 2 * align.SEED):
            island = [(ones[mine], others[theirs]) for mine, theirs in pairs[at:]]
            if _is_look_alike(island, (ones[inner_one], inner), leap, ones):
                pairs = pairs[:at]
    return pairs


def _is_look_alike(island: Sequence[TokenPair], inner: TokenPair, leap: int, ones: Sequence[Token]) -> bool:
    first, recorded = island[0]
    lines = {id(one.shown.line) for one, _ in island if one.shown}
    shown = sum(1 for token in ones if token.shown and id(token.shown.line) in lines and not token.hidden)
    if len(island) < 2 * align.SEED:
        is_mid_message = recorded.message != inner[1].message and not (recorded.opens or first.shown)
        if len(island) < _WHOLE_LINE_SHARE * shown or is_mid_message:
            return True
    if not first.shown:
        return False
    # A paste does not mark its turns.
    is_elsewhere = recorded.turn != inner[1].turn or abs(recorded.unit - inner[1].unit) > 3
    if not is_elsewhere or leap <= 2 * _RECURRING_WORDS:
        return False
    is_other_speaker = all((one.kind == "prompt") != (other.kind == "prompt") for one, other in island)
    skips_a_turn = abs(recorded.turn - inner[1].turn) > 1
    is_short = len(island) <= _RECURRING_WORDS
    return skips_a_turn or (is_short and (first.message == inner[0].message or is_other_speaker))


def facing_edge(
    anchor: Pair, ones: Sequence[Token], others: Sequence[Token], step: int
) -> tuple[list[Token], list[Token]]:
    """The visible words that carry on a message beyond `anchor`, and the later record's that face them.

    Both run outwards: up for a `step` of -1, and down for 1.
    """
    one, other = anchor
    beyond = outwards(ones, one, step)
    own = list(takewhile(lambda token: token.message == ones[one].message and not is_sliced(token), beyond))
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
    """Where repeated words let an insertion stand in several places, moves it to the most natural break."""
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
    speech = [token for token in matching.ones if token.kind in SPEECH and not token.hidden]
    return sum(token in matching.paired for token in speech) / max(len(speech), 1)
