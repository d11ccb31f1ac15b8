"""The verdict, and the plain sentence that states it. It says what differs, never who changed it or why."""

from collections.abc import Sequence

from forensics.model.change import EDITS, Change, Verdict


def verdict_of(changes: Sequence[Change], reasons: Sequence[str]) -> Verdict:
    if any(change.kind in EDITS for change in changes):
        return "edited"
    if reasons or any(change.kind == "unclear" for change in changes):
        return "inconclusive"
    return "display_only" if changes else "unchanged"


def summary_of(verdict: Verdict, changes: Sequence[Change], before: str, after: str) -> str:
    """`before` and `after` name the records, as in "the screenshots"."""
    records = f"the earlier and the later {before}" if before == after else f"the {before} and the {after}"
    if verdict == "edited":
        count = sum(change.kind in EDITS for change in changes)
        return f"The wording differs between {records} in {count} place{'s' * (count > 1)}."
    if verdict == "inconclusive":
        return f"It cannot be told whether {records} agree."
    if verdict == "display_only":
        return f"All the wording that was compared agrees between {records}. Only the display differs."
    return f"All that was compared agrees between {records}."
