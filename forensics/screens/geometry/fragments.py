"""Joins blots into fragments: unbroken stretches of one line of text."""

from collections import defaultdict
from dataclasses import dataclass

from forensics.model.source import Box

# A wider gap, in text heights, parts table cells or panes. Monospace punctuation comes close to it.
WORD_GAP = 1.45
# Lower blots are specks: dots, commas, quotes and dashes.
_LETTER_HEIGHTS_EMS = (0.42, 3.2)
_LEVEL_SHARE = 0.55
# An avatar, or a cell that is centred between two lines, must not weld them together.
_TALL_EMS = 1.6
_LINE_GROWTH_TIMES = 1.35
_SPECK_GAP_EMS = 1.1
_SPECK_REACH_EMS = 0.66
_SPECK_OVERHANG_EMS = 0.1
_LONGEST_DASH_EMS = 4
_FEWEST_SLIVER_SPECKS = 3
_NARROWEST_DIVIDED_GAP_PX = 4
_LOWEST_SHELF_PX = 4


@dataclass(slots=True)
class Fragment:
    box: Box
    blots: list[Box]

    def absorb(self, other: "Fragment") -> None:
        (left, top, right, bottom), box = self.box, other.box
        self.box = Box(min(left, box.left), min(top, box.top), max(right, box.right), max(bottom, box.bottom))
        self.blots += other.blots


class _Shelves:
    """Fragments filed by height on the page, so that each is compared only with those level with it."""

    def __init__(self, em: float) -> None:
        self._step = 2 * max(em, _LOWEST_SHELF_PX)
        self._shelves: dict[int, list[Fragment]] = defaultdict(list)

    def add(self, fragment: Fragment) -> None:
        self._shelves[int((fragment.box.top + fragment.box.bottom) // self._step)].append(fragment)

    def near(self, box: Box) -> list[Fragment]:
        shelf = int((box.top + box.bottom) // self._step)
        return self._shelves[shelf - 1] + self._shelves[shelf] + self._shelves[shelf + 1]


def find_fragments(blots: list[Box], em: float, dividers: list[Box]) -> list[Fragment]:
    """No fragment crosses one of the upright `dividers`."""
    lowest, highest = (ems * em for ems in _LETTER_HEIGHTS_EMS)
    letters = [blot for blot in blots if lowest <= blot.bottom - blot.top <= highest]
    fragments = _join([Fragment(blot, [blot]) for blot in letters], em, dividers)
    specks = _attach_specks(
        fragments, [blot for blot in blots if blot.bottom - blot.top < lowest], em, dividers
    )
    # What is left is a sliver of a sliced line, tiny text, or punctuation that stands alone.
    slivers = _join([Fragment(speck, [speck]) for speck in specks], em / 2, dividers)
    fragments += [sliver for sliver in slivers if len(sliver.blots) >= _FEWEST_SLIVER_SPECKS]
    joined = _join(fragments, em, dividers)
    return sorted(joined, key=lambda fragment: (fragment.box.top, fragment.box.left))


def _join(parts: list[Fragment], em: float, dividers: list[Box]) -> list[Fragment]:
    """This runs for every letter of a page, so it works on bare sides, not on the methods of a box."""
    shelves, joined = _Shelves(em), []
    for part in sorted(parts, key=lambda part: part.box):
        left, top, _, bottom = box = part.box
        furthest = left - WORD_GAP * max(em, bottom - top)
        best, best_share = None, _LEVEL_SHARE
        for fragment in shelves.near(box):
            _, other_top, other_right, other_bottom = other = fragment.box
            if other_right < furthest or other_bottom <= top or bottom <= other_top:
                continue
            lower, taller = sorted((bottom - top, other_bottom - other_top))
            shared = min(bottom, other_bottom) - max(top, other_top)
            if (
                shared / lower > best_share
                and left - other_right <= WORD_GAP * max(em, lower)
                and (taller <= _TALL_EMS * em or 2 * lower >= taller)
                and lower + taller - shared <= _LINE_GROWTH_TIMES * max(em, taller)
                and not _divided(other, box, dividers)
            ):
                best, best_share = fragment, shared / lower
        if best:
            best.absorb(part)
        else:
            shelves.add(part)
            joined.append(part)
    return joined


def _divided(left: Box, right: Box, dividers: list[Box]) -> bool:
    start, end = left.right, right.left
    if end - start < _NARROWEST_DIVIDED_GAP_PX:
        return False
    return any(
        start <= rule.middle_x <= end and rule.top < right.middle_y < rule.bottom
        for rule in dividers
        if rule.left <= end and start <= rule.right
    )


def _attach_specks(fragments: list[Fragment], specks: list[Box], em: float, dividers: list[Box]) -> list[Box]:
    """Gives dots, commas, quotes and dashes to their lines, and returns those that have none."""
    shelves, gap = _Shelves(em), _SPECK_GAP_EMS * em
    # The middle and reach of each line's letters alone, so that specks do not lead one another astray.
    bands = {
        id(each): (
            each.box.middle_y,
            max(_SPECK_REACH_EMS * em, each.box.height / 2 + _SPECK_OVERHANG_EMS * em),
        )
        for each in fragments
    }
    for fragment in fragments:
        shelves.add(fragment)
    # Left to right and then back, so that a run such as `"},` attaches speck by speck at either end.
    for backwards in (False, True):
        waiting, specks = sorted(specks, reverse=backwards), []
        for speck in waiting:
            y, start, end = speck.middle_y, speck.left - gap, speck.right + gap
            owners = [
                (distance, index, fragment)
                for index, fragment in enumerate(shelves.near(speck))
                if fragment.box.left <= end and start <= fragment.box.right
                if (distance := abs(y - (band := bands[id(fragment)])[0])) <= band[1]
                and not _divided(min(fragment.box, speck), max(fragment.box, speck), dividers)
            ]
            if owners and speck.width < _LONGEST_DASH_EMS * em:
                min(owners)[-1].absorb(Fragment(speck, [speck]))
            else:
                specks.append(speck)
    return specks
