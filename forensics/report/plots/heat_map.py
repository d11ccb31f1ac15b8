"""Model and level against test. A square with several runs is shared out among their classes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from forensics.dataset.frame import order_of
from forensics.dataset.profiles import Rows
from forensics.dataset.tables.measures import HEAT_MAPS, Measures
from forensics.report.plots.drawing import (
    LINE,
    MARGIN,
    MUTED,
    PALE,
    WIDTH,
    Box,
    Drawing,
    Link,
    Plot,
    width_of,
)
from forensics.report.plots.palette import colour_of, legend_of, sign_of

_NARROWEST, _WIDEST, _GAP = 26.0, 96.0, 1.5
_SIGN_CHAR_WIDTH = 5.2


def heat_maps(measures: Measures, link: Link) -> Iterator[Plot]:
    for (platform, column), groups in measures.heat_maps.items():
        yield _heat_map(f"{HEAT_MAPS[column]}: {platform}", column, groups, link)


def _heat_map(title: str, column: str, groups: Mapping[tuple[Any, ...], Rows], link: Link) -> Plot:
    agents: defaultdict[tuple[str, str], defaultdict[str, dict[str, Rows]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for (model, level, test, value), rows in groups.items():
        agents[model, level][test][value] = rows
    tests = sorted({test for _, _, test, _ in groups}, key=order_of("test_id"))
    levels_at = MARGIN + width_of(model for model, _ in agents) + 8
    left = levels_at + width_of(level for _, level in agents) + 4
    step = max(min((WIDTH - MARGIN - left) / len(tests), _WIDEST), _NARROWEST, width_of(tests) + 4)
    drawing = Drawing(title, link, max(WIDTH, left + step * len(tests) + MARGIN))
    colours, signs = legend_of(column, (key[-1] for key in groups))
    has_gaps = any(len(own) < len(tests) for own in agents.values())
    drawing.legend(colours | {"no run": PALE} if has_gaps else colours, signs)
    for at, test in enumerate(tests):
        drawing.text(left + (at + 0.5) * step, drawing.top + 4, test, ha="center")
    drawing.top += LINE - 4
    places = {test: left + at * step for at, test in enumerate(tests)}
    grounds: list[Box] = []
    squares: list[tuple[Box, str, Rows]] = []
    previous = None
    for (model, level), own in agents.items():
        drawing.top += 3 * (model != previous)
        if model != previous:
            drawing.text(MARGIN, drawing.top + LINE / 2, model)
        drawing.text(levels_at, drawing.top + LINE / 2, level, color=MUTED)
        grounds.append((left, drawing.top, step * len(tests) - _GAP, LINE - _GAP))
        for test, values in own.items():
            squares += _shared_out((places[test], drawing.top, step - _GAP, LINE - _GAP), values)
        previous, drawing.top = model, drawing.top + LINE
    drawing.boxes(grounds, PALE)
    drawing.boxes(
        [box for box, _, _ in squares], [colour_of(v) for _, v, _ in squares], [r for _, _, r in squares]
    )
    for (x, y, width, height), value, rows in squares:
        count = str(len(rows)) * (len(rows) > 1)
        fitting = (
            text
            for text in (sign_of(value) + f"×{count}" * bool(count), count)
            if len(text) * _SIGN_CHAR_WIDTH <= width
        )
        if sign := next(fitting, ""):
            drawing.sign(x + width / 2, y + height / 2, sign, colour_of(value))
    drawing.top += 3
    has_reruns = any(len(rows) > 1 for rows in groups.values())
    return drawing.finished("heat_map", ["A number counts the runs, where there are several." * has_reruns])


def _shared_out(square: Box, values: Mapping[str, Rows]) -> Iterator[tuple[Box, str, Rows]]:
    """Equally, so that each has room for its count."""
    x, y, width, height = square
    for at, (value, rows) in enumerate(values.items()):
        yield (x + at * width / len(values), y, width / len(values), height), value, rows
