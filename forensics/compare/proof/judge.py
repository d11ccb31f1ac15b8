"""Where a difference is decided. What fails a condition is unclear, or is not compared if plainly hidden."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from forensics.compare.align.hunks import Hunk, without_end
from forensics.compare.align.matching import Matching
from forensics.compare.proof import anchored, comparable, ordered, read, visible
from forensics.compare.proof.decorations import drawn_by_the_app
from forensics.compare.proof.place import Assessment, Place
from forensics.compare.tokens.screenshots import box_of, shown
from forensics.compare.tokens.token import TokenPair
from forensics.model.change import Condition, Measurement
from forensics.model.pixels import Inspector

_BESIDE_A_DOUBT = "The text right beside this is disturbed or in doubt."
# How far one small thing, such as a tooltip, reaches across and down, in font sizes.
_COVER_REACH_EM, _LINE_REACH_EM = (3.0, 0.8), (60.0, 0.8)


@dataclass(frozen=True, slots=True)
class Ruling:
    outcome: Literal["same", "not compared", "unclear", "edit"]
    reason: str = ""
    failed: Condition | None = None
    measurements: tuple[Measurement, ...] = ()
    evidence: float | None = None


def rulings(
    hunks: Sequence[Hunk], matching: Matching, agreed: Sequence[TokenPair], inspector: Inspector
) -> Iterator[Ruling]:
    """A ruling for each hunk. An edit next to a doubtful place is unclear: one tooltip can spoil both."""
    agreeing = dict(agreed) | {other: one for one, other in agreed}
    places = [Place(hunk, matching.before, matching.after, agreeing) for hunk in hunks]
    found = [(place, _ruling(place, matching, inspector)) for place in places]
    doubts = [place.hunk for place, ruling in found if ruling.failed in ("visible", "read", "comparable")]
    for place, ruling in found:
        is_beside = ruling.outcome == "edit" and any(_lies_beside(place, each) for each in doubts)
        yield Ruling("unclear", _BESIDE_A_DOUBT, "visible", evidence=ruling.evidence) if is_beside else ruling


def without_slips(hunk: Hunk, matching: Matching, inspector: Inspector) -> tuple[Hunk, list[Hunk]]:
    """Takes off an end word that was only misread. Judged together, a slip and an edit could cancel out."""
    slips = []
    for step in (1, -1) if matching.before.medium == "screen" != matching.after.medium else ():
        while hunk.before and hunk.after and hunk.size > 1:
            rest, end = without_end(hunk, step, (1, 1))
            place = Place(end, matching.before, matching.after, {})
            if (
                end.before[0].hidden
                or not place.is_respelling
                or read.check(place, inspector).outcome != "same"
            ):
                break
            hunk = rest
            slips.append(end)
    return hunk, slips


def _ruling(place: Place, matching: Matching, inspector: Inspector) -> Ruling:
    # Judge from the record with less structure (screen, then paste, then log), or from both if equal.
    ranks = [("screen", "paste", "log").index(side.medium) for side in (place.shown, place.recorded)]
    places = [place] * (ranks[0] <= ranks[1]) + [place.mirrored()] * (ranks[1] <= ranks[0])
    pictured = [each for each in places if each.shown.medium == "screen"]
    if reason := next(filter(None, map(drawn_by_the_app, places)), None):
        return Ruling("not compared", reason)
    checks: list[Assessment] = [*map(visible.check, pictured), *map(anchored.check, places)]
    checks += [*map(comparable.check, places), *(ordered.check(each, matching) for each in places)]
    if excluded := next((check for check in checks if check.outcome == "not compared"), None):
        return Ruling("not compared", excluded.sentence)
    # Of two screenshots, each must rule the other out.
    readings = [read.check(each, inspector) for each in pictured]
    if any(check.outcome == "same" for check in readings):
        return Ruling("same")
    evidence = min((check.values[name] for check in readings for name in read.MARGINS), default=None)
    if failures := [check for check in (*checks, *readings) if check.outcome == "unclear"]:
        # The blank space under a message that is still being written is a gap too.
        failure = max(failures, key=lambda check: check.sentence == anchored.STREAMING)
        return Ruling("unclear", failure.sentence, failure.condition, evidence=evidence)
    met = {check.condition: Measurement(check.condition, *check[2:]) for check in (*checks, *readings)}
    order: tuple[Condition, ...] = ("anchored", "visible", "comparable", "ordered", "read")
    return Ruling("edit", measurements=tuple(met[name] for name in order if name in met), evidence=evidence)


def _lies_beside(place: Place, other: Hunk) -> bool:
    """With an anchor on one side only, a doubt anywhere in its line is too near."""
    hunk, reach = place.hunk, _COVER_REACH_EM if place.is_inside else _LINE_REACH_EM
    for side in (0, 1):
        ones, others = (hunk.before, hunk.after)[side] or hunk.around(side), other.around(side)
        for token in (token for token in ones if token.shown):
            area = box_of(token).grown(*(round(ems * shown(token).em) for ems in reach))
            if any(
                shown(each).screen is shown(token).screen and area.overlaps(box_of(each)) for each in others
            ):
                return True
    return False
