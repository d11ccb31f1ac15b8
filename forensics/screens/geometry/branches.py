"""Finds the glyphs `└` and `├` of file trees and terminals by shape. A recogniser takes them for letters."""

from typing import NamedTuple

from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, Pixels, inked_part, runs, within

_WIDTHS_EMS = (0.25, 3)
_SHORTEST_STEM_EMS = 0.4
_THICKEST_STROKE_EMS = 0.17
_UNBROKEN_SHARE = 0.85
_CHARACTER_EMS = 0.6
# The joint has half of a character's width, and letters are often wider than that estimate.
_JOINT_SHARE = 0.2
# The text stands between these distances from an arm's end.
_GAPS_EMS = (0.35, 2.5)
# A capital L has its foot on the baseline, is no taller than its line, and is followed by one space at most.
_OFF_BASELINE_EMS = 0.12
_TALLEST_L_EMS = 0.85
_WIDEST_L_EMS = 0.7
_ONE_SPACE_EMS = 1.0
# How far the text beside an arm reaches above and below it.
_LINE_REACH_EMS = (0.7, 0.45)


class Branch(NamedTuple):
    # Its arm, with the piece of stem just above.
    box: Box
    text: str


def erase_branches(ink: Ink, blots: list[Box], em: float) -> list[Branch]:
    narrowest, widest = (ems * em for ems in _WIDTHS_EMS)
    stroke = round(_THICKEST_STROKE_EMS * em) + 1
    branches: list[Branch] = []
    for blot in blots:
        left, top, right, bottom = blot
        if not (max(narrowest, stroke) < right - left <= widest and bottom - top > _SHORTEST_STEM_EMS * em):
            continue
        # Nearly all letters fail here: a stem stands alone at the top left.
        if ink.mask[top, left + stroke] or not (ink.mask[top, left] or ink.mask[top, left + 1]):
            continue
        arms = _arms(within(ink.mask, blot) > 0, stroke)
        boxes = [Box(left, top + start, right, top + end) for start, end in arms]
        if boxes and all(_stands_clear(ink, arm, em) for arm in boxes) and not _is_letter(ink, blot, em):
            branches += [_branch(arm, blot, stroke, em) for arm in boxes]
            within(ink.mask, blot)[:] = 0
            within(ink.depth, blot.grown(1, 0))[:] = 0
    return branches


def _arms(shape: Pixels, stroke: int) -> list[tuple[int, int]]:
    """The rows of each thin arm to the right of an unbroken stem. None if the shape has anything else."""
    beside = shape[:, stroke:]
    arms = runs(beside.max(axis=1))
    is_plain = shape[:, :stroke].any(axis=1).all() and all(
        start > stroke and end - start <= stroke and beside[start:end].any(axis=0).mean() > _UNBROKEN_SHARE
        for start, end in arms
    )
    return arms if is_plain else []


def _stands_clear(ink: Ink, arm: Box, em: float) -> bool:
    gap = round(_GAPS_EMS[0] * em)
    line = arm._replace(top=arm.top - gap)
    before = line._replace(left=arm.left - gap, right=arm.left)
    after = line._replace(left=arm.right, right=arm.right + gap)
    return not (within(ink.mask, before).any() or within(ink.mask, after).any())


def _is_letter(ink: Ink, blot: Box, em: float) -> bool:
    if blot.height > _TALLEST_L_EMS * em + 1 or blot.width > _WIDEST_L_EMS * em:
        return False
    if within(ink.mask, blot._replace(left=blot.left - round(_GAPS_EMS[1] * em), right=blot.left)).any():
        return True
    above, below = (round(ems * em) for ems in _LINE_REACH_EMS)
    reach = blot.right + round(_GAPS_EMS[1] * em)
    text = inked_part(ink.mask, Box(blot.right, blot.bottom - above, reach, blot.bottom + below))
    if text is None:
        return True
    slack = _OFF_BASELINE_EMS * em
    is_raised = blot.top < text.top - slack and blot.bottom < text.bottom - slack
    return text.left - blot.right < _ONE_SPACE_EMS * em and not is_raised


def _branch(arm: Box, blot: Box, stroke: int, em: float) -> Branch:
    joint = "├" if blot.bottom - arm.bottom > stroke else "└"
    dashes = int(arm.width / (_CHARACTER_EMS * em) - _JOINT_SHARE) if arm.width > _WIDEST_L_EMS * em else 0
    return Branch(arm._replace(top=arm.top - round(_SHORTEST_STEM_EMS * em)), joint + "─" * dashes)
