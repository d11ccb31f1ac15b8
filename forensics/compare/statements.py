"""Short lines that pass for an app's label, and yet state a result. To lose one must not go unremarked."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from forensics.compare.asides import FRAGMENT, LABEL, Aside, is_set_as_paragraph
from forensics.compare.hunks import Hunk
from forensics.compare.pictured import seen
from forensics.compare.tokens import Side, TokenPair, key_of, text_of
from forensics.screens import labels

MAY_BE_LABEL = "These words may be the app's own, and no part of the answer."
_RESULT = re.compile(r"(?i)(?:^|[:?] )(?:yes|no)(?:[.,!]|$)|\btruncated\b|\b(?:was|is|not) cut\b|\bL\d{2,}\b")
# Fewer letters stand by chance in any tool's output.
_DISTINCT = 12


def lost_statements(
    asides: Sequence[Aside], agreed: Sequence[TokenPair], archive: Side
) -> Iterator[tuple[Aside, Hunk]]:
    """Those of a screenshot's `asides` that are such lines, each with its place among the `agreed` words."""
    places = [one.index for one, _ in agreed]
    for aside in asides:
        if aside.reason in (LABEL, FRAGMENT) and _is_statement(aside, archive):
            at = bisect_left(places, aside.tokens[0].index)
            above, below = agreed[at - 1] if at else None, agreed[at] if at < len(agreed) else None
            yield aside, Hunk(aside.tokens, [], above, below)


def _is_statement(aside: Aside, archive: Side) -> bool:
    first, key = aside.tokens[0], key_of(aside.tokens)
    if not (is_set_as_paragraph(first) and _RESULT.search(text_of(aside.tokens))):
        return False
    is_recorded = len(key) >= _DISTINCT and (archive.logs_tool_text(key) or archive.says(key))
    is_button = any(labels.APPROVAL.search(line.text) for line in seen(first).screen.conversation_lines)
    return not (is_recorded or is_button or any(token.hidden for token in aside.tokens))
