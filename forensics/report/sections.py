"""The study's tables and plots in sections, as the summary and the audit both write them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from forensics.dataset.tables.table import Table, Topic
from forensics.report.markdown import escaped, markdown_of
from forensics.report.plots.drawing import Plot

PLOTS = "plots"
_HEADINGS: dict[Topic, str] = {
    "details": "Results details",
    "cutpoints": "Cutpoints",
    "outcomes": "Retrieval outcomes",
    "heat_map": "Heat maps",
    "pagination": "Pagination",
    "side_by_side": "Side by side",
    "tests": "Tests",
    "surfaces": "Surface against surface",
    "to_check": "To check",
    "columns": "Every column",
}
_IF_EMPTY: dict[Topic, str] = {
    "cutpoints": "No run gives a line at which a web view stopped early.",
    "pagination": "No run gives the chunks or the lines that it read.",
}


@dataclass(frozen=True)
class Section:
    topic: Topic
    heading: str
    tables: list[Table]
    # By each one's path in the report's folder.
    plots: dict[str, Plot]
    if_empty: str

    @property
    def note(self) -> str:
        """The note that all its tables have, which then need not stand above each."""
        notes = {table.note for table in self.tables}
        return notes.pop() if len(notes) == 1 and len(self.tables) > 1 else ""


def sections_of(tables: Sequence[Table], plots: Sequence[Plot]) -> list[Section]:
    seen: Counter[str] = Counter()
    files = {}
    for plot in plots:
        name = "-".join(re.findall(r"[a-z0-9]+", plot.title.lower()))[:80]
        seen[name] += 1
        files[f"{PLOTS}/{name}{f'-{seen[name]}' * (seen[name] > 1)}.svg"] = plot
    sections = (
        Section(
            topic,
            heading,
            [table for table in tables if table.topic == topic],
            {name: plot for name, plot in files.items() if plot.topic == topic},
            _IF_EMPTY.get(topic, ""),
        )
        for topic, heading in _HEADINGS.items()
    )
    return [section for section in sections if section.tables or section.if_empty]


def plot_files(sections: Iterable[Section]) -> dict[str, str]:
    return {name: plot.file for section in sections for name, plot in section.plots.items()}


def in_markdown(sections: Iterable[Section]) -> Iterator[str]:
    """Block by block."""
    for section in sections:
        yield f"## {section.heading}"
        yield from [] if section.tables else [section.if_empty]
        yield from [escaped(section.note)] if section.note else []
        yield from (f"![{escaped(plot.title)}]({name})" for name, plot in section.plots.items())
        for table in section.tables:
            yield from [f"### {escaped(table.title)}"] * (table.title != section.heading)
            yield from filter(None, ("" if section.note else escaped(table.note), markdown_of(table)))


def rows_link(rows: Sequence[int]) -> str:
    """The address at which a page lists just these rows, such as `#rows=3-7,9`."""
    own = set(rows)
    firsts, lasts = (sorted(row for row in own if row + step not in own) for step in (-1, 1))
    ranges = (
        f"{first}-{last}" if last > first else str(first) for first, last in zip(firsts, lasts, strict=True)
    )
    return "#rows=" + ",".join(ranges)
