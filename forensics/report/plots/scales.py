"""From a figure to its place along an axis."""

import math
from collections.abc import Callable
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator


class Scale(NamedTuple):
    place: Callable[[float], float]
    # Each tick's place, by its label.
    ticks: dict[str, float]


def linear(most: float, left: float, right: float) -> Scale:
    values = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]).tick_values(0, max(most, 1))

    def place(value: float) -> float:
        return left + (right - left) * value / float(values[-1])

    return Scale(place, {f"{value:,.0f}": place(value) for value in values})


def logarithmic(least: float, most: float, left: float, right: float, *, with_zero: bool) -> Scale:
    """`least` is above 0. Zero, which has no logarithm, stands a step before it."""
    first = math.floor(math.log10(least))
    last = max(math.ceil(math.log10(most)), first + 1)
    step = (right - left) / (last - first + with_zero)

    def place(value: float) -> float:
        return left + step * (math.log10(value) - first + with_zero) if value > 0 else left

    powers = range(first, last + 1, 1 + (last - first) // 8)
    values = [0] * with_zero + [10**power for power in powers]
    return Scale(place, {f"{value:,}": place(value) for value in values})
