"""Which of a row's figures need a caution beside them: those that were edited, and those only claimed."""

from forensics.merge.columns import CHARS, NOTE, whole_number
from forensics.merge.matching.keys import Cells
from forensics.study.edited_figures import is_edited
from forensics.study.facts.truncation_note import is_generated_note, split_by_basis
from forensics.study.run import Run

_PAGE_LINES, _REMOVED = "web_total_lines", "tokens_removed"


def edited_columns(cells: Cells, run: Run | None) -> tuple[str, ...]:
    if run is None or run.verdict != "edited":
        return ()
    facts = run.facts
    cuts = (cut for cut in run.cuts if (cut.value, cut.basis) == (facts.tokens_removed, "observed"))
    # By column, the observed finding that gave its figure. The agent's own figures have none.
    findings = {
        CHARS: None,
        "tokens_est": None,
        _REMOVED: next(cuts, None),
        **({_PAGE_LINES: None} if _PAGE_LINES in facts.claimed else {}),
    }
    return tuple(
        column
        for column, finding in findings.items()
        if is_edited(run, whole_number(cells.get(column, "")), finding)
    )


def claimed_columns(cells: Cells, run: Run | None) -> tuple[str, ...]:
    """Without the run's records, the note that a merge wrote still tells."""
    if run:
        return run.facts.claimed
    note = cells.get(NOTE, "")
    claims = " ".join(split_by_basis(note)[1]) if is_generated_note(note) else ""
    signs = {
        _PAGE_LINES: f"of {cells.get(_PAGE_LINES)} lines",
        _REMOVED: " tokens",
        "cache_miss": "cache miss",
    }
    return tuple(column for column, words in signs.items() if words in claims and cells.get(column))
