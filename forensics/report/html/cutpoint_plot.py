"""Lays out the plot of cutpoints against page length: a panel a model, all on the same axes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from forensics.report.study_tables import UNKNOWN, in_order
from forensics.study.run import Run

_MOST_INTERVALS = 4


@dataclass(frozen=True)
class Point:
    run: int
    total: int
    cutpoint: int


@dataclass(frozen=True)
class Plot:
    panels: dict[str, list[Point]]
    # Each axis runs from 0 to its last tick.
    x_ticks: range
    y_ticks: range
    left_out: int


def plot_of(runs: Sequence[Run]) -> Plot | None:
    panels: defaultdict[str, list[Point]] = defaultdict(list)
    for index, run in enumerate(runs):
        if run.facts.cutpoint_line is not None and run.facts.web_total_lines:
            point = Point(index, run.facts.web_total_lines, run.facts.cutpoint_line)
            panels[run.identity.model or UNKNOWN].append(point)
    points = [point for panel in panels.values() for point in panel]
    if not points:
        return None
    return Plot(
        {model: panels[model] for model in in_order(panels)},
        _ticks(max(point.total for point in points)),
        _ticks(max(point.cutpoint for point in points)),
        len(runs) - len(points),
    )


def _ticks(largest: int) -> range:
    steps = (factor * 10**power for power in range(len(str(largest)) + 1) for factor in (1, 2, 5))
    step = next(step for step in steps if step * _MOST_INTERVALS >= largest)
    return range(0, step * max(math.ceil(largest / step), 1) + 1, step)
