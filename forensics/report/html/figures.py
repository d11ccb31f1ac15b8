"""Chooses the screenshots and frames of an evidence page, and what is marked and cropped in each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from forensics.documents.diff import DiffResult
from forensics.model.change import Change
from forensics.model.pane import Pane, Still
from forensics.model.source import Box, Source
from forensics.report.changes import Entry, entries_of
from forensics.report.html.pictures import Pictures, crops_of, pictures_of

Extent = Literal["whole", "pane", "lines", "none"]
"""How much of a capture is shown: all, the conversation's pane, only each change's lines, or nothing."""

# Of one recording, so that a page stays small enough to open. Edits come first.
_MOST_FRAMES = 40


@dataclass(frozen=True)
class Figure:
    number: int
    pictures: Pictures
    # Each with the number of its change.
    marks: list[tuple[int, Box]]
    uncompared: list[Box]
    # The marks whose lines name somebody, and so have no crop.
    withheld: list[Box]


def figures_of(
    result: DiffResult, extent: Extent, hide: Callable[[str], str]
) -> tuple[dict[Still, Figure], list[str]]:
    """The figures, and the cited files that can no longer be shown. Both go by their paths after `hide`."""
    hashes = {file.path: file.sha256 for file in result.inputs}
    entries = entries_of(result.comparison)
    figures: dict[Still, Figure] = {}
    unseen = []
    for still in _stills(result, entries) if extent != "none" else ():
        path, pane = still[0], result.panes.get(still)
        if not (pane and (pane.box or extent == "whole")):
            continue
        marks = [(entry, box) for entry in entries for box in _boxes_in(still, sources_of(entry.change))]
        uncompared = _boxes_in(still, (stretch.source for stretch in result.comparison.not_compared))
        withheld = []
        if extent == "lines":
            areas = {box: _own_lines(box, pane) for _, box in marks if box != pane.box}
            withheld = [
                box for entry, box in marks if box in areas and _names_someone(entry, areas[box], pane, hide)
            ]
            pictures = crops_of(
                still, hashes[path], pane, {box: areas[box] for box in areas if box not in withheld}
            )
        else:
            pictures = pictures_of(
                still, hashes[path], pane, {box for _, box in marks}, whole=extent == "whole"
            )
        if pictures:
            figures[hide(path), still[1]] = Figure(
                len(figures) + 1, pictures, _drawn(marks), uncompared, withheld
            )
        elif marks or uncompared:
            unseen.append(hide(path))
    return figures, list(dict.fromkeys(unseen))


def sources_of(change: Change) -> list[Source]:
    """Where rows were folded away, what stands there afterwards shows nothing of them."""
    after = None if change.kind == "panel_collapsed" and not change.after else change.after_source
    replacement = change.replacement.source if change.replacement else None
    return [source for source in (change.before_source, after, replacement) if source]


def _stills(result: DiffResult, entries: Sequence[Entry]) -> Iterator[Still]:
    """Every screenshot. Of a recording, the frames behind its changes and the last with a new line."""
    weighty = sorted(entries, key=lambda entry: entry.change.kind == "panel_collapsed")
    cited = [source for entry in weighty for source in sources_of(entry.change)]
    seen = [moment.source for moment in result.comparison.timeline]
    for path in dict.fromkeys((*result.before, *result.after)):
        last = max((source.time or 0.0 for source in seen if source.path == path), default=None)
        times = [source.time for source in cited if source.path == path and source.time is not None]
        chosen = sorted(list(dict.fromkeys(times if last is None else [last, *times]))[:_MOST_FRAMES])
        yield from ((path, time) for time in chosen) if chosen else [(path, None)]


def _boxes_in(still: Still, sources: Iterable[Source]) -> list[Box]:
    return [source.box for source in sources if source.box and (source.path, source.time) == still]


def _drawn(marks: Sequence[tuple[Entry, Box]]) -> list[tuple[int, Box]]:
    """A fold is not drawn where it would lie over an edit or a question."""
    weighty = [box for entry, box in marks if entry.tone in ("edited", "inconclusive")]
    return [
        (entry.number, box)
        for entry, box in marks
        if entry.change.kind != "panel_collapsed" or not any(map(box.overlaps, weighty))
    ]


def _own_lines(box: Box, pane: Pane) -> Box:
    """With too little margin to show the lines above and below."""
    own = [line for line, _ in pane.lines if line.overlaps(box) and box.top <= line.middle_y <= box.bottom]
    height = min((line.height for line in own), default=box.height)
    return box.union(*own).grown(max(height // 2, 5), max(height // 5, 4))


def _names_someone(entry: Entry, area: Box, pane: Pane, hide: Callable[[str], str]) -> bool:
    """The words around the change count too, since the transcript has a name right that OCR may misread."""
    change = entry.change
    texts = [text for line, text in pane.lines if line.overlaps(area)]
    texts += [f"{change.leading} {words} {change.trailing}" for words in (change.before, change.after)]
    return any(hide(text) != text for text in texts)
