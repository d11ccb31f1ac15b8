"""The verdict, and the plain sentence that states it. It says what differs, never who changed it or why."""

import re
from collections.abc import Sequence

from forensics.compare.tokens.screenshots import HIDDEN
from forensics.model.change import EDITS, Change, Uncompared, Verdict

# A number or a line such as L305. Not a list's number, nor a part of a name or an address.
_FIGURE = re.compile(r"(?<![^\s(~])(?!\d\d?[.)] )L?\d+(?:[.,]\d+)*(?![\w/-])")
_NAMED_FIGURES = 8


def verdict_of(changes: Sequence[Change], reasons: Sequence[str]) -> Verdict:
    if any(change.kind in EDITS for change in changes):
        return "edited"
    if reasons or any(change.kind == "unclear" for change in changes):
        return "inconclusive"
    return "display_only" if changes else "unchanged"


def hidden_figures_of(left_out: Sequence[Uncompared]) -> str:
    """A sentence that names the transcript's figures whose place on screen is hidden, if there are any."""
    hidden = (each.text for each in left_out if each.reason in HIDDEN.values() and not each.source.box)
    figures = list(dict.fromkeys(_FIGURE.findall(" ".join(hidden))))
    more = f" and {len(figures) - _NAMED_FIGURES} more" * (len(figures) > _NAMED_FIGURES)
    named = "; ".join(figures[:_NAMED_FIGURES])
    return f" Hidden on screen, and so not compared: {named}{more}." if figures else ""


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
