"""Turns the disputes of all screenshots into one list of changes to the wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from forensics.compare.align.hunks import Hunk
from forensics.compare.effects import effects_of
from forensics.compare.pixel_check import Ruling, rule_on
from forensics.compare.tokens.token import Side, Token, key_of, source_of, text_of
from forensics.compare.view import Dispute, View
from forensics.findings import Rules
from forensics.model.change import Change, ChangeKind
from forensics.recognition.options import ReadOptions

_CONTEXT_WORDS = 8
# Enough for a rule to see the whole claim that an edit stands in.
_PASSAGE_WORDS = 40
_UNSETTLED = "The pixels do not rule out either wording."
_CONTRADICTED = "Another screenshot shows these words as the later record has them."


@dataclass(frozen=True, eq=False)
class Difference:
    view: View
    hunk: Hunk
    evidence: float | None
    # Why it is unclear, or None for an edit.
    doubt: str | None

    @property
    def place(self) -> tuple[float, float]:
        """Its first and last word in the later record. Halves lie between words."""
        hunk = self.hunk
        if hunk.after:
            return hunk.after[0].origin - 0.5, hunk.after[-1].origin + 0.5
        between = hunk.above[1].origin + 0.5 if hunk.above else hunk.around(1)[0].origin - 0.5
        return between, between


def settle(views: Sequence[View], options: ReadOptions) -> list[Difference]:
    """Moves misreads to each view's `alike`, and gives one difference for each place that is left."""
    disputes = [(view, dispute) for view in views for dispute in view.disputes]
    found = []
    for (view, dispute), ruling in zip(
        disputes, rule_on([each.hunk for _, each in disputes], options), strict=True
    ):
        if ruling and ruling.outcome == "misread":
            view.alike.append(dispute.hunk)
        else:
            found.append(_difference(view, dispute, ruling))
    return _one_for_each_place(list(_cross_examined(found, views)))


def _difference(view: View, dispute: Dispute, ruling: Ruling | None) -> Difference:
    doubt = _UNSETTLED if ruling and ruling.outcome == "unclear" else dispute.doubt
    return Difference(view, dispute.hunk, ruling.evidence if ruling else None, doubt)


def _cross_examined(found: Sequence[Difference], views: Sequence[View]) -> Iterator[Difference]:
    """A clean reading in one screenshot overrules a poor one in another, but a second copy may differ."""
    has_copy = any(other.is_copy for view in views for _, other in view.agreed)
    for difference in found:
        first, last = difference.place
        needed = set(range(int(first - 0.5), int(last + 0.5) + 1))
        is_seen_clean = any(
            needed <= view.clean and not any(each.view is view and _touch(each, difference) for each in found)
            for view in views
            if view is not difference.view
        )
        if not is_seen_clean or (not difference.doubt and (has_copy or len(difference.hunk.before) > 3)):
            yield difference
        elif not difference.doubt:
            yield replace(difference, doubt=_CONTRADICTED)


def _touch(one: Difference, other: Difference) -> bool:
    return one.place[0] <= other.place[1] and other.place[0] <= one.place[1]


def _one_for_each_place(found: list[Difference]) -> list[Difference]:
    """Overlapping screenshots show one difference twice. The firmest and fullest sight of it stands."""

    def merit(each: Difference) -> tuple[bool, bool, int, float]:
        hunk = each.hunk
        return not each.doubt, bool(hunk.above and hunk.below), len(key_of(hunk.before)), each.evidence or 0

    kept: list[Difference] = []
    for difference in sorted(found, key=merit, reverse=True):
        if not any(other.view is not difference.view and _touch(other, difference) for other in kept):
            kept.append(difference)
    return sorted(kept, key=lambda each: (each.place, each.hunk.around(0)[0].index))


def change_from(difference: Difference, rules: Rules, *, is_reversed: bool) -> Change:
    """With `is_reversed`, the view's later record is the user's earlier one."""
    hunk, matching = difference.hunk, difference.view.matching
    leading, trailing = _context(matching.after, hunk, _PASSAGE_WORDS)
    shared = difference.view.clean
    above, below = (
        list(takewhile(lambda token: token.origin in shared or token.is_numbering, tokens[:_CONTEXT_WORDS]))
        for tokens in (leading[::-1], trailing)
    )
    hunk = hunk.mirrored() if is_reversed else hunk
    before, after = text_of(hunk.before), text_of(hunk.after)
    kind: ChangeKind = "changed" if before and after else "removed" if before else "added"
    is_claim = not difference.doubt and any(token.kind == "prose" for token in hunk.tokens)
    passages = (text_of([*leading, *words, *trailing]) for words in (hunk.before, hunk.after))
    return Change(
        "unclear" if difference.doubt else kind,
        before,
        after,
        source_of(hunk.before or _beside(hunk, 0)),
        source_of(hunk.after or _beside(hunk, 1)),
        leading=text_of(above[::-1]),
        trailing=text_of(below),
        reason=difference.doubt,
        evidence=difference.evidence,
        effects=effects_of(next(passages), next(passages), rules) if is_claim else (),
    )


def _beside(hunk: Hunk, side: int) -> list[Token]:
    """The neighbours of missing words. Where those are in two messages, the one that the words belong to."""
    own, facing = hunk.around(side), hunk.around(1 - side)
    is_opening = len(own) == 2 and own[0].message != own[1].message and facing[0].message != facing[1].message
    return own[1:] if is_opening else own


def _context(side: Side, hunk: Hunk, count: int) -> tuple[list[Token], list[Token]]:
    """The words on either side, within their message."""
    leading: list[Token] = []
    trailing: list[Token] = []
    if hunk.above:
        above = hunk.above[1]
        leading = [
            t
            for t in side.tokens[max(above.index + 1 - count, 0) : above.index + 1]
            if t.message == above.message
        ]
    if hunk.below:
        below = hunk.below[1]
        trailing = [t for t in side.tokens[below.index : below.index + count] if t.message == below.message]
    return leading, trailing
