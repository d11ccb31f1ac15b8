"""What all plots share. Lengths are points, and each plot is as tall as its lines need.

Nothing is left to matplotlib's layout engines, which draw a figure twice.
"""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from forensics.report.text import inert
from forensics.version import VERSION

Link = Callable[[Sequence[int]], str]
"""Gives the address at which a page shows these rows."""
Box = tuple[float, float, float, float]
"""Left, top, width and height."""

INK, MUTED, RULE, PALE = "#1d1c1a", "#625e57", "#dedad3", "#f2f0ec"
TEXT, LINE, MARGIN, WIDTH = 8.0, 14.0, 10.0, 504.0
# Okabe and Ito's colours, which stay apart for the colour-blind.
BLUE, SKY, GREEN, YELLOW = "#0072b2", "#56b4e9", "#009e73", "#f0e442"
ORANGE, RED, PURPLE = "#e69f00", "#d55e00", "#cc79a7"
GREY = "#c9c5bd"
_DARK = (BLUE, GREEN, RED, MUTED)
_LONGEST_LABEL_CHARS = 40
# The reader's machine chooses the font, so widths are estimates, and generous.
_EMS_A_CHAR = 0.58
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "forensics",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": TEXT,
    "text.parse_math": False,
}


@dataclass(frozen=True, slots=True)
class Plot:
    topic: str
    title: str
    # With links, for a page.
    svg: str

    @property
    def file(self) -> str:
        return f"<!-- Made by forensics {VERSION}. -->\n" + re.sub(r"</?a\b[^>]*>", "", self.svg)


@contextmanager
def our_style() -> Iterator[None]:
    """A notebook's own settings are put aside, and come back."""
    defaults = {
        name: value for name, value in matplotlib.rcParamsDefault.items() if not name.startswith("backend")
    }
    with matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def width_of(texts: Iterable[str], size: float = TEXT) -> float:
    return max((len(_label(text)) for text in texts), default=0) * size * _EMS_A_CHAR


class Drawing:
    """A figure whose origin is at the top left. `top` is where the next thing goes."""

    def __init__(self, title: str, link: Link, width: float = WIDTH) -> None:
        self.width, self._title, self._link = width, title, link
        self._figure = Figure(dpi=72)
        self._to_page = Affine2D()
        self._signs: defaultdict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
        self.text(MARGIN, MARGIN + 6, title, size=11, weight="bold", whole=True)
        self.top = MARGIN + 20

    def text(
        self, x: float, y: float, text: str, *, whole: bool = False, color: str = INK, **style: Any
    ) -> None:
        """Centred on `y`. Unless it must be `whole`, a long one is shortened."""
        if not text:
            return
        baseline = y + 0.35 * style.get("size", TEXT)
        words = inert(" ".join(text.split())) if whole else _label(text)
        self._figure.text(x, baseline, words, transform=self._to_page, color=color, **style)

    def boxes(
        self, boxes: Sequence[Box], colours: str | Sequence[str], rows: Sequence[Sequence[int]] = ()
    ) -> None:
        corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in boxes]
        shapes = PolyCollection(corners, facecolors=colours, linewidths=0, transform=self._to_page)
        self._add(shapes, rows)

    def dots(
        self,
        places: Sequence[tuple[float, float, float]],
        colours: Sequence[str],
        rows: Sequence[Sequence[int]],
    ) -> None:
        """Each place has a centre and a radius."""
        circles = [Path.circle((x, y), radius) for x, y, radius in places]
        dots = PathCollection(
            circles, facecolors=colours, edgecolors="white", linewidths=0.5, transform=self._to_page
        )
        self._add(dots, rows)

    def sign(self, x: float, y: float, text: str, ground: str) -> None:
        """A letter or a count on a shape. As outlines, a thousand cost no more than a few texts."""
        self._signs[text, "white" if ground in _DARK else INK].append((x, y))

    def legend(
        self, colours: Mapping[str, str], signs: Mapping[str, str] | None = None, mark: str = ""
    ) -> None:
        """`mark` names an upright line."""
        x, boxes = MARGIN, []
        for name, colour in colours.items():
            if x > MARGIN and x + 14 + width_of([name]) > self.width - MARGIN:
                x, self.top = MARGIN, self.top + LINE
            boxes.append((x, self.top, 10.0, 10.0))
            if signs and signs.get(name):
                self.sign(x + 5, self.top + 5, signs[name], colour)
            self.text(x + 14, self.top + 5, name, color=MUTED)
            x += 24 + width_of([name])
        self.boxes(boxes, list(colours.values()))
        if mark:
            self.boxes([(x + 4, self.top, 1.2, 10)], INK)
            self.text(x + 10, self.top + 5, mark, color=MUTED)
        self.top += LINE + 6

    def axis(self, ticks: Mapping[str, float], label: str, since: float) -> None:
        """Rules from `since` down to `top`, each with its figure."""
        self.boxes([(x - 0.25, since, 0.5, self.top - since + 2) for x in ticks.values()], RULE)
        self._figure.artists[-1].set_zorder(0)
        for text, x in ticks.items():
            self.text(x, self.top + 9, text, ha="center", color=MUTED)
        self.text(
            (min(ticks.values()) + max(ticks.values())) / 2, self.top + 23, label, ha="center", whole=True
        )
        self.top += 32

    def finished(self, topic: str, notes: Iterable[str] = ()) -> Plot:
        for note in filter(None, notes):
            self.text(MARGIN, self.top + 6, note, color=MUTED, size=7, whole=True)
            self.top += 10
        for (text, colour), places in self._signs.items():
            signs = PathCollection(
                [_outline(text)], offsets=places, offset_transform=self._to_page, transform=Affine2D()
            )
            signs.set(facecolor=colour, linewidth=0, zorder=3, gid=f"sign-{text}-{colour.lstrip('#')}")
            self._figure.add_artist(signs)
        height = self.top + MARGIN
        self._figure.set_size_inches(self.width / 72, height / 72)
        self._to_page.scale(1, -1).translate(0, height)
        stream = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        self._figure.savefig(stream, format="svg", metadata={"Title": inert(self._title), **unsigned})
        svg = stream.getvalue()
        # A link must open in the page itself.
        return Plot(topic, self._title, svg[svg.index("<svg") :].replace(' target="_blank"', ""))

    def _add(self, shapes: PathCollection | PolyCollection, rows: Sequence[Sequence[int]]) -> None:
        if rows:
            shapes.set_urls([self._link(own) for own in rows])
        self._figure.add_artist(shapes)


def _label(text: str) -> str:
    text = inert(" ".join(text.split()))
    return text if len(text) <= _LONGEST_LABEL_CHARS else text[: _LONGEST_LABEL_CHARS - 1] + "…"


@cache
def _outline(text: str) -> Path:
    outline = TextPath((0, 0), text, size=6.5, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    bounds = Bbox.null()
    # The curves' own extents are slow to find, and their points serve as well.
    bounds.update_from_path(outline)
    return outline.transformed(Affine2D().translate(-bounds.intervalx.mean(), -bounds.intervaly.mean()))
