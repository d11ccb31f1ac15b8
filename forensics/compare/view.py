"""What one screenshot, or one export, says about the later record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from forensics.compare.align.ends import with_ends
from forensics.compare.align.hunks import Hunk, hunks_of, is_same, without_alike_ends, without_numbering
from forensics.compare.align.matching import Matching, match
from forensics.compare.ownership.exclusions import Exclusion
from forensics.compare.proof.judge import Ruling, rulings, without_slips
from forensics.compare.tokens.screenshots import is_struck
from forensics.compare.tokens.token import Side, TokenPair
from forensics.model.pixels import Inspector
from forensics.normalise import exact, pasted, strict

_STRUCK = Ruling("unclear", "Only one of the records strikes these words through.", "comparable")


class Dispute(NamedTuple):
    hunk: Hunk
    ruling: Ruling


@dataclass(eq=False)
class View:
    matching: Matching
    agreed: list[TokenPair]
    # Hunks that differ only in spacing, wrapping, list numbers or a slip of OCR.
    alike: list[Hunk] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    excluded: list[Exclusion] = field(default_factory=list)

    @cached_property
    def clean(self) -> set[int]:
        """The later record's words that it confirms."""
        alike = (token for hunk in self.alike for token in hunk.after)
        return {token.origin for token in (*(other for _, other in self.agreed), *alike)}


def aligned(before: Side, after: Side) -> tuple[View, list[Hunk]]:
    """The view before anything is judged, and the hunks that differ."""
    matching = match(before, after)
    media = {before.medium, after.medium}
    fold = strict if "screen" in media else pasted if "paste" in media else exact
    hunks, agreed = hunks_of(matching, fold)
    hunks, agreed, beyond = with_ends(matching, hunks, agreed)
    visible = [pair for pair in agreed if not ("screen" in media and any(token.hidden for token in pair))]
    view = View(matching, visible, excluded=[*matching.exclusions, *matching.other_exclusions, *beyond])
    differing: list[Hunk] = []
    for whole in hunks:
        hunk = without_numbering(whole)
        if is_same(hunk, fold):
            view.alike.append(whole)
            continue
        rest, ends = without_alike_ends(hunk, fold)
        view.alike += ends
        differing.append(rest)
    return view, differing


def judged(view: View, hunks: Sequence[Hunk], inspector: Inspector) -> View:
    parted = [without_slips(hunk, view.matching, inspector) for hunk in hunks]
    hunks = [hunk for hunk, _ in parted]
    view.alike += [slip for _, slips in parted for slip in slips]
    for hunk, ruling in zip(hunks, rulings(hunks, view.matching, view.agreed, inspector), strict=True):
        if ruling.outcome == "same":
            view.alike.append(hunk)
        elif ruling.outcome == "not compared":
            view.excluded += [Exclusion(each, ruling.reason) for each in (hunk.before, hunk.after) if each]
        else:
            view.disputes.append(Dispute(hunk, ruling))
    struck = list(_struck_in_one(view))
    is_pictured = view.matching.before.medium == "screen"
    view.disputes += [Dispute(hunk, _STRUCK if is_pictured else Ruling("edit")) for hunk in struck]
    disputed = {token for hunk in struck for token in hunk.before}
    view.agreed = [pair for pair in view.agreed if pair[0] not in disputed]
    return view


def _struck_in_one(view: View) -> Iterator[Hunk]:
    """Runs of words that only one record strikes through. A paste cannot show that."""
    if "paste" in (view.matching.before.medium, view.matching.after.medium):
        return
    agreed = view.agreed
    for differs, run in groupby(range(len(agreed)), lambda at: len(set(map(is_struck, agreed[at]))) > 1):
        if differs:
            first, *_, last = (*(places := list(run)), places[-1])
            before, after = zip(*agreed[first : last + 1], strict=True)
            yield Hunk(
                before, after, agreed[first - 1] if first else None, next(iter(agreed[last + 1 :]), None)
            )
