"""The evidence page: one diff, with the pixels and lines behind each change."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from forensics.documents.diff import DiffResult
from forensics.model.pane import Still
from forensics.model.source import Box, Source, clock_time
from forensics.report.changes import VERDICT_NAMES, Entry, differences_in, entries_of, percent_compared
from forensics.report.html.pictures import Pictures, pictures_of
from forensics.report.html.rendering import render

# Of one recording, so that a page stays small enough to open. Edits come first.
_MOST_FRAMES = 40


@dataclass(frozen=True)
class _Figure:
    number: int
    pictures: Pictures
    marks: list[tuple[Entry, Box]]
    uncompared: list[Box]


def evidence_page(result: DiffResult, *, images: bool = True, whole_pictures: bool = False) -> str:
    """One self-contained HTML page. It shows each capture's pane, or with `images` false no pixels."""
    comparison = result.comparison
    entries = entries_of(comparison)
    figures, unseen = _figures(result, entries, whole_pictures) if images else ({}, [])
    names = _short_names({*result.before, *result.after})
    return render(
        "evidence.html",
        result=result,
        comparison=comparison,
        verdict=VERDICT_NAMES[comparison.verdict],
        verdict_names=VERDICT_NAMES,
        percent=percent_compared(comparison),
        entries=entries,
        anomalies=[(anomaly, differences_in(anomaly)) for anomaly in comparison.anomalies],
        figures=figures,
        unseen=unseen,
        images=images,
        whole_pictures=whole_pictures,
        clock_time=clock_time,
        command=_command(result),
        name=lambda path: names.get(path, path),
    )


def _figures(result: DiffResult, entries: list[Entry], whole: bool) -> tuple[dict[Still, _Figure], list[str]]:
    """The screenshots and cited frames, and the paths of cited files that can no longer be shown."""
    hashes = {file.path: file.sha256 for file in result.inputs}
    figures: dict[Still, _Figure] = {}
    unseen = []
    for path, time in _stills(result, entries):
        marks = [(entry, box) for entry in entries for box in _boxes_in(path, time, _sources_of(entry))]
        uncompared = _boxes_in(path, time, (stretch.source for stretch in result.comparison.not_compared))
        pane = result.panes.get((path, time))
        if not (pane and (pane.box or whole)):
            continue
        if pictures := pictures_of((path, time), hashes[path], pane, {box for _, box in marks}, whole=whole):
            figures[path, time] = _Figure(len(figures) + 1, pictures, marks, uncompared)
        elif (marks or uncompared) and path not in unseen:
            unseen.append(path)
    return figures, unseen


def _stills(result: DiffResult, entries: list[Entry]) -> Iterator[Still]:
    """Every screenshot. Of a recording, the frames behind its changes and the last with a new line."""
    weighty = sorted(entries, key=lambda entry: entry.change.kind == "panel_collapsed")
    cited = [source for entry in weighty for source in _sources_of(entry) if source]
    seen = [moment.source for moment in result.comparison.timeline]
    for path in dict.fromkeys((*result.before, *result.after)):
        last = max((source.time or 0.0 for source in seen if source.path == path), default=None)
        times = [source.time for source in cited if source.path == path and source.time is not None]
        chosen = sorted(list(dict.fromkeys(times if last is None else [last, *times]))[:_MOST_FRAMES])
        yield from ((path, time) for time in chosen) if chosen else [(path, None)]


def _sources_of(entry: Entry) -> list[Source | None]:
    change = entry.change
    replacement = change.replacement.source if change.replacement else None
    return [change.before_source, change.after_source, replacement]


def _boxes_in(path: str, time: float | None, sources: Iterable[Source | None]) -> list[Box]:
    return [
        source.box
        for source in sources
        if source and source.box and (source.path, source.time) == (path, time)
    ]


def _short_names(paths: Collection[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others."""
    names: dict[str, str] = {}
    for depth in range(1, max((len(PurePath(path).parts) for path in paths), default=0) + 1):
        tails = {path: str(PurePath(*PurePath(path).parts[-depth:])) for path in paths}
        counts = Counter(tails.values())
        names = {path: tail for path, tail in tails.items() if counts[tail] == 1} | names
    return names


def _command(result: DiffResult) -> str | None:
    """The command that repeats the diff, or None if no folder holds just a record's screenshots."""
    records = [_argument_for(result.before), _argument_for(result.after)]
    if records[0] is None and len(result.after) == 1:
        records = [_argument_for((*result.before, *result.after))]
    if None in records:
        return None
    engine = result.engine or {}
    options = ["--engine", engine["name"]] if engine.get("name", "ppocr") != "ppocr" else []
    options += ["--region", engine["region"]] if "region" in engine else []
    options += ["--decisions", result.review.file.path] if result.review.file else []
    return shlex.join(["forensics", "diff", *filter(None, records), *options])


def _argument_for(paths: tuple[str, ...]) -> str | None:
    if len(paths) < 2:
        return next(iter(paths), None)
    folder = Path(paths[0]).parent
    try:
        held = {child for child in folder.iterdir() if not child.name.startswith(".")}
    except OSError:
        return None
    return str(folder) if held == set(map(Path, paths)) else None
