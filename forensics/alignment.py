"""Pairs the equal words or lines of two sequences, in order."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Indel, Levenshtein

Pair = tuple[int, int]
Link = TypeVar("Link")

SEED = 3
_MOST_RUNS = 300
# Above this many cells, the longest common subsequence takes too much memory.
_LARGEST_TABLE = 10**8
# Aligning takes time by the product of both lengths. Past this, a stretch counts as one difference.
_LARGEST_PRODUCT = 10**10


class _Run(NamedTuple):
    start: int
    other_start: int
    length: int


def heaviest_chain(weights: dict[Link, float], cost: Callable[[Link, Link], float | None]) -> list[Link]:
    """`weights` is in order. `cost` is that of going from one link to a later one, or None if one cannot."""
    best: list[tuple[float, Link, int]] = []
    for link, weight in weights.items():
        steps = ((score, cost(earlier, link), at) for at, (score, earlier, _) in enumerate(best))
        gain, previous = max(
            [(0.0, -1), *((score - paid, at) for score, paid, at in steps if paid is not None)]
        )
        best.append((gain + weight, link, previous))
    chain = []
    at = max(range(len(best)), key=lambda at: best[at][0], default=-1)
    while at >= 0:
        _, link, at = best[at]
        chain.append(link)
    return chain[::-1]


def _shared_words(earlier: _Run, run: _Run) -> int:
    ends = earlier.start + earlier.length - run.start, earlier.other_start + earlier.length - run.other_start
    return max(0, *ends)


def _jump_cost(earlier: _Run, run: _Run) -> float | None:
    if (shared := _shared_words(earlier, run)) >= min(run.length, earlier.length):
        return None
    ahead, other_ahead = run.start - earlier.start, run.other_start - earlier.other_start
    skipped = max(min(ahead, other_ahead) - earlier.length, 0)
    return shared + 0.5 * math.log2(1 + abs(ahead - other_ahead)) + 0.02 * skipped


class Index:
    """Where each run of three words stands. Built once, so that a screenshot costs the same in any chat."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place in range(len(keys) - SEED + 1):
            self._places[tuple(keys[place : place + SEED])].append(place)

    def chain(self, keys: Sequence[str]) -> list[Pair]:
        """The best series of shared runs. Jumps cost, so that of two like reports one is taken whole."""
        runs = heaviest_chain({run: run.length for run in sorted(self._runs(keys))}, _jump_cost)
        return [
            (run.start + at, run.other_start + at)
            for earlier, run in pairwise([None, *runs])
            if run
            for at in range(_shared_words(earlier, run) if earlier else 0, run.length)
        ]

    def _runs(self, keys: Sequence[str]) -> list[_Run]:
        """The runs with the rarest words."""
        found: dict[Pair, tuple[int, float]] = {}
        growing: dict[int, Pair] = {}
        for place in range(len(keys) - SEED + 1):
            others = self._places.get(tuple(keys[place : place + SEED]), ())
            growing = {other: growing.get(other - 1, (place, other)) for other in others}
            for start in growing.values():
                length, weight = found.get(start, (SEED - 1, 0.0))
                found[start] = length + 1, weight + 1 / len(others)
        rarest = sorted(found, key=lambda start: -found[start][1])[:_MOST_RUNS]
        return [_Run(*start, found[start][0]) for start in rarest]


def common(keys: Sequence[str], others: Sequence[str]) -> list[Pair]:
    """As many pairs as there can be, with no regard for runs."""
    numbers: dict[str, int] = {}
    one, other = ([numbers.setdefault(key, len(numbers)) for key in side] for side in (keys, others))
    measure = Indel if len(one) * len(other) < _LARGEST_TABLE else Levenshtein
    blocks = measure.opcodes(one, other).as_matching_blocks()
    return [(block.a + at, block.b + at) for block in blocks for at in range(block.size)]


def long_runs(pairs: Sequence[Pair]) -> list[Pair]:
    """Without the pairs that chance could have made."""
    kept, known = set(), set(pairs)
    for one, other in pairs:
        run = {(one + at, other + at) for at in range(SEED)}
        if run <= known:
            kept |= run
    return sorted(kept)


def gaps(pairs: Sequence[Pair]) -> Iterator[tuple[range, range]]:
    """What lies between the pairs, on both sides."""
    for (one, other), (next_one, next_other) in pairwise(pairs):
        if next_one > one + 1 or next_other > other + 1:
            yield range(one + 1, next_one), range(other + 1, next_other)


def differing(keys: Sequence[str], others: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The stretches in which two sequences of any length differ."""
    head = shared_start(keys, others)
    tail = shared_start(keys[head:][::-1], others[head:][::-1])
    middle, other_middle = keys[head : len(keys) - tail], others[head : len(others) - tail]
    pairs = common(middle, other_middle) if len(middle) * len(other_middle) <= _LARGEST_PRODUCT else []
    ends = [(-1, -1), *pairs, (len(middle), len(other_middle))]
    return gaps([(head + at, head + to) for at, to in ends])


def shared_start(keys: Sequence[str], others: Sequence[str]) -> int:
    unequal = (at for at, (key, other) in enumerate(zip(keys, others, strict=False)) if key != other)
    return next(unequal, min(len(keys), len(others)))


def filled(pairs: Sequence[Pair], keys: Sequence[str], others: Sequence[str]) -> list[Pair]:
    """With the single words that agree inside the gaps."""
    extra = [
        (one.start + at, other.start + other_at)
        for one, other in gaps(pairs)
        for at, other_at in common(keys[one.start : one.stop], others[other.start : other.stop])
    ]
    return sorted([*pairs, *extra])
