"""The evidence page: one diff, with the pixels and lines behind each change."""

from collections import Counter
from collections.abc import Callable, Collection
from pathlib import PurePath

from forensics.documents.diff import DiffResult
from forensics.model.source import clock_time
from forensics.privacy.texts import with_texts
from forensics.report.changes import VERDICT_NAMES, differences_in, entries_of, percent_compared
from forensics.report.html.figures import Extent, figures_of, sources_of
from forensics.report.html.rendering import render
from forensics.report.html.repeat import command_for
from forensics.report.timeline import changes_at


def evidence_page(
    result: DiffResult, extent: Extent = "pane", *, hide: Callable[[str], str] = str, run_page: str = ""
) -> str:
    """One self-contained HTML page. In an audit, it links back to its `run_page`.

    `hide` is applied to every text, once the true paths have served to open the pictures.
    """
    figures, unseen = figures_of(result, extent, hide)
    command = command_for(result, hide)
    result = with_texts(result, hide)
    comparison = result.comparison
    names = _short_names({*result.before, *result.after})
    return render(
        "evidence.html",
        result=result,
        comparison=comparison,
        verdict=VERDICT_NAMES[comparison.verdict],
        verdict_names=VERDICT_NAMES,
        percent=percent_compared(comparison),
        entries=entries_of(comparison),
        anomalies=[(anomaly, differences_in(anomaly)) for anomaly in comparison.anomalies],
        figures=figures,
        unseen=unseen,
        extent=extent,
        run_page=run_page,
        command=command,
        changes_at=changes_at,
        clock_time=clock_time,
        sources_of=sources_of,
        name=lambda path: names.get(path, path),
    )


def _short_names(paths: Collection[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others."""
    names: dict[str, str] = {}
    for depth in range(1, max((len(PurePath(path).parts) for path in paths), default=0) + 1):
        tails = {path: str(PurePath(*PurePath(path).parts[-depth:])) for path in paths}
        counts = Counter(tails.values())
        names = {path: tail for path, tail in tails.items() if counts[tail] == 1} | names
    return names
