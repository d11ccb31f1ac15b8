"""The stretches in which two matched records differ, each as short as shows the difference."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product, takewhile

from rapidfuzz.distance import Levenshtein

from forensics.compare.align.matching import Matching, facing_edge, is_excerpt
from forensics.compare.tokens.token import Token, TokenPair, key_of, outwards, text_of

Fold = Callable[[str], str]


@dataclass(frozen=True, eq=False)
class Hunk:
    before: Sequence[Token]
    after: Sequence[Token]
    # The agreeing words next to it. None where it reaches the edge of what the records share.
    above: TokenPair | None
    below: TokenPair | None
    # The differences that were joined into it, across a word or two that agree.
    parts: Sequence["Hunk"] = ()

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
    """Also gives the pairs that agree, by `fold`, outside any hunk. A hunk may yet prove no difference."""
    ones, others = matching.ones, matching.others
    pairs = [(at, to) for at, to in matching.pairs if fold(ones[at].text) == fold(others[to].text)]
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
            hunk(*merged[-1]), hunk(start, end), start - merged[-1][1] + 1, fold
        ):
            start = merged.pop()[0]
        merged.append((start, end))
    inside = {at for start, end in merged for at in range(start + 1, end)}
    agreed = [(ones[one], others[other]) for at, (one, other) in enumerate(pairs, 1) if at not in inside]

    def joined(start: int, end: int) -> Hunk:
        parts = [hunk(*span) for span in spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]]
        return replace(hunk(start, end), parts=parts if len(parts) > 1 else ())

    return [joined(*span) for span in merged], agreed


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


def _belong_together(one: Hunk, other: Hunk, between: int, fold: Fold) -> bool:
    """A word or two that agree inside a rewritten sentence or around a moved word are chance."""
    one, other = without_numbering(one), without_numbering(other)
    if is_same(one, fold) or is_same(other, fold):
        return False
    is_moved = one.growth * other.growth < 0
    return between < 3 and (is_moved or between < min(one.size, other.size))


def is_same(hunk: Hunk, fold: Fold) -> bool:
    return fold(text_of(hunk.before)) == fold(text_of(hunk.after))


def without_numbering(hunk: Hunk) -> Hunk:
    """Drops list numbers, unless one is a wrapped sentence's last number and so faces a word."""
    choices = (
        ([token for token in tokens if not token.is_numbering], tokens)
        for tokens in (hunk.before, hunk.after)
    )
    before, after = min(product(*choices), key=lambda sides: Levenshtein.distance(*map(key_of, sides)))
    return replace(hunk, before=before, after=after)
