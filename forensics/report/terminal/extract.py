"""The terminal view of `extract`: a summary of each run, or every finding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from click import style

from forensics.documents.extract import ExtractResult, RunRecord
from forensics.model.finding import Finding
from forensics.model.source import clock_time
from forensics.report.finding_words import describe
from forensics.report.text import inert

# A summary lists the first few of each of these, then of any other kind but those that it only counts.
_ORDER = (
    "tool_call",
    "cutpoint",
    "truncation",
    "cache_miss",
    "fetch_error",
    "internal_leak",
    "page_coverage",
)
_COUNTED = ("tool_call", "wordlim", "app_row")
_MOST_OF_A_KIND = 4

Row = tuple[str, str, str, str]
"""Kind, basis, words and place."""


def lines(result: ExtractResult, *, everything: bool = False, filtered: bool = False) -> Iterator[str]:
    """Coloured without rich, which takes longer to load than a small log takes to read."""
    for number, run in enumerate(result.runs):
        form = "recording" if run.is_recording else run.format
        facts = ", ".join(filter(None, (run.test_id, form, run.session.model, run.session.effort)))
        heading = style(inert(", ".join(run.paths)), bold=True) + style(inert(f"  {facts}"), dim=True)
        yield f"\n{heading}" if number else heading
        rows = [_row(finding, run) for finding in run.findings] if everything else list(_summary(run))
        rows += [] if filtered else _reported(run)
        width = max((len(kind) for kind, *_ in rows), default=0)
        for kind, basis, words, place in rows:
            yield (
                style(inert(f"  {kind:{width}}  "), fg="cyan")
                + style(f"{basis:8}  ", fg="yellow" if basis == "claimed" else "green")
                + inert(words)
                + style(inert(f"  {place}" if place else ""), dim=True)
            )
        if not rows:
            yield "  No findings match the filter." if filtered else "  No findings."
        if limit := _limit(run, filtered=filtered):
            yield style(f"  {limit}", dim=True)


def _summary(run: RunRecord) -> Iterator[Row]:
    groups: dict[tuple[str, str], list[Finding]] = {}
    covered = {finding.details.get("url") for finding in run.findings if finding.kind == "page_coverage"}
    for finding in sorted(run.findings, key=_rank):
        # A page's coverage says the same, once.
        if finding.kind not in ("web_view", "total_lines") or finding.details.get("url") not in covered:
            groups.setdefault((finding.kind, finding.basis), []).append(finding)
    for (kind, basis), findings in groups.items():
        if kind in _COUNTED:
            yield kind, basis, _counts(findings), ""
            continue
        yield from (_row(finding, run) for finding in findings[:_MOST_OF_A_KIND])
        if len(findings) > _MOST_OF_A_KIND:
            yield "", "", f"and {len(findings) - _MOST_OF_A_KIND:,} more: see --kind {kind}", ""


def _reported(run: RunRecord) -> list[Row]:
    if (report := run.report) is None:
        return []
    figures = (
        report.completeness,
        None if report.output_chars is None else f"{report.output_chars:,} characters",
        None if report.tokens_est is None else f"{report.tokens_est:,} tokens",
        report.truncated and f"truncated: {report.truncated}",
    )
    words = ", ".join(filter(None, figures))
    return (
        [("report", "claimed", words, f"line {report.source.line}" if report.source.line else "")]
        if words
        else []
    )


def _rank(finding: Finding) -> tuple[int, str, bool, bool]:
    """A cut that the model never met comes after those that it did."""
    place = _ORDER.index(finding.kind) if finding.kind in _ORDER else len(_ORDER)
    return (
        place,
        finding.kind,
        finding.basis == "claimed",
        finding.details.get("layer") in ("storage", "display"),
    )


def _counts(findings: Sequence[Finding]) -> str:
    names = Counter(f"{finding.value} {finding.details.get('action', '')}".strip() for finding in findings)
    return ", ".join(f"{name} x{count:,}" if count > 1 else name for name, count in names.most_common())


def _row(finding: Finding, run: RunRecord) -> Row:
    source = finding.source
    if source.box is not None:
        place = f"{PurePath(source.path).name if len(run.paths) > 1 else 'box'} {list(source.box)}"
        place = place if source.time is None else f"{clock_time(source.time)} {place}"
    else:
        place = f"line {source.line}" if source.line else source.pointer or ""
    return finding.kind, finding.basis, describe(finding), place


def _limit(run: RunRecord, *, filtered: bool) -> str | None:
    """Says where finding nothing proves nothing."""
    if run.format in ("text", "screenshots"):
        return None
    if not run.records_calls:
        return "This record may not hold every tool call."
    fetches = any(f.basis == "observed" and f.details.get("action") == "open" for f in run.findings)
    if (fetches or filtered) and not run.records_web_output:
        return "This log does not record what web calls returned."
    return None
