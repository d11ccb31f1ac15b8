"""Lines that pass for the app's own, and yet may be the answer's. To lose one must not go unremarked."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from forensics.compare.align.hunks import Hunk
from forensics.compare.exclusions import FRAGMENT, LABEL, ROW, Aside, is_set_as_paragraph, reads_as_prose
from forensics.compare.tokens.screenshots import seen
from forensics.compare.tokens.token import Side, TokenPair, key_of, text_of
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
        if not all(token.glimpse and not token.hidden for token in aside.tokens):
            continue
        at = bisect_left(places, aside.tokens[0].index)
        hunk = Hunk(
            aside.tokens, [], agreed[at - 1] if at else None, agreed[at] if at < len(agreed) else None
        )
        is_statement = _states_a_result(hunk) if aside.reason in (LABEL, FRAGMENT) else False
        if is_statement or (aside.reason == ROW and _is_dim_sentence(hunk)):
            key = key_of(aside.tokens)
            if len(key) < _DISTINCT or not (archive.logs_tool_text(key) or archive.says(key)):
                yield aside, hunk


def _states_a_result(hunk: Hunk) -> bool:
    first = hunk.before[0]
    if not (is_set_as_paragraph(first) and _RESULT.search(text_of(hunk.before))):
        return False
    return not any(labels.APPROVAL.search(line.text) for line in seen(first).screen.conversation_lines)


def _is_dim_sentence(hunk: Hunk) -> bool:
    """Apps dim a quotation as they do a row, but no tool runs in the middle of the final answer."""
    if not (hunk.above and hunk.below):
        return False
    above, below = hunk.above[1], hunk.below[1]
    is_inside = above.is_final and above.message == below.message and below.index == above.index + 1
    return is_inside and reads_as_prose(hunk.before, ())
