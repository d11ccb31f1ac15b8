"""What one screenshot, or one export, says about the later record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from forensics.compare.align.ends import with_ends
from forensics.compare.align.exclusions import Exclusion
from forensics.compare.align.hunks import Hunk, hunks_of, is_same, without_numbering
from forensics.compare.align.matching import Matching, match
from forensics.compare.proof.ink import has_unread_ink
from forensics.compare.proof.judge import Ruling, rulings
from forensics.compare.tokens.token import Side, TokenPair
from forensics.model.pixels import Inspector
from forensics.normalise import exact, pasted, strict

_UNREAD_INK = Ruling("unclear", "The number has more ink than characters, such as a sign or a digit.", "read")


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
    view.alike = [hunk for hunk in hunks if is_same(without_numbering(hunk), fold)]
    return view, [without_numbering(hunk) for hunk in hunks if hunk not in view.alike]


def judged(view: View, hunks: Sequence[Hunk], inspector: Inspector) -> View:
    for hunk, ruling in zip(hunks, rulings(hunks, view.matching, inspector), strict=True):
        if ruling.outcome == "same":
            view.alike.append(hunk)
        elif ruling.outcome == "not compared":
            view.excluded += [Exclusion(each, ruling.reason) for each in (hunk.before, hunk.after) if each]
        else:
            view.disputes.append(Dispute(hunk, ruling))
    for hunk in list(_miscounted(view.agreed, inspector)):
        view.agreed.remove((hunk.before[0], hunk.after[0]))
        view.disputes.append(Dispute(hunk, _UNREAD_INK))
    return view


def _miscounted(agreed: Sequence[TokenPair], inspector: Inspector) -> Iterator[Hunk]:
    for at, (one, other) in enumerate(agreed):
        if one.glimpse and not other.glimpse and has_unread_ink(one, inspector):
            above, below = (agreed[near] if 0 <= near < len(agreed) else None for near in (at - 1, at + 1))
            yield Hunk([one], [other], above, below)
