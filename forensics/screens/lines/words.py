"""Turns an engine's glyphs into words with exact boxes."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from forensics.model.screen import Word
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, inked_part, outlines, runs, within
from forensics.screens.lines import pitch
from forensics.screens.lines.engine import Glyph
from forensics.screens.lines.icons import is_icon

# Sans-serif I and l are one shape, so only the word can tell them apart.
_CAPITAL_I = re.compile(
    r"^\W*(l)(?:['’](?:m|ll|ve|d))?[,.]?$|\b[A-Z]+(l)[A-Z]*s?\b(?<!ls)|\b(l)[A-Z]{1,3}\b"
    r"|(?<=[a-z])(l)(?:[DPO]s?(?![A-Za-z])|SO(?![a-z]))"
)
_SMALL_L = re.compile(r"(?<=[a-z]{2})I(?=\d)|(?<=[a-z]\d)I(?![A-Za-z])")
# A monospace l is nearly a 1. Where the recogniser wavers, the letters around it decide.
_LONE_ONE = re.compile(r"^\D*[a-z]{3}(1)\D*$")
_SURE_ONE = 0.97
# These capitals differ from their small letters by size alone.
_CASE_BY_SIZE = re.compile(r"[-.]*[cosuvwxzCOSUVWXZ]+\.?")
_SMALL_LETTER_EMS = 0.6
_CLOSING = re.compile(r"[.,;:!?)\]]+$")

# A recogniser places a glyph no better than this.
_GLYPH_SLACK_EMS = 0.1
# Gaps that are spaces though none was read: between two letters, and beside anything else.
_SPACE_EMS = 0.5
_SPACE_BESIDE_SIGN_EMS = 0.7
_LINE_HEIGHT_EMS = 1.2
_BASELINE_INK_SHARE = 0.42
_BAR_WIDTH_EMS = 0.25
_BAR_DESCENT_EMS = 0.12
_RAISED_DOT_EMS = 0.15
# Ink that lies this far before the first glyph was passed over.
_SKIPPED_EMS = 0.95
_ICON_GAP_EMS = 0.18
_LOWEST_ICON_EMS = 0.42

_CONFIDENCE_DIGITS = 3
# The mean confidence that text has: junk is often one or two characters, read fairly surely.
_MOST_JUNK_CHARACTERS = 3
_SHORT_TEXT_CONFIDENCE = 0.75
_TEXT_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Piece:
    """One fragment, read."""

    box: Box
    words: tuple[Word, ...]
    icons: tuple[Box, ...]
    # None where the text is too short to tell.
    is_monospace: bool | None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def is_text(self) -> bool:
        scores = [score for word in self.words for score in word.confidences]
        least = _SHORT_TEXT_CONFIDENCE if len(scores) <= _MOST_JUNK_CHARACTERS else _TEXT_CONFIDENCE
        return bool(scores) and fmean(scores) > least

    def as_icon(self) -> "Piece":
        return Piece(self.box, (), (self.box,), None)


class Group(NamedTuple):
    """The glyphs of one word, and its span of the line."""

    glyphs: list[Glyph]
    left: int
    right: int


def mean_confidence(words: tuple[Word, ...]) -> float:
    return round(fmean(score for word in words for score in word.confidences), _CONFIDENCE_DIGITS)


def baseline_of(ink: Ink, box: Box) -> int:
    """The row under the last that is dense with ink."""
    profile = np.count_nonzero(within(ink.mask, box), axis=1)
    return box.top + int(np.flatnonzero(profile >= _BASELINE_INK_SHARE * profile.max())[-1]) + 1


def piece_of(ink: Ink, box: Box, groups: list[Group], em: float) -> Piece:
    is_monospace = pitch.is_monospace((group.glyphs for group in groups), em)
    icons: list[Box] = []
    if groups and (skipped := _skipped_icon(ink, box, groups[0], em)):
        icons.append(skipped[0])
        groups = [groups[0]._replace(left=skipped[1]), *groups[1:]]
    words = [_word(ink, box, group, em) for group in groups]
    # A terminal's corner can be an L in every measure. No sentence begins with that letter alone.
    if is_monospace is not False and len(words) > 2 and words[0].text == "L":
        words[0] = words[0]._replace(text="└")
    # In a row of icons, those in the middle show once the outer ones are gone.
    while found := [
        word.box
        for index, word in enumerate(words)
        if is_icon(words, index, em, is_monospace=bool(is_monospace))
    ]:
        icons += found
        words = [word for word in words if word.box not in found]
    return Piece(box, tuple(words if is_monospace else _close_up(words)), tuple(icons), is_monospace)


def _gaps(ink: Ink, box: Box) -> list[tuple[int, int]]:
    return [(box.left + start, box.left + end) for start, end in runs(within(ink.mask, box).max(axis=0) == 0)]


def _skipped_icon(ink: Ink, box: Box, first: Group, em: float) -> tuple[Box, int] | None:
    """An icon that the recogniser passed over, and where the first word begins after it."""
    x = first.glyphs[0].x
    if x - box.left < _SKIPPED_EMS * em:
        return None
    gaps = [gap for gap in _gaps(ink, box) if gap[1] - gap[0] >= _ICON_GAP_EMS * em and gap[1] < first.right]
    start, end = max(
        (gap for gap in gaps if gap[1] <= x + _GLYPH_SLACK_EMS * em), default=(box.left, box.left)
    )
    icon = inked_part(ink.mask, box._replace(right=start)) if start > box.left else None
    return (icon, end) if icon and icon.height >= _LOWEST_ICON_EMS * em else None


def groups_of(ink: Ink, box: Box, glyphs: list[Glyph], em: float) -> list[Group]:
    """Parts glyphs, in page coordinates, at spaces that were read or merely seen."""
    gaps = _gaps(ink, box)
    middles = [(start + end) / 2 for start, end in gaps]
    slack, size = _GLYPH_SLACK_EMS * em, max(em, box.height / _LINE_HEIGHT_EMS)
    groups: list[Group] = []
    current: list[Glyph] = []
    left, spaced = box.left, False
    for glyph in glyphs:
        if glyph.text.isspace():
            spaced = True
            continue
        if current:
            low, high = current[-1].x, glyph.x
            between = gaps[bisect_left(middles, low - slack) : bisect_right(middles, high + slack)]
            middle = round((low + high) / 2)
            start, end = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
            both_letters = current[-1].text.isalpha() and glyph.text.isalpha()
            if spaced or end - start > (_SPACE_EMS if both_letters else _SPACE_BESIDE_SIGN_EMS) * size:
                groups.append(Group(current, left, max(start, left + 1)))
                current, left = [], end
        current.append(glyph)
        spaced = False
    return [*groups, Group(current, min(left, box.right - 1), box.right)] if current else groups


def _word(ink: Ink, piece: Box, group: Group, em: float) -> Word:
    glyphs, box = group.glyphs, Box(group.left, piece.top, group.right, piece.bottom)
    if inked := inked_part(ink.mask, box):
        box = Box(box.left, inked.top, box.right, inked.bottom)
    text = "".join(glyph.text for glyph in glyphs)
    scores = tuple(round(glyph.confidence, _CONFIDENCE_DIGITS) for glyph in glyphs for _ in glyph.text)
    if text in ("I", "l", "1", "[", "]") and _is_bar(ink, box, piece, em):
        return Word("|", box, scores, piece)
    if text == "." and baseline_of(ink, piece) - box.bottom > _RAISED_DOT_EMS * em:
        return Word("·", box, scores, piece)
    for match in _CAPITAL_I.finditer(text):
        place = match.start(match.lastindex or 0)
        text = f"{text[:place]}I{text[place + 1 :]}"
    text = _SMALL_L.sub("l", text)
    if (one := _LONE_ONE.search(text)) and scores[one.start(1)] < _SURE_ONE:
        text = f"{text[: one.start(1)]}l{text[one.end(1) :]}"
    if _CASE_BY_SIZE.fullmatch(text) and box.height < _SMALL_LETTER_EMS * em:
        text = text.lower()
    if text in ("Ill", "Im", "Ive", "Id") and len(outlines(within(ink.mask, box))) > len(text):
        # Between two upright strokes, an apostrophe is passed over. Its blot is still there.
        text, scores = f"I'{text[1:]}", (scores[0], *scores)
    return Word(text, box, scores, piece)


def _is_bar(ink: Ink, box: Box, line: Box, em: float) -> bool:
    """A bare stroke that goes below the baseline."""
    shape = within(ink.mask, box)
    is_bare = box.width <= _BAR_WIDTH_EMS * em and shape[1:-1].any() and (shape[1:-1] == shape[1]).all()
    return bool(is_bare and box.bottom - baseline_of(ink, line) > _BAR_DESCENT_EMS * em)


def _close_up(words: list[Word]) -> list[Word]:
    """A code chip's padding looks like a space before the punctuation that follows it."""
    closed: list[Word] = []
    for word in words:
        if closed and (_CLOSING.match(word.text) or closed[-1].text == "("):
            last = closed.pop()
            word = Word(
                last.text + word.text,
                last.box.union(word.box),
                last.confidences + word.confidences,
                word.piece,
            )
        closed.append(word)
    return closed
