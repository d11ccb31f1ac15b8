"""The stretches in which two matched records differ, each as short as shows the difference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, product, takewhile

from rapidfuzz.distance import Levenshtein

from forensics.alignment import Pair
from forensics.compare.align.matching import Matching, facing_edge, is_excerpt
from forensics.compare.tokens.token import Token, TokenPair, key_of, outwards, text_of

Fold = Callable[[str], str]

# A wrapped address is parted into at most so many words.
_MOST_PIECES = 8


@dataclass(frozen=True, eq=False)
class Hunk:
    before: Sequence[Token]
    after: Sequence[Token]
    # The agreeing words next to it. None where it reaches the edge of what the records share.
    above: TokenPair | None
    below: TokenPair | None

    @property
    def size(self) -> int:
        return max(len(self.before), len(self.after))

    @property
    def growth(self) -> int:
        return len(self.after) - len(self.before)

    @property
    def tokens(self) -> list[Token]:
        return [*self.before, *self.after]

    def around(self, side: int) -> list[Token]:
        """The tokens of one side, 0 or 1, with the agreeing word at either end."""
        above, below = ([pair[side]] if pair else [] for pair in (self.above, self.below))
        return [*above, *(self.before, self.after)[side], *below]

    def mirrored(self) -> "Hunk":
        above, below = (pair and (pair[1], pair[0]) for pair in (self.above, self.below))
        return Hunk(self.after, self.before, above, below)


def hunks_of(matching: Matching, fold: Fold) -> tuple[list[Hunk], list[TokenPair]]:
    """The hunks, and the pairs outside them that are equal under `fold`. `is_same` may still clear a hunk."""
    ones, others = matching.ones, matching.others
    # A hidden word is only a guess, and more may be hidden with it.
    pairs = [
        (at, to)
        for at, to in matching.pairs
        if fold(ones[at].text) == fold(others[to].text) and not (_is_guess(ones[at]) or _is_guess(others[to]))
    ]
    if not pairs:
        return [], []
    first, last = _outer_bounds(matching)
    points = [first, *pairs, last]
    spans = [
        (start, end)
        for start, end in pairwise(range(len(points)))
        if points[end] != (points[start][0] + 1, points[start][1] + 1)
    ]

    def hunk(start: int, end: int) -> Hunk:
        above, below = (
            (ones[points[at][0]], others[points[at][1]]) if 0 < at < len(points) - 1 else None
            for at in (start, end)
        )
        (one, other), (last_one, last_other) = points[start], points[end]
        return Hunk(ones[one + 1 : last_one], others[other + 1 : last_other], above, below)

    merged: list[tuple[int, int]] = []
    for start, end in spans:
        while merged and _belong_together(
            hunk(*merged[-1]),
            hunk(start, end),
            [ones[one] for one, _ in points[merged[-1][1] : start + 1][:3]],
            fold,
        ):
            start = merged.pop()[0]
        merged.append((start, end))
    inside = {at for start, end in merged for at in range(start + 1, end)}
    agreed = [(ones[one], others[other]) for at, (one, other) in enumerate(pairs, 1) if at not in inside]
    return [hunk(*span) for span in merged], agreed


def _is_guess(token: Token) -> bool:
    return bool(token.shown and token.hidden)


def _outer_bounds(matching: Matching) -> Iterator[tuple[int, int]]:
    """The indices just outside what is compared: a screenshot's visible words, or two exports' turns."""
    ones, others = matching.ones, matching.others
    for anchor, step in ((matching.pairs[0], -1), (matching.pairs[-1], 1)):
        if is_excerpt(matching.before, matching.after):
            counts = [len(tokens) for tokens in facing_edge(anchor, ones, others, step)]
        else:
            counts = [
                _left_in_turn(tokens, at, step) for tokens, at in zip((ones, others), anchor, strict=True)
            ]
        yield anchor[0] + step * (counts[0] + 1), anchor[1] + step * (counts[1] + 1)


def _left_in_turn(tokens: Sequence[Token], at: int, step: int) -> int:
    return len(list(takewhile(lambda token: token.turn == tokens[at].turn, outwards(tokens, at, step))))


def _belong_together(one: Hunk, other: Hunk, between: Sequence[Token], fold: Fold) -> bool:
    """Whether to join two hunks, because the one or two words between them may agree only by chance."""
    one, other = without_numbering(one), without_numbering(other)
    if len(between) > 2 or is_same(one, fold) or is_same(other, fold):
        return False
    tokens = (*one.tokens, *other.tokens)
    if {token.key for token in between} <= {token.key for token in tokens}:
        return True
    is_moved = one.growth * other.growth < 0
    return not any(map(_is_guess, tokens)) and (is_moved or len(between) < min(one.size, other.size))


def is_same(hunk: Hunk, fold: Fold) -> bool:
    if any(map(_is_guess, hunk.tokens)):
        return False
    ones, others = (_wordings(hunk, side, fold) for side in (0, 1))
    return not ones.isdisjoint(others)


def _wordings(hunk: Hunk, side: int, fold: Fold) -> set[str]:
    """A sign that opens a wrapped line looks like a bullet, so it is tried both ways."""
    tokens = (hunk.before, hunk.after)[side]
    signed = [f"{token.shown.bullet if token.shown else ''}{token.text}" for token in tokens]
    following = hunk.below[side].shown if hunk.below else None
    return {fold(text_of(tokens)), fold(" ".join([*signed, following.bullet if following else ""]))}


def without_alike_ends(hunk: Hunk, fold: Fold) -> tuple[Hunk, list[Hunk]]:
    """Takes off, and gives apart, its first and last words where they differ only in spacing or wrapping."""
    alike: list[Hunk] = []
    for step in (1, -1):
        while counts := _alike_start(hunk.before[::step], hunk.after[::step], step, fold):
            hunk, end = without_end(hunk, step, counts)
            alike.append(end)
    return hunk, alike


def without_end(hunk: Hunk, step: int, counts: Pair) -> tuple[Hunk, Hunk]:
    """The rest, and so many words of each side from its start (1) or its end (-1). They become its anchor."""
    sides = list(zip((hunk.before, hunk.after), counts, strict=True))
    ones, others = (tokens[::step][:count][::step] for tokens, count in sides)
    before, after = (tokens[::step][count:][::step] for tokens, count in sides)
    above, below = ((ones[-1], others[-1]), hunk.below) if step > 0 else (hunk.above, (ones[0], others[0]))
    return Hunk(before, after, above, below), Hunk(ones, others, hunk.above, hunk.below)


def _alike_start(ones: Sequence[Token], others: Sequence[Token], step: int, fold: Fold) -> Pair | None:
    lengths = {
        length: count for count, length in enumerate(accumulate(len(t.key) for t in others[:_MOST_PIECES]), 1)
    }
    for count, length in enumerate(accumulate(len(token.key) for token in ones[:_MOST_PIECES]), 1):
        if length in lengths:
            sides = ones[:count][::step], others[: lengths[length]][::step]
            is_alike = fold(text_of(sides[0])) == fold(text_of(sides[1])) and not any(
                map(_is_guess, (*sides[0], *sides[1]))
            )
            return (count, lengths[length]) if is_alike else None
    return None


def without_numbering(hunk: Hunk) -> Hunk:
    """Drops list numbers. Keeps them if that fits better, since a wrapped sentence can look numbered."""
    is_number_faced = all(any(map(str.isdigit, text_of(tokens))) for tokens in (hunk.before, hunk.after))
    choices = (
        ([token for token in tokens if not token.is_numbering], tokens)[: 1 + is_number_faced]
        for tokens in (hunk.before, hunk.after)
    )
    before, after = min(product(*choices), key=lambda sides: Levenshtein.distance(*map(key_of, sides)))
    return replace(hunk, before=before, after=after)
