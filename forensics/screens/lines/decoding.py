"""Turns a CTC network's odds, step by step, into characters that each have one probability."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from forensics.model.pixels import Lattice
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.engine import Glyph

# Shapes that fonts do not keep apart, and that mean the same to every later stage.
_ONE_SHAPE = ("'‘’", '"“”', "-–—", "•●", "Il", "x×", ">›❯")
_WAVERING = 0.1
_SURE_BLANK = 0.9
# A dropped letter leaves no trace, but a doubtful one goes to the second reader. So these odds will do.
_LEAST_LETTER_ODDS = 0.25
_KEPT_CHOICES = 8
_TINY = 1e-9


@cache
def _groups(alphabet: tuple[str, ...]) -> list[list[int]]:
    return [[alphabet.index(char) for char in group if char in alphabet] for group in _ONE_SHAPE]


def glyphs_of(odds: Pixels, alphabet: tuple[str, ...], step_px: float) -> list[Glyph]:
    """A glyph's confidence is the chance that the steps around it hold it, and no other character."""
    odds, steps = odds.copy(), np.arange(len(odds))
    for group in filter(None, _groups(alphabet)):
        shares = odds[:, group]
        odds[:, group] = 0
        odds[steps, _likeliest(shares, group)] = shares.sum(axis=1)
    best = _best_path(odds, alphabet)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    starts, ends = starts[best[starts] > 0], ends[best[starts] > 0]
    if not len(starts):
        return []
    chars = best[starts]
    borders = np.append(0, (ends[:-1] + starts[1:]) // 2)
    owner = np.searchsorted(borders, steps, "right") - 1
    own, blank = odds[steps, chars[owner]], odds[:, 0]
    # A neighbour that begins a step early, or a space more, is no other reading.
    free = [
        np.append(0, chars)[owner],
        np.append(chars, 0)[owner + 1],
        np.full(len(odds), alphabet.index(" ")),
    ]
    is_new = [free[0] != chars[owner], (free[1] != chars[owner]) & (free[1] != free[0])]
    is_new.append((free[2] != chars[owner]) & (free[2] != free[0]) & (free[2] != free[1]))
    rest = blank + sum(odds[steps, each] * (new & (each > 0)) for each, new in zip(free, is_new, strict=True))
    chances = np.multiply.reduceat(own + rest, borders) - np.multiply.reduceat(rest, borders)
    return [
        Glyph(alphabet[char], x, min(chance, 1.0))
        for char, x, chance in zip(
            chars.tolist(), ((starts + ends) / 2 * step_px).tolist(), chances.tolist(), strict=True
        )
    ]


def _best_path(odds: Pixels, alphabet: Sequence[str]) -> Pixels:
    """The likeliest character of each step. One that is spread over steps may beat the blank only in sum."""
    best: Pixels = odds.argmax(axis=1)
    for step in np.flatnonzero((best[:-1] != best[1:]) & (best[:-1] > 0) & (best[1:] > 0)).tolist():
        # Two steps that each waver between the same two characters, such as l and 1, hold one.
        pair = best[step : step + 2].copy()
        shares = odds[step : step + 2, pair]
        if shares.min() > _WAVERING and " " not in (alphabet[pair[0]], alphabet[pair[1]]):
            best[step : step + 2] = pair[shares.sum(axis=0).argmax()]
    doubtful = np.flatnonzero((best == 0) & (odds[:, 0] < _SURE_BLANK))
    for step in sorted(doubtful.tolist(), key=lambda step: odds[step, 0]):
        char = int(odds[step, 1:].argmax()) + 1
        near = range(max(step - 1, 0), min(step + 2, len(best)))
        # Beside a step that already gives this character, it would only make that one longer.
        free = [at for at in near if not best[at] and char not in best[max(at - 1, 0) : at + 2]]
        least = _LEAST_LETTER_ODDS if alphabet[char].isalpha() else 1
        if step in free and np.prod(1 + odds[free, char] / odds[free, 0]) - 1 > least:
            best[step] = char
    return best


def _likeliest(shares: Pixels, group: list[int]) -> Pixels:
    """For each step, the shape that is likeliest there and in the steps beside it."""
    near = shares.copy()
    near[1:] += shares[:-1]
    near[:-1] += shares[1:]
    chosen: Pixels = np.array(group)[near.argmax(axis=1)]
    return chosen


def lattice_of(odds: Pixels, alphabet: Sequence[str]) -> Lattice:
    best = np.argpartition(odds, -_KEPT_CHOICES, axis=1)[:, -_KEPT_CHOICES:]
    return [
        {alphabet[index]: float(f"{max(row[index], _TINY):.3g}") for index in indices}
        for row, indices in zip(odds, best.tolist(), strict=True)
    ]
