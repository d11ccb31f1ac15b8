"""What one screenshot, or one export, says about the later record before the pixels are asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from forensics.compare.align.hunks import Hunk, hunks_of, is_same, without_numbering
from forensics.compare.align.matching import Matching, match
from forensics.compare.doubts import BEYOND, doubt_about
from forensics.compare.ends import with_ends
from forensics.compare.exclusions import FOLDED, FRAGMENT, Aside, reads_as_prose
from forensics.compare.excuses import excuse_for
from forensics.compare.statements import MAY_BE_LABEL, lost_statements
from forensics.compare.tokens.screenshots import SCROLLED_AWAY, obstacle_between
from forensics.compare.tokens.token import SPEECH, Side, Token, TokenPair, key_of
from forensics.normalise import exact, pasted, strict


@dataclass(frozen=True, eq=False)
class Dispute:
    hunk: Hunk
    # Why it can be no more than unclear, whatever the pixels say.
    doubt: str | None = None


@dataclass(eq=False)
class View:
    matching: Matching
    agreed: list[TokenPair]
    # Hunks that differ only in spacing, wrapping or list numbers.
    alike: list[Hunk] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    skipped: list[Aside] = field(default_factory=list)

    @cached_property
    def clean(self) -> set[int]:
        """The later record's words that it confirms. To be asked once the misreads are among `alike`."""
        alike = (token for hunk in self.alike for token in hunk.after)
        return {token.origin for token in (*(other for _, other in self.agreed), *alike)}


def view_of(before: Side, after: Side) -> View:
    matching = match(before, after)
    media = {before.medium, after.medium}
    fold = strict if "screen" in media else pasted if "paste" in media else exact
    hunks, agreed = hunks_of(matching, fold)
    visible = [pair for pair in agreed if not any(_is_hidden(token, matching) for token in pair)]
    view = View(matching, visible, skipped=[*matching.asides, *matching.other_asides])
    if not agreed:
        return view
    hunks = with_ends(matching, hunks, agreed)
    for whole in hunks:
        hunk = without_numbering(whole)
        if is_same(hunk, fold):
            view.alike.append(whole)
        elif reason := excuse_for(hunk, matching) or _went_on(hunk, matching):
            view.skipped += [Aside(tokens, reason) for tokens in (hunk.before, hunk.after) if tokens]
        else:
            view.disputes.append(Dispute(hunk, doubt_about(hunk, matching)))
    _sort_strays(view, hunks, agreed)
    if after.medium == "log":
        for aside, hunk in list(lost_statements(view.skipped, agreed, after)):
            view.skipped.remove(aside)
            view.disputes.append(Dispute(hunk, MAY_BE_LABEL))
    return view


def _is_hidden(token: Token, matching: Matching) -> bool:
    return bool(token.hidden) and "screen" in (matching.before.medium, matching.after.medium)


def _went_on(hunk: Hunk, matching: Matching) -> str | None:
    """An export that was taken in the middle of a turn lacks the rest of it."""
    before = matching.before
    if before.medium != "log" or hunk.below or hunk.before or before.tokens[-1].is_final:
        return None
    return "written after the earlier export"


def _sort_strays(view: View, hunks: Sequence[Hunk], agreed: Sequence[TokenPair]) -> None:
    """Deals with the earlier record's words that lie outside every pair and hunk."""
    matching = view.matching
    used = {token for hunk in hunks for token in hunk.before} | {one for one, _ in agreed}
    for unit in _stray_units(matching.ones, used):
        is_above = unit[0].index < agreed[0][0].index
        hunk = Hunk(unit, [], None, agreed[0]) if is_above else Hunk(unit, [], agreed[-1], None)
        if reason := _stray_excuse(hunk, matching):
            view.skipped.append(Aside(unit, reason))
        elif matching.before.medium == "log" == matching.after.medium and not is_above:
            view.disputes.append(
                Dispute(hunk, "The later export lacks this turn, or words it quite otherwise.")
            )
        else:
            view.disputes.append(Dispute(hunk, BEYOND))


def _stray_units(tokens: Sequence[Token], used: set[Token]) -> Iterator[list[Token]]:
    strays = (token for token in tokens if token not in used and not token.is_numbering)
    for _, members in groupby(strays, key=lambda token: (token.unit, token.hidden)):
        yield list(members)


def _stray_excuse(hunk: Hunk, matching: Matching) -> str | None:
    unit, after = hunk.before, matching.after
    if hidden := _is_hidden(unit[0], matching) and unit[0].hidden:
        return hidden
    if unit[0].kind not in SPEECH or not (matching.before.medium == "log" or reads_as_prose(unit, ())):
        return FRAGMENT
    if after.medium == "paste" and (hunk.above is None or matching.before.medium == "log"):
        return "outside the pasted text"
    if after.medium == "screen":
        place = hunk.around(1)[0].index
        return (
            FOLDED
            if hunk.above is None or not obstacle_between(after, place, len(after.tokens))
            else SCROLLED_AWAY
        )
    if matching.before.medium == "log":
        return None
    key = key_of(unit)
    return "recorded in another place" if after.logs_tool_text(key) or after.says(key) else None
