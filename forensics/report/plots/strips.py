"""The plots of dots on a line for each test: sizes against those expected, and paging."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas

from forensics.dataset.frame import NOT_RECORDED, grouped
from forensics.dataset.tables.measures import Measures
from forensics.plurals import counted
from forensics.report.plots.drawing import INK, LINE, MARGIN, MUTED, Box, Drawing, Link, Plot, width_of
from forensics.report.plots.palette import colour_of, legend_of
from forensics.report.plots.scales import Scale, linear, logarithmic

_RADIUS, _RADIUS_WITH_COUNT = 3.0, 6.0
_OVERLAP = 0.85
_COINCIDING = "A number counts the runs that lie too close to be drawn apart."


class _Strip(NamedTuple):
    test: str
    # The route or the basis, which gives the colour.
    kind: str
    # By row.
    values: Mapping[int, float]
    # What they are held against.
    marks: Sequence[float]


class _Cluster(NamedTuple):
    # The places of its least and its greatest value.
    first: float
    last: float
    rows: list[int]

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2

    @property
    def radius(self) -> float:
        return _RADIUS if len(self.rows) == 1 else _RADIUS_WITH_COUNT + 2 * (len(self.rows) > 99)


def outcome_plots(measures: Measures, link: Link) -> Iterator[Plot]:
    received, expected = (measures.frame[column].to_dict() for column in ("received", "expected"))
    for platform, rows in measures.platforms.items():
        frame = measures.frame.loc[list(rows)]
        strips = [
            _Strip(
                test,
                route,
                {at: received[at] for at in own},
                sorted({expected[at] for at in own if not pandas.isna(expected[at])}),
            )
            for (test, route), own in grouped(frame[frame["received"] >= 0], ["test_id", "route"]).items()
        ]
        if strips:
            drawing = Drawing(f"Size received against size expected: {platform}", link)
            left_out = len(rows) - sum(len(strip.values) for strip in strips)
            note = _draw(
                drawing,
                strips,
                "expected",
                "Characters that the agent reports (logarithmic)",
                is_logarithmic=True,
            )
            lacking = f"Not drawn: {counted(left_out, 'run')} with no size." * bool(left_out)
            yield drawing.finished("outcomes", [note, lacking])


def paging_plots(measures: Measures, link: Link) -> Iterator[Plot]:
    groups = measures.paging_by(["unit", "platform", "test_id", "basis"])
    for unit, platform in dict.fromkeys(key[:2] for key in groups):
        strips = [
            _Strip(
                test,
                basis,
                {each.row: each.read for each in some if each.read is not None},
                sorted({each.total for each in some if each.total}),
            )
            for (*of, test, basis), some in groups.items()
            if of == [unit, platform]
        ]
        if any(strip.values for strip in strips):
            drawing = Drawing(f"{unit.title()} read against those there were: {platform}", link)
            note = _draw(drawing, strips, f"{unit} in the page", unit.title(), is_logarithmic=False)
            yield drawing.finished("pagination", [note])


def _draw(drawing: Drawing, strips: Sequence[_Strip], mark: str, axis: str, *, is_logarithmic: bool) -> str:
    """Gives the note that its dots need."""
    legend = legend_of("", (strip.kind for strip in strips))[0]
    legend = {f"route {name}" if name == NOT_RECORDED else name: colour for name, colour in legend.items()}
    drawing.legend(legend, mark=mark * any(strip.marks for strip in strips))
    has_kinds = len({strip.kind for strip in strips}) > 1
    kinds_at = MARGIN + width_of(strip.test for strip in strips) + 8
    left = kinds_at + has_kinds * width_of(strip.kind for strip in strips) + 14
    scale = _scale(strips, left, drawing.width - 3 * MARGIN, is_logarithmic)
    marks: list[Box] = []
    dots: list[tuple[_Cluster, float, str]] = []
    since, previous = drawing.top, None
    for strip in strips:
        drawing.top += 5 * (strip.test != previous)
        middle = drawing.top + LINE / 2
        drawing.text(MARGIN, middle, strip.test * (strip.test != previous), weight="bold")
        drawing.text(kinds_at, middle, strip.kind * has_kinds, color=MUTED)
        marks += [(scale.place(value) - 0.6, drawing.top - 1, 1.2, LINE + 2) for value in strip.marks]
        dots += [(dot, middle, colour_of(strip.kind)) for dot in _clusters(strip.values, scale)]
        previous, drawing.top = strip.test, drawing.top + LINE
    drawing.boxes(marks, INK)
    colours = [colour for _, _, colour in dots]
    drawing.boxes([(dot.first, y - 0.75, dot.last - dot.first, 1.5) for dot, y, _ in dots], colours)
    drawing.dots(
        [(dot.middle, y, dot.radius) for dot, y, _ in dots], colours, [dot.rows for dot, _, _ in dots]
    )
    for dot, y, colour in dots:
        if len(dot.rows) > 1:
            drawing.sign(dot.middle, y, str(len(dot.rows)), colour)
    drawing.top += 3
    drawing.axis(scale.ticks, axis, since)
    return _COINCIDING * any(len(dot.rows) > 1 for dot, _, _ in dots)


def _scale(strips: Sequence[_Strip], left: float, right: float, is_logarithmic: bool) -> Scale:
    values = [value for strip in strips for value in (*strip.values.values(), *strip.marks)]
    if not is_logarithmic:
        return linear(max(values), left, right)
    positive = [value for value in values if value > 0] or [1]
    return logarithmic(min(positive), max(positive), left, right, with_zero=0 in values)


def _clusters(values: Mapping[int, float], scale: Scale) -> list[_Cluster]:
    """Runs whose dots would hide each other share one."""
    clusters: list[_Cluster] = []
    for row in sorted(values, key=values.__getitem__):
        new = _Cluster(scale.place(values[row]), scale.place(values[row]), [row])
        while clusters and new.middle - clusters[-1].middle < _OVERLAP * (new.radius + clusters[-1].radius):
            old = clusters.pop()
            old.rows.extend(new.rows)
            new = old._replace(last=new.last)
        clusters.append(new)
    return clusters
