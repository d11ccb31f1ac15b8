"""How much of each page a whole run saw: the union of its web views, or its chunks read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from forensics.findings.web_views import extent
from forensics.model.finding import Finding


class PageCoverage:
    def __init__(self) -> None:
        # A page whose length has changed is numbered anew, so its lines cannot be pooled.
        self._pages: dict[tuple[object, object], tuple[list[Finding], set[int]]] = {}

    def add(self, view: Finding, lines: Sequence[int]) -> None:
        if url := view.details.get("url"):
            views, seen = self._pages.setdefault((url, view.details.get("total")), ([], set()))
            views.append(view)
            seen.update(lines)

    def findings(self) -> Iterator[Finding]:
        for (url, total), (views, seen) in self._pages.items():
            details = {
                "url": url,
                "views": len(views),
                **extent(sorted(seen), total if isinstance(total, int) else None),
            }
            yield _summary("page_coverage", len(seen), views[0], details)


@dataclass(slots=True)
class _Chunks:
    first: Finding
    listed: int | None = None
    positions: set[int] = field(default_factory=set)
    hidden: dict[object, int] = field(default_factory=dict)


def chunk_coverage(findings: Sequence[Finding], records_calls: bool) -> Iterator[Finding]:
    """From a run's findings, in order. A read that names no document belongs to the index before it.

    That no chunk was read is shown only by a log of all calls, each with its position.
    """
    reads = (each for each in findings if each.value == "view_content_chunk" and each.basis == "observed")
    shows_all_reads = records_calls and all("position" in read.details for read in reads)
    pages: dict[object, _Chunks] = {}
    indexed: list[object] = []
    page, position = None, None
    for finding in findings:
        if finding.basis != "observed":
            continue
        details = finding.details
        if finding.kind == "chunk_index" and isinstance(finding.value, int):
            indexed.append(details.get("url"))
            pages.setdefault(indexed[-1], _Chunks(finding)).listed = finding.value
        elif finding.value == "view_content_chunk" and isinstance(position := details.get("position"), int):
            named = details.get("ref_id")
            implied = indexed[-1] if indexed and (not named or len(set(indexed)) == 1) else named
            page = pages.setdefault(details.get("url") or implied, _Chunks(finding))
            page.positions.add(position)
        elif page and details.get("layer") == "chunk" and isinstance(finding.value, int):
            # A chunk read twice hides the same bytes twice.
            page.hidden[details.get("position", position), finding.value] = finding.value
    for name, chunks in pages.items():
        summary = {
            "url" if str(name).startswith("http") else "ref_id": name,
            "listed": chunks.listed,
            "positions": sorted(chunks.positions),
            "share": round(min(len(chunks.positions) / chunks.listed, 1), 4) if chunks.listed else None,
            "bytes_hidden": sum(chunks.hidden.values()) if chunks.hidden else None,
        }
        if chunks.positions or shows_all_reads:
            yield _summary("chunk_coverage", len(chunks.positions), chunks.first, summary)


def _summary(kind: str, value: int, first: Finding, details: dict[str, object]) -> Finding:
    known = {name: detail for name, detail in details.items() if detail is not None}
    return Finding(kind, value, "observed", first.text, first.source, known)
