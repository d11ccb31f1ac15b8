"""Where a difference is decided. What fails a condition is unclear, or is not compared if plainly hidden."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from forensics.compare.align.hunks import Hunk, without_numbering
from forensics.compare.align.matching import Matching
from forensics.compare.proof import anchored, comparable, ordered, visible
from forensics.compare.proof.decorations import drawn_by_the_app
from forensics.compare.proof.place import Objection, Place
from forensics.compare.proof.read import Reading, reading_of
from forensics.compare.tokens.screenshots import COVERED
from forensics.model.change import Condition
from forensics.model.pixels import Inspector

_UNSETTLED = "The pixels do not rule out either wording."
_BESIDE_A_DOUBT = "The text right beside this is disturbed or in doubt."
_PARTLY_HIDDEN = "Only a part of this difference is hidden."
_WITH_PIXELS: tuple[Condition, ...] = ("anchored", "visible", "comparable", "ordered", "read")
_WITHOUT_PIXELS: tuple[Condition, ...] = ("anchored", "comparable", "ordered")
_OUTCOMES = ("misread", "unclear", "differs")


@dataclass(frozen=True, slots=True)
class Ruling:
    outcome: Literal["same", "not compared", "unclear", "edit"]
    reason: str = ""
    failed: Condition | None = None
    proof: tuple[Condition, ...] = ()
    evidence: float | None = None


def rulings(hunks: Sequence[Hunk], matching: Matching, inspector: Inspector) -> Iterator[Ruling]:
    """What disturbs one place may reach the next, so no edit is proven beside a doubt."""
    found = [(hunk, _ruling(hunk, matching, inspector)) for hunk in hunks]
    doubts = [hunk for hunk, ruling in found if ruling.outcome == "unclear" or ruling.reason == COVERED]
    for hunk, ruling in found:
        is_beside = ruling.outcome == "edit" and any(visible.lies_beside(hunk, each) for each in doubts)
        yield Ruling("unclear", _BESIDE_A_DOUBT, "visible", evidence=ruling.evidence) if is_beside else ruling


def _ruling(hunk: Hunk, matching: Matching, inspector: Inspector) -> Ruling:
    places = _places(Place(hunk, matching.before, matching.after, inspector))
    pictured = [place for place in places if place.shown.medium == "screen"]
    if reason := next(filter(None, map(drawn_by_the_app, places)), None):
        return Ruling("not compared", reason)
    objections = [each for place in places for each in _objections(place, matching)]
    if excluded := next((objection for _, objection in objections if objection.is_excluded), None):
        parts = (_ruling(without_numbering(part), matching, inspector) for part in hunk.parts)
        if any(part.outcome == "edit" for part in parts):
            return Ruling("unclear", _PARTLY_HIDDEN, "visible")
        return Ruling("not compared", excluded.reason)
    # Of two screenshots, each must rule the other out.
    readings = [reading_of(place) for place in pictured] or [Reading("differs")]
    reading = min(readings, key=lambda each: (_OUTCOMES.index(each.outcome), each.evidence or 0))
    if reading.outcome == "misread":
        return Ruling("same")
    if reading.outcome == "unclear":
        objections.append(("read", Objection(_UNSETTLED)))
    if objections:
        failed, objection = objections[0]
        return Ruling("unclear", objection.reason, failed, evidence=reading.evidence)
    return Ruling("edit", proof=_WITH_PIXELS if pictured else _WITHOUT_PIXELS, evidence=reading.evidence)


def _places(place: Place) -> list[Place]:
    """From each record that is no better witness of where messages begin and end than the other."""
    ranks = [("screen", "paste", "log").index(side.medium) for side in (place.shown, place.recorded)]
    return [place] * (ranks[0] <= ranks[1]) + [place.mirrored()] * (ranks[1] <= ranks[0])


def _objections(place: Place, matching: Matching) -> Iterator[tuple[Condition, Objection]]:
    found: dict[Condition, Objection | None] = {"anchored": anchored.objection(place)}
    if not (found["anchored"] and found["anchored"].is_excluded):
        pixels = visible.objection(place) if place.shown.medium == "screen" else None
        # A cover explains stray words best. Blank space after a message's last word is no gap.
        is_ending = place.hunk.growth > 0 and not place.anchor(1)
        found = {**found, "visible": pixels} if is_ending else {"visible": pixels, **found}
        found |= {"comparable": comparable.objection(place), "ordered": ordered.objection(place, matching)}
    return ((condition, objection) for condition, objection in found.items() if objection)
