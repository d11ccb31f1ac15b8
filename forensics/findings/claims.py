"""What prose says. Each claim is kept once a turn, however often and in whatever words it is made."""

from collections.abc import Iterator
from dataclasses import replace

from forensics.findings.claimed_cutpoints import claimed_cutpoints
from forensics.findings.passage import Passage
from forensics.findings.rules import Place, Rules
from forensics.findings.subjects import Subjects
from forensics.model.finding import Finding

_ABOUT_A_PAGE = ("cutpoint", "total_lines")


def claims_in(passage: Passage, rules: Rules, subjects: Subjects) -> Iterator[Finding]:
    places: tuple[Place, ...] = ("prose", "notes") if passage.medium == "paste" else ("prose",)
    hits = sorted(rules.hits(passage, places), key=lambda hit: hit.span[0])
    hits = [
        hit
        for hit in hits
        if not (hit.rule.built_in and hit.rule.kind in _ABOUT_A_PAGE) or subjects.is_a_page(hit, passage)
    ]
    # An error block has one line, which is not the page's length.
    hits = [hit for hit in hits if not (hit.rule.kind == "total_lines" and hit.value == 1)]
    totals = {hit.value for hit in hits if hit.rule.kind == "total_lines" and isinstance(hit.value, int)}
    cutpoints = claimed_cutpoints(
        [hit for hit in hits if hit.rule.kind == "cutpoint"], totals, passage, rules
    )
    total = min(totals) if len(totals) == 1 else 0
    others = (hit for hit in hits if hit.rule.kind != "cutpoint")
    for hit in sorted([*cutpoints, *others], key=lambda each: each.span[0]):
        is_within = hit.rule.kind == "cutpoint" and isinstance(hit.value, int) and hit.value < total
        yield hit.finding(passage, total=total) if is_within else hit.finding(passage)


class Claims:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], tuple[int, Finding]] = {}

    def add(self, index: int, passage: Passage, finding: Finding) -> None:
        """A repeat adds whatever details the first statement lacked."""
        details = finding.details
        arguments = map(details.get, ("unit", "lineno", "position", "positions"))
        key = (passage.event.turn, finding.kind, finding.value, *arguments)
        index, first = self._made.get(key, (index, finding))
        merged = {**details, **first.details}
        if not (details.get("doubtful") and first.details.get("doubtful")):
            merged.pop("doubtful", None)
        self._made[key] = index, replace(first, details=merged)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        """Each with its event's index. A claim with no value says nothing beside a like one that has it."""
        valued = {(turn, kind) for turn, kind, value, *_ in self._made if value is not None}
        for (turn, kind, value, *_), placed in self._made.items():
            if value is not None or (turn, kind) not in valued:
                yield placed
