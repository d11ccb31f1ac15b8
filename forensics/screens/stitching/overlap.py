"""Finds where scrolled screenshots overlap, by their content, and merges their lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from forensics.alignment import Pair, heaviest_chain
from forensics.model.recording import stretches_of
from forensics.model.screen import SURE, Line, Screen
from forensics.normalise import loose_in_bulk
from forensics.screens.stitching.wording import are_alike, firmly_differ, is_running_timer

_ALIKE_PERCENT = 88
# Characters that two screenshots must share. Less could be a phrase that merely recurs.
_LEAST_OVERLAP_CHARACTERS = 24
_KEY_CHARACTERS = 20
_SHORTEST_KEY_CHARACTERS = 10
_SHORTEST_FIRM_CHARACTERS = 6
_NEIGHBOURS = 6
# In characters, for each line that only one of two screenshots has between two that they share.
_SKIP_COST = 2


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
        (_overlap(scrolls[one].lines, scrolls[other].lines)[0], one, other)
        for one, other in _suspects(scrolls)
    ]
    for _, one, other in sorted((link for link in links if link[0]), reverse=True):
        first, second = sorted((owner[one], owner[other]))
        if first != second and (pairs := _overlap(scrolls[first].lines, scrolls[second].lines)[1]):
            scrolls[first] = _merged(scrolls[first], scrolls.pop(second), pairs)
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


def _overlap(ones: list[Placed], others: list[Placed]) -> tuple[int, list[Pair]]:
    """The characters and lines that they share, or none if they say different things in one place."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, placed in enumerate(ones):
        places[placed.key[:_KEY_CHARACTERS]].append(at)
    weights = {
        (at, own): float(len(placed.key))
        for own, placed in enumerate(others)
        for at in places.get(placed.key[:_KEY_CHARACTERS], ())[-_NEIGHBOURS:]
        if _is_same_line(ones[at], placed)
    }
    pairs = heaviest_chain(weights, _skip_cost)
    shared = sum(len(ones[at].key) for at, _ in pairs)
    is_contradicted = any(
        any(_stands_firm(each, theirs, others) for each in mine)
        and any(_stands_firm(each, mine, ones) for each in theirs)
        for mine, theirs in _between(ones, others, pairs)
    )
    return (0, []) if is_contradicted or shared < _LEAST_OVERLAP_CHARACTERS else (shared, pairs)


def _is_same_line(one: Placed, other: Placed) -> bool:
    """Two runs of one test differ in little but their numbers."""
    is_alike = fuzz.ratio(one.key, other.key) >= _ALIKE_PERCENT
    return one.line.text == other.line.text or (is_alike and not firmly_differ(one.line, other.line))


def _skip_cost(earlier: Pair, later: Pair) -> float | None:
    steps = later[0] - earlier[0], later[1] - earlier[1]
    return _SKIP_COST * abs(steps[0] - steps[1]) if min(steps) > 0 else None


def _between(
    ones: list[Placed], others: list[Placed], pairs: list[Pair]
) -> Iterator[tuple[list[Placed], list[Placed]]]:
    """The lines of each before every pair, and after the last."""
    for (start, own_start), (end, own_end) in pairwise([(-1, -1), *pairs, (len(ones), len(others))]):
        yield ones[start + 1 : end], others[own_start + 1 : own_end]


def _stands_firm(placed: Placed, facing: list[Placed], everything: list[Placed]) -> bool:
    """Rows come and go in a turn, so only a message's whole line or a finished timer can contradict."""
    line = placed.line
    is_kept = line.role in ("prompt", "prose") or (line.role == "timer" and not is_running_timer(line))
    is_whole = not line.flaws and line.confidence >= SURE and len(placed.key) >= _SHORTEST_FIRM_CHARACTERS
    is_elsewhere = any(placed.key == other.key for other in everything)
    return (
        is_kept and is_whole and not is_elsewhere and not any(_streamed_into(placed, each) for each in facing)
    )


def _streamed_into(placed: Placed, other: Placed) -> bool:
    """Its last letter may be a cursor, or half drawn."""
    return len(placed.key) < len(other.key) and other.key.startswith(placed.key[:-1])


def _merged(one: Scroll, other: Scroll, pairs: list[Pair]) -> Scroll:
    lines: list[Placed] = []
    for (mine, theirs), pair in zip(_between(one.lines, other.lines, pairs), [*pairs, None], strict=True):
        mine = [each for each in mine if not any(_gives_way(each, rival) for rival in theirs)]
        theirs = [each for each in theirs if not any(_gives_way(each, rival) for rival in mine)]
        lines += [*mine, *theirs]
        if pair:
            lines.append(max(one.lines[pair[0]], other.lines[pair[1]], key=lambda placed: placed.quality))
    return Scroll(one.screens + other.screens, lines)


def _gives_way(placed: Placed, rival: Placed) -> bool:
    """Whether the other screenshot has a fuller, later or better reading in its place."""
    line, other = placed.line, rival.line
    if _streamed_into(placed, rival) or (is_running_timer(line) and other.role in ("timer", "row", "prose")):
        return True
    is_cut = not {"sliced", "faded"}.isdisjoint(line.flaws) and not other.flaws
    is_reading = are_alike(line, other) and not firmly_differ(line, other)
    return is_cut or (is_reading and placed.quality <= rival.quality)
