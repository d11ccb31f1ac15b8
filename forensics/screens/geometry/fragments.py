"""Joins blots into fragments: unbroken stretches of one line of text."""

from collections import defaultdict
from dataclasses import dataclass

from forensics.model.source import Box

# A wider gap, in text heights, parts table cells or panes. Monospace punctuation comes close to it.
WORD_GAP = 1.45


@dataclass
class Fragment:
    box: Box
    blots: list[Box]

    def absorb(self, other: "Fragment") -> None:
        self.box = self.box.union(other.box)
        self.blots += other.blots


class _Shelves:
    """Fragments filed by height on the page, so that each is compared only with those level with it."""

    def __init__(self, em: float) -> None:
        self._step = max(em, 4)
        self._shelves: dict[int, list[Fragment]] = defaultdict(list)

    def add(self, fragment: Fragment) -> None:
        self._shelves[int(fragment.box.middle_y // self._step)].append(fragment)

    def near(self, box: Box) -> list[Fragment]:
        shelf = int(box.middle_y // self._step)
        return self._shelves[shelf - 1] + self._shelves[shelf] + self._shelves[shelf + 1]


def find_fragments(blots: list[Box], em: float, dividers: list[Box]) -> list[Fragment]:
    """No fragment crosses one of the upright `dividers`."""
    letters = [blot for blot in blots if 0.42 * em <= blot.height <= 3.2 * em]
    fragments = _join([Fragment(blot, [blot]) for blot in letters], em, dividers)
    specks = _attach_specks(fragments, [blot for blot in blots if blot.height < 0.42 * em], em, dividers)
    # What is left is a sliver of a sliced line, tiny text, or punctuation that stands alone.
    slivers = _join([Fragment(speck, [speck]) for speck in specks], em / 2, dividers)
    fragments += [sliver for sliver in slivers if len(sliver.blots) >= 3]
    joined = _join(fragments, em, dividers)
    return sorted(joined, key=lambda fragment: (fragment.box.top, fragment.box.left))


def _join(parts: list[Fragment], em: float, dividers: list[Box]) -> list[Fragment]:
    shelves, joined = _Shelves(em), []
    for part in sorted(parts, key=lambda part: part.box):
        box = part.box
        best, best_share = None, 0.55
        for fragment in shelves.near(box):
            other = fragment.box
            if box.left - other.right > WORD_GAP * max(em, min(box.height, other.height)):
                continue
            share = box.shared_height(other) / min(box.height, other.height)
            if share > best_share and _alike(box, other, em) and not _divided(other, box, dividers):
                best, best_share = fragment, share
        if best:
            best.absorb(part)
        else:
            shelves.add(part)
            joined.append(part)
    return joined


def _alike(one: Box, other: Box, em: float) -> bool:
    """An avatar or a cell that is centred between two lines must not weld them together."""
    tallest = max(one.height, other.height)
    if tallest > 1.6 * em and min(one.height, other.height) < 0.5 * tallest:
        return False
    return one.union(other).height <= max(1.35 * em, 1.35 * tallest)


def _divided(left: Box, right: Box, dividers: list[Box]) -> bool:
    if right.left - left.right < 4:
        return False
    return any(
        left.right <= rule.middle_x <= right.left and rule.top < right.middle_y < rule.bottom
        for rule in dividers
    )


def _attach_specks(fragments: list[Fragment], specks: list[Box], em: float, dividers: list[Box]) -> list[Box]:
    """Gives dots, commas, quotes and dashes to their lines, and returns those that have none."""
    shelves = _Shelves(em)
    bands = {id(fragment): fragment.box for fragment in fragments}
    for fragment in fragments:
        shelves.add(fragment)
    # Left to right and then back, so that a run such as `"},` attaches speck by speck at either end.
    for backwards in (False, True):
        waiting, specks = sorted(specks, reverse=backwards), []
        for speck in waiting:
            owners = [
                (abs(speck.middle_y - band.middle_y), index, fragment)
                for index, fragment in enumerate(shelves.near(speck))
                if speck.shared_width(fragment.box) >= -1.1 * em
                and _level_with(speck, band := bands[id(fragment)], em)
                and not _divided(min(fragment.box, speck), max(fragment.box, speck), dividers)
            ]
            if owners:
                min(owners)[2].absorb(Fragment(speck, [speck]))
            else:
                specks.append(speck)
    return specks


def _level_with(speck: Box, band: Box, em: float) -> bool:
    reach = max(0.66 * em, band.height / 2 + 0.1 * em)
    return abs(speck.middle_y - band.middle_y) <= reach and speck.width < 4 * em
