"""The plots of bars: cutpoints within their pages, and the classes of truncation side by side."""

from collections.abc import Iterator, Sequence

from forensics.dataset.frame import grouped
from forensics.dataset.model import Cutpoint
from forensics.dataset.tables.details import Groups
from forensics.dataset.tables.measures import Measures, edit_mark
from forensics.plurals import counted
from forensics.report.plots.drawing import GREY, LINE, MARGIN, MUTED, Box, Drawing, Link, Plot, width_of
from forensics.report.plots.palette import colour_of, legend_of
from forensics.report.plots.scales import linear

_MOST_BARS = 50
_BAR = 9.0


def cutpoint_plots(measures: Measures, link: Link) -> Iterator[Plot]:
    """A bar for each cutpoint of a test on each basis, so that no two coincide."""
    groups = measures.cutpoints_by(["platform", "test_id", "value", "layer", "basis"])
    for platform in dict.fromkeys(key[0] for key in groups):
        bars = [(key[1], cuts) for key, cuts in groups.items() if key[0] == platform]
        commonest = set(sorted(range(len(bars)), key=lambda at: -len(bars[at][1]))[:_MOST_BARS])
        shown = [bar for at, bar in enumerate(bars) if at in commonest]
        yield _cutpoints(f"Where the web view stopped: {platform}", shown, len(bars) - len(shown), link)


def _cutpoints(title: str, bars: Sequence[tuple[str, list[Cutpoint]]], left_out: int, link: Link) -> Plot:
    drawing = Drawing(title, link)
    drawing.legend({**legend_of("basis", (cuts[0].basis for _, cuts in bars))[0], "rest of the page": GREY})
    stops = [_in_words(cuts) for _, cuts in bars]
    runs = [
        ", ".join(filter(None, (counted(len(cuts), "run"), cuts[0].basis, edit_mark(cuts))))
        for _, cuts in bars
    ]
    stops_at = MARGIN + width_of(test for test, _ in bars) + 8
    left, right = stops_at + width_of(stops) + 6, drawing.width - MARGIN - width_of(runs) - 8
    lengths = [max(cut.total or 0 for cut in cuts) for _, cuts in bars]
    scale = linear(max(*lengths, *(cuts[0].value + 1 for _, cuts in bars)), left, right)
    pages: list[Box] = []
    seen: list[Box] = []
    since, previous = drawing.top, None
    for (test, cuts), stop, words, length in zip(bars, stops, runs, lengths, strict=True):
        drawing.top += 4 * (test != previous)
        middle = drawing.top + LINE / 2
        drawing.text(MARGIN, middle, test * (test != previous), weight="bold")
        drawing.text(stops_at, middle, stop)
        drawing.text(right + 8, middle, words, color=MUTED)
        pages.append((left, middle - _BAR / 2, scale.place(length) - left, _BAR))
        seen.append((left, middle - _BAR / 2, max(scale.place(cuts[0].value + 1) - left, 1), _BAR))
        previous, drawing.top = test, drawing.top + LINE
    rows = [[cut.row for cut in cuts] for _, cuts in bars]
    drawing.boxes(pages, GREY, rows)
    drawing.boxes(seen, [colour_of(cuts[0].basis) for _, cuts in bars], rows)
    drawing.axis(scale.ticks, "Lines", since)
    notes = (
        "Observed is in a tool's output, claimed is the agent's word, and typed is a person's note.",
        "A bar has no grey part where no run gives the page's length." * (0 in lengths),
        f"{counted(left_out, 'rarer cutpoint')} are only in the table." * bool(left_out),
    )
    return drawing.finished("cutpoints", notes)


def _in_words(cuts: Sequence[Cutpoint]) -> str:
    totals = sorted({cut.total for cut in cuts if cut.total})
    length = f" of {totals[0]:,}" + f"–{totals[-1]:,}" * (len(totals) > 1) if totals else ""
    return f"L{cuts[0].value}{length}" + ", cut there" * (cuts[0].layer == "extraction")


def comparison_plot(measures: Measures, name: str, groups: Groups, link: Link) -> Plot:
    drawing = Drawing(f"Class of truncation, by {name}", link)
    drawing.legend(legend_of("truncated", measures.frame["truncated"])[0])
    runs = {group: counted(len(rows), "run") for group, rows in groups.items()}
    left, right = MARGIN + width_of(groups) + 8, drawing.width - MARGIN - width_of(runs.values()) - 12
    since = drawing.top
    for group, rows in groups.items():
        middle, x = drawing.top + LINE * 0.75, left
        drawing.text(MARGIN, middle, group)
        drawing.text(right + 12, middle, runs[group], color=MUTED)
        for (value,), own in grouped(measures.frame.loc[list(rows)], ["truncated"]).items():
            width = (right - left) * len(own) / len(rows)
            drawing.boxes([(x, middle - LINE / 2, width, LINE)], colour_of(value), [own])
            if width >= 5 * len(str(len(own))):
                drawing.sign(x + width / 2, middle, str(len(own)), colour_of(value))
            x += width
        drawing.top += 1.5 * LINE
    ticks = {f"{share}%": left + (right - left) * share / 100 for share in range(0, 101, 25)}
    drawing.axis(ticks, "Share of runs", since)
    return drawing.finished("side_by_side", ["The class is that of the agent's own report."])
