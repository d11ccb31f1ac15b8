"""Turns a difference into a `Change`: its words, places, context and effects."""

from collections.abc import Sequence
from itertools import takewhile

from forensics.compare.align.hunks import Hunk
from forensics.compare.effects import Excerpt, effects_of
from forensics.compare.tokens.screenshots import is_struck
from forensics.compare.tokens.token import Side, Token, source_of, text_of
from forensics.compare.witnesses import Difference
from forensics.findings import Rules
from forensics.model.change import Change, ChangeKind

_CONTEXT_WORDS = 8
# Enough for a rule to see the whole claim that an edit stands in.
_PASSAGE_WORDS = 40
_OPENING_WORDS = 12


def opening(text: str) -> str:
    """Enough of a long stretch to find it by."""
    words = text.split()
    return " ".join(words[:_OPENING_WORDS]) + " …" * (len(words) > _OPENING_WORDS)


def change_from(difference: Difference, rules: Rules, *, is_reversed: bool) -> Change:
    """With `is_reversed`, the view's later record is the user's earlier one."""
    hunk, matching, ruling = difference.hunk, difference.view.matching, difference.ruling
    leading, trailing = _context(matching.after, hunk, 1, _CONTEXT_WORDS)
    shared = difference.view.clean
    above, below = (
        list(takewhile(lambda token: token.origin in shared or token.is_numbering, tokens))
        for tokens in (leading[::-1], trailing)
    )
    earlier, later = _passages(difference)[:: -1 if is_reversed else 1]
    is_claim = difference.is_edit and any(token.kind == "prose" for token in hunk.tokens)
    effects = effects_of(earlier, later, rules) if is_claim else ()
    hunk = hunk.mirrored() if is_reversed else hunk
    before, after = _quoted(hunk.before), _quoted(hunk.after)
    kind: ChangeKind = "changed" if before and after else "removed" if before else "added"
    return Change(
        kind if difference.is_edit else "unclear",
        before,
        after,
        source_of(hunk.before or _beside(hunk, 0)),
        source_of(hunk.after or _beside(hunk, 1)),
        leading=text_of(above[::-1]),
        trailing=text_of(below),
        reason=f"Not {ruling.failed}: {ruling.reason[0].lower()}{ruling.reason[1:]}"
        if ruling.failed
        else None,
        evidence=ruling.evidence,
        effects=effects,
        proof=tuple(each.condition for each in ruling.measurements),
        measurements=ruling.measurements,
        failed=ruling.failed,
    )


def _quoted(tokens: Sequence[Token]) -> str:
    """Words that are struck through are written as in Markdown."""
    text = text_of(tokens)
    return f"~~{text}~~" if tokens and all(map(is_struck, tokens)) and "~~" not in text else text


def _passages(difference: Difference) -> tuple[Excerpt, Excerpt]:
    """Each record's own words around the difference, so that an effect names only what one of them says."""
    hunk, matching = difference.hunk, difference.view.matching

    def passage(at: int, side: Side) -> Excerpt:
        leading, trailing = _context(side, hunk, at, _PASSAGE_WORDS)
        return Excerpt(text_of(leading), text_of((hunk.before, hunk.after)[at]), text_of(trailing))

    return passage(0, matching.before), passage(1, matching.after)


def _beside(hunk: Hunk, side: int) -> list[Token]:
    """The neighbours of missing words. Where those are in two messages, the one that the words belong to."""
    own, facing = hunk.around(side), hunk.around(1 - side)
    is_opening = len(own) == 2 and own[0].message != own[1].message and facing[0].message != facing[1].message
    return own[1:] if is_opening else own


def _context(side: Side, hunk: Hunk, at: int, count: int) -> tuple[list[Token], list[Token]]:
    """The words on either side, within their message. `at` is 0 for the earlier record, else 1."""
    leading: list[Token] = []
    trailing: list[Token] = []
    if hunk.above:
        above = hunk.above[at]
        near = side.tokens[max(above.index + 1 - count, 0) : above.index + 1]
        leading = [token for token in near if token.message == above.message]
    if hunk.below:
        below = hunk.below[at]
        trailing = [t for t in side.tokens[below.index : below.index + count] if t.message == below.message]
    return leading, trailing
