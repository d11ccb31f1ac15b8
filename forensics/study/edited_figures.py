"""Tells which of a run's figures an edit changed, so that tables can mark them."""

import re
from collections import Counter

from forensics.model.change import Change
from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.study.facts.truncation_note import split_by_basis
from forensics.study.run import Run
from forensics.study.self_report.figures import figures_in


def is_edited(run: Run, figure: int | None, finding: Finding | None = None) -> bool:
    """`finding` gave the figure, if any did.

    An agent often repeats a tool's figure. An edit of its words leaves the tool's own figure as it was.
    """
    edits = (change for change in run.changes if change.verdict == "edited" and figure in _changed_by(change))
    if finding and finding.basis == "observed":
        return any(_is_at(edit, finding.source) for edit in edits)
    return any(edits)


def cuts_in_words(run: Run) -> tuple[list[str], list[str]]:
    """What the record shows of its cuts, and what the agent says of them. An edited figure says so."""
    seen = {cut.value: cut for cut in run.cuts if cut.basis == "observed"}

    def marked(clause: str, is_observed: bool) -> str:
        def figure(match: re.Match[str]) -> str:
            finding = seen.get(int(match[0])) if is_observed else None
            is_changed = (finding or not is_observed) and is_edited(run, int(match[0]), finding)
            return f"{match[0]} (edited)" if is_changed else match[0]

        return re.sub(r"\d+", figure, clause)

    observed, claimed = split_by_basis(run.facts.truncation_note)
    observed[:0] = ["web view reached the end"] * (run.facts.view_end == "complete")
    return [marked(each, True) for each in observed], [marked(each, False) for each in claimed]


def _changed_by(edit: Change) -> Counter[int]:
    """The words around it are read too, since a figure such as `8k to 12k` is several words."""
    before, after = (
        Counter(figures_in(f"{edit.leading} {words} {edit.trailing}")) for words in (edit.before, edit.after)
    )
    return (before - after) + (after - before)


def _is_at(edit: Change, place: Source) -> bool:
    return any(
        source.box.overlaps(place.box) if source.box and place.box else source == place
        for source in (edit.before_source, edit.after_source)
        if source and source.path == place.path
    )
