"""Holds the screenshots of one run against one another, and gives one difference for each place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from forensics.compare.align.hunks import Hunk
from forensics.compare.proof.judge import Ruling
from forensics.compare.tokens.screenshots import HIDDEN, is_open_between
from forensics.compare.tokens.token import Token, key_of
from forensics.compare.view import View
from forensics.model.change import Condition

_CONTRADICTED = "Another screenshot shows these words as the later record has them."


@dataclass(frozen=True, eq=False)
class Difference:
    view: View
    hunk: Hunk
    ruling: Ruling

    @property
    def is_edit(self) -> bool:
        return self.ruling.outcome == "edit"

    @property
    def place(self) -> tuple[float, float]:
        """Its first and last word in the later record. Halves lie between words."""
        hunk = self.hunk
        if hunk.after:
            return hunk.after[0].origin - 0.5, hunk.after[-1].origin + 0.5
        between = hunk.above[1].origin + 0.5 if hunk.above else hunk.around(1)[0].origin - 0.5
        return between, between

    def doubted(self, failed: Condition, reason: str) -> "Difference":
        return replace(self, ruling=Ruling("unclear", reason, failed, evidence=self.ruling.evidence))


def differences_of(views: Sequence[View]) -> list[Difference]:
    found = [Difference(view, *dispute) for view in views for dispute in view.disputes]
    return _one_for_each_place(list(_unsettled(found, views)))


def _unsettled(found: Sequence[Difference], views: Sequence[View]) -> Iterator[Difference]:
    """One undisturbed view that agrees settles a place. A second copy, or replaced text, may differ."""
    has_copy = any(other.is_copy for view in views for _, other in view.agreed)
    for difference in found:
        clean = [
            view
            for view in views
            if view is not difference.view
            and _shows_same_moment(view, difference)
            and _confirms(view, difference)
            and not any(each.view is view and _touch(each, difference) for each in found)
        ]
        is_undisturbed = difference.ruling.failed not in ("visible", "read")
        if not clean or (has_copy and is_undisturbed) or _was_replaced(difference, clean):
            yield difference
        elif difference.is_edit:
            yield difference.doubted("read", _CONTRADICTED)


def _was_replaced(difference: Difference, clean: Sequence[View]) -> bool:
    """Stills say when they were cut. Words that stood amid others before any still agreed were replaced."""
    hunk = difference.hunk
    own, *others = (_moment_of(view) for view in (difference.view, *clean))
    is_first = own and all(other and other[0] == own[0] and other[1] > own[1] for other in others)
    return bool(is_first and difference.is_edit and hunk.before and hunk.above and hunk.below)


def _moment_of(view: View) -> tuple[str, float] | None:
    shown = view.matching.before.tokens[0].shown
    return shown.screen.moment if shown else None


def _confirms(view: View, difference: Difference) -> bool:
    """It must show the words on both sides, or what lies beyond the later record's first or last word."""
    first, last = difference.place
    tokens, shown = view.matching.after.tokens, view.matching.before
    needed = set(range(round(first - 0.5), round(last + 0.5) + 1))
    if not view.agreed or shown.medium != "screen":
        return False
    if last > tokens[-1].origin and is_open_between(shown, view.agreed[-1][0].index, len(shown.tokens)):
        needed.remove(max(needed))
    if first < 0 and difference.hunk.after:
        needed.remove(-1)
    if _is_hidden_between(view, needed):
        return False
    skipped = {token.origin for each in view.matching.other_exclusions for token in each.tokens}
    return needed - (skipped - {token.origin for token in difference.hunk.after}) <= view.clean


def _is_hidden_between(view: View, origins: set[int]) -> bool:
    """Words on both sides agree, but what stands between them is cut or covered."""
    beside = [token.index for token, other in view.agreed if other.origin in origins]
    between = set(view.matching.before.tokens[min(beside, default=0) : max(beside, default=0)])
    return any(each.reason in HIDDEN.values() and between.intersection(each.tokens) for each in view.excluded)


def _shows_same_moment(view: View, difference: Difference) -> bool:
    """In a recording, a wording says nothing about the one that it replaced, or that replaced it."""
    first, last = difference.place
    own = difference.hunk.before or difference.hunk.around(0)
    beside = [token for token, other in view.agreed if first - 1 <= other.origin <= last + 1]
    inside = [token for token, other in view.agreed if first <= other.origin <= last]
    other = inside or beside
    return not (_is_gone(own, other) or _is_gone(other, own))


def _is_gone(tokens: Sequence[Token], others: Sequence[Token]) -> bool:
    """Whether some of `tokens` had vanished by the frame that shows `others`."""
    time = next((token.source.time for token in others), None)
    ends = (token.shown.line.vanished_at for token in tokens if token.shown and not token.hidden)
    return any(end is not None and (time is None or end <= time) for end in ends)


def _touch(one: Difference, other: Difference) -> bool:
    return one.place[0] <= other.place[1] and other.place[0] <= one.place[1]


def _one_for_each_place(found: list[Difference]) -> list[Difference]:
    """Overlapping screenshots show one difference twice. The firmest and fullest sight of it stands."""

    def merit(each: Difference) -> tuple[bool, bool, int, float]:
        hunk = each.hunk
        return (
            each.is_edit,
            bool(hunk.above and hunk.below),
            len(key_of(hunk.before)),
            each.ruling.evidence or 0,
        )

    kept: list[Difference] = []
    for difference in sorted(found, key=merit, reverse=True):
        if not any(other.view is not difference.view and _touch(other, difference) for other in kept):
            kept.append(difference)
    return sorted(kept, key=lambda each: (each.place, each.hunk.around(0)[0].index))
