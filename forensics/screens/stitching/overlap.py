"""Finds where scrolled screenshots overlap, by their content, and merges their lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from forensics.model.recording import stretches_of
from forensics.model.screen import SURE, Line, Screen
from forensics.normalise import loose_in_bulk

_ALIKE_PERCENT = 88
# Characters that two screenshots must share. Less could be a phrase that merely recurs.
_LEAST_OVERLAP_CHARACTERS = 24
_NUMBER = re.compile(r"\d{2,}")
_KEY_CHARACTERS = 20
_SHORTEST_KEY_CHARACTERS = 10
_SHORTEST_FIRM_CHARACTERS = 6
_NEIGHBOURS = 6
_TRIED_SHIFTS = 6
_LINES_OF_A_TABLE_ROW = 4


@dataclass(frozen=True, slots=True)
class Placed:
    """A line, and the screenshot that gave this reading of it."""

    line: Line
    screen: Screen
    key: str

    @property
    def quality(self) -> tuple[bool, bool, float]:
        """A line near an edge may have lost what settles its role, such as the prose that introduces it."""
        return not self.line.flaws, self.line.role is not None, self.line.confidence


@dataclass
class Scroll:
    """Screenshots that overlap one another, and the lines that they show between them."""

    screens: list[Screen]
    lines: list[Placed]


def scrolls_of(screens: Sequence[Screen]) -> list[Scroll]:
    """Those of the screenshots, and one for each stretch of a recording, whose lines are in order already."""
    stills = _joined([screen for screen in screens if screen.stretch is None])
    return stills + [Scroll(frames, _in_order(frames)) for frames in stretches_of(screens)]


def _in_order(frames: Sequence[Screen]) -> list[Placed]:
    chosen = (placed for frame in frames for placed in _placed(frame) if placed.line.order is not None)
    return sorted(chosen, key=lambda placed: placed.line.order or 0)


def _joined(screens: Sequence[Screen]) -> list[Scroll]:
    """Joins the largest overlaps first. Scrolls that share nothing keep the order of their files."""
    scrolls = {index: Scroll([screen], _placed(screen)) for index, screen in enumerate(screens)}
    owner = list(range(len(screens)))
    links = [
        (_best_shift(scrolls[one].lines, scrolls[other].lines), one, other)
        for one, other in _suspects(scrolls)
    ]
    for _, one, other in sorted(((link[0], one, other) for link, one, other in links if link), reverse=True):
        first, second = sorted((owner[one], owner[other]))
        if first != second and (link := _best_shift(scrolls[first].lines, scrolls[second].lines)):
            scrolls[first] = _merged(scrolls[first], scrolls.pop(second), link[1])
            owner = [first if index == second else index for index in owner]
    return list(scrolls.values())


def _placed(screen: Screen) -> list[Placed]:
    return [Placed(line, screen, loose_in_bulk(line.text)) for line in screen.conversation_lines]


def _suspects(scrolls: dict[int, Scroll]) -> set[tuple[int, int]]:
    """Pairs that share a line. In a large folder, each is tried only against its neighbours by name."""
    holders: dict[str, list[int]] = defaultdict(list)
    for index, scroll in scrolls.items():
        for key in {
            placed.key[:_KEY_CHARACTERS]
            for placed in scroll.lines
            if len(placed.key) >= _SHORTEST_KEY_CHARACTERS
        }:
            holders[key].append(index)
    return {
        (one, other)
        for indices in holders.values()
        for place, one in enumerate(indices)
        for other in indices[place + 1 : place + 1 + _NEIGHBOURS]
    }


def _best_shift(upper: list[Placed], lower: list[Placed]) -> tuple[int, int] | None:
    """The characters shared, and the index in `upper` of the first line of `lower`, which may be negative."""
    places: dict[str, list[int]] = defaultdict(list)
    for index, placed in enumerate(upper):
        places[placed.key[:_KEY_CHARACTERS]].append(index)
    votes = Counter(
        index - own
        for own, placed in enumerate(lower)
        for index in places.get(placed.key[:_KEY_CHARACTERS], ())
    )
    shifts = [shift for shift, _ in votes.most_common(_TRIED_SHIFTS)]
    best = max(((_agreement(upper, lower, shift), shift) for shift in shifts), default=None)
    return best if best and best[0] >= _LEAST_OVERLAP_CHARACTERS else None


def _agreement(upper: list[Placed], lower: list[Placed], shift: int) -> int:
    """The characters that agree, or none if any whole line in the overlap disagrees."""
    pairs = list(zip(upper[max(shift, 0) :], lower[max(-shift, 0) :], strict=False))
    shared = 0
    for index, (one, other) in enumerate(pairs):
        if fuzz.ratio(one.key, other.key) >= _ALIKE_PERCENT:
            if _firm_numbers_differ(one.line, other.line):
                return 0
            shared += len(one.key)
            continue
        # A table row that the viewport cuts loses lines, and so falls out of step.
        near_edge = min(index, len(pairs) - 1 - index) < (
            _LINES_OF_A_TABLE_ROW if "cell" in (one.line.setting, other.line.setting) else 1
        )
        is_poor = (
            min(one.line.confidence, other.line.confidence) < SURE
            or max(len(one.key), len(other.key)) < _SHORTEST_FIRM_CHARACTERS
        )
        if not (one.line.flaws or other.line.flaws or is_poor or (near_edge and len(pairs) > 2)):
            return 0
    return shared


def _firm_numbers_differ(one: Line, other: Line) -> bool:
    """Two runs of one test differ in little but their numbers."""
    if one.flaws or other.flaws or any(word.confidence < SURE for word in (*one.words, *other.words)):
        return False
    return _NUMBER.findall(one.text.replace(" ", "")) != _NUMBER.findall(other.text.replace(" ", ""))


def _merged(one: Scroll, other: Scroll, shift: int) -> Scroll:
    upper, lower = (one, other) if shift >= 0 else (other, one)
    start = abs(shift)
    pairs = list(zip(upper.lines[start:], lower.lines, strict=False))
    shared = [
        _better(above, below, in_upper_half=2 * index < len(pairs))
        for index, (above, below) in enumerate(pairs)
    ]
    rest = upper.lines[start + len(shared) :] or lower.lines[len(shared) :]
    return Scroll(upper.screens + lower.screens, upper.lines[:start] + shared + rest)


def _better(above: Placed, below: Placed, *, in_upper_half: bool) -> Placed:
    if fuzz.ratio(above.key, below.key) < _ALIKE_PERCENT and bool(above.line.flaws) == bool(below.line.flaws):
        # Trust the screenshot in which the line lies further from the edge.
        return above if in_upper_half else below
    return max(above, below, key=lambda placed: placed.quality)
