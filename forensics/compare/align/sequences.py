"""Pairs equal words of two sequences, in order. One is short, and the other may be a whole long chat."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

Pair = tuple[int, int]

SEED = 3
_MOST_RUNS = 300
# Above this many cells, the longest common subsequence takes too much memory.
_LARGEST_TABLE = 10**8


class _Run(NamedTuple):
    start: int
    other_start: int
    length: int


class Index:
    """Where each run of three words stands. Built once, so that a screenshot costs the same in any chat."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place in range(len(keys) - SEED + 1):
            self._places[tuple(keys[place : place + SEED])].append(place)

    def chain(self, keys: Sequence[str]) -> list[Pair]:
        """The best series of shared runs. Jumps cost, so that of two like reports one is taken whole."""
        runs = sorted(self._runs(keys))
        best: list[tuple[float, int, int]] = []
        for run in runs:
            choices = [(float(run.length), -1, 0)]
            for number, (earlier, (score, _, _)) in enumerate(zip(runs, best, strict=False)):
                ahead = run.start - earlier.start - earlier.length
                other_ahead = run.other_start - earlier.other_start - earlier.length
                shared = max(0, -ahead, -other_ahead)
                if shared < min(run.length, earlier.length):
                    cost = 0.5 * math.log2(1 + abs(ahead - other_ahead)) + 0.02 * max(
                        min(ahead, other_ahead), 0
                    )
                    choices.append((score + run.length - shared - cost, number, shared))
            best.append(max(choices))
        pairs: list[Pair] = []
        number = max(range(len(best)), key=lambda at: best[at][0], default=-1)
        while number >= 0:
            run, (_, number, shared) = runs[number], best[number]
            pairs += [(run.start + at, run.other_start + at) for at in reversed(range(shared, run.length))]
        return pairs[::-1]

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


def filled(pairs: Sequence[Pair], keys: Sequence[str], others: Sequence[str]) -> list[Pair]:
    """With the single words that agree inside the gaps."""
    extra = [
        (one.start + at, other.start + other_at)
        for one, other in gaps(pairs)
        for at, other_at in common(keys[one.start : one.stop], others[other.start : other.stop])
    ]
    return sorted([*pairs, *extra])
