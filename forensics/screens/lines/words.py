"""Turns an engine's glyphs into words with exact boxes, and tells icons from words."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forensics.model.screen import SURE, Word
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, outlines, runs, within
from forensics.screens.lines.engine import Glyph

# Sans-serif I and l are one shape, so only the word can tell them apart.
_CAPITAL_I = re.compile(r"^\W*(l)(?:['’](?:m|ll|ve|d))?[,.]?$|\b[A-Z]+(l)[A-Z]*s?\b(?<!ls)|\b(l)[A-Z]{1,3}\b")
_LONE_ONE = re.compile(r"^\D*[a-z]{3}(1)\D*$")
_SHORT_WORD = re.compile(r"[-+#$;,(]\w|\w[\w.,:;)%]", re.ASCII)
# These capitals differ from their small letters by size alone.
_CASE_BY_SIZE = re.compile(r"[-.]*[cosuvwxzCOSUVWXZ]+\.?")
_CLOSING = re.compile(r"[.,;:!?)\]]+$")
_WRITTEN_SIGN = re.compile(r"[-–—•·●◦*+=/&$#%@~<>|\"'“”‘’()\[\]{}.,:;!?…→←≈≤≥×└]+")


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


class Group(NamedTuple):
    """The glyphs of one word, and its span of the line."""

    glyphs: list[Glyph]
    left: int
    right: int


def piece_of(ink: Ink, box: Box, groups: list[Group], em: float) -> Piece:
    is_monospace = _is_monospace(groups, em)
    words = [_word(ink, box, group, em) for group in groups]
    icons: list[Box] = []
    # In a row of icons, those in the middle show once the outer ones are gone.
    while found := [word.box for index, word in enumerate(words) if _is_icon(words, index, em)]:
        icons += found
        words = [word for word in words if word.box not in found]
    return Piece(box, tuple(words if is_monospace else _close_up(words)), tuple(icons), is_monospace)


def groups_of(ink: Ink, box: Box, glyphs: list[Glyph], em: float) -> list[Group]:
    """Parts glyphs, in page coordinates, at spaces that were read or merely seen."""
    gaps = [(box.left + start, box.left + end) for start, end in runs(within(ink.mask, box).max(axis=0) == 0)]
    middles = [(start + end) / 2 for start, end in gaps]
    groups: list[Group] = []
    current: list[Glyph] = []
    left, spaced = box.left, False
    for glyph in glyphs:
        if glyph.text.isspace():
            spaced = True
            continue
        if current:
            low, high = current[-1].x, glyph.x
            between = gaps[bisect_left(middles, low - 0.1 * em) : bisect_right(middles, high + 0.1 * em)]
            middle = round((low + high) / 2)
            start, end = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
            both_letters = current[-1].text.isalpha() and glyph.text.isalpha()
            if spaced or end - start > (0.5 if both_letters else 0.7) * max(em, box.height / 1.2):
                groups.append(Group(current, left, max(start, left + 1)))
                current, left = [], end
        current.append(glyph)
        spaced = False
    return [*groups, Group(current, min(left, box.right - 1), box.right)] if current else groups


def _word(ink: Ink, piece: Box, group: Group, em: float) -> Word:
    glyphs, box = group.glyphs, Box(group.left, piece.top, group.right, piece.bottom)
    rows = np.flatnonzero(within(ink.mask, box).any(axis=1))
    if len(rows):
        box = Box(box.left, piece.top + int(rows[0]), box.right, piece.top + int(rows[-1]) + 1)
    text = "".join(glyph.text for glyph in glyphs)
    for match in _CAPITAL_I.finditer(text):
        place = match.start(match.lastindex or 0)
        text = f"{text[:place]}I{text[place + 1 :]}"
    scores = tuple(round(glyph.confidence, 3) for glyph in glyphs for _ in glyph.text)
    # A monospace l is nearly a 1. Where the recogniser wavers, the letters around it decide.
    if (one := _LONE_ONE.search(text)) and scores[one.start(1)] < 0.97:
        text = f"{text[: one.start(1)]}l{text[one.end(1) :]}"
    if _CASE_BY_SIZE.fullmatch(text) and box.height < 0.6 * em:
        text = text.lower()
    if text in ("Ill", "Im", "Ive", "Id") and len(outlines(within(ink.mask, box))) > len(text):
        # Between two upright strokes, an apostrophe is passed over. Its blot is still there.
        text, scores = f"I'{text[1:]}", (scores[0], *scores)
    return Word(text, box, scores, piece)


def _is_icon(words: list[Word], index: int, em: float) -> bool:
    """An icon is read as one odd character, and is squarer and larger than a letter."""
    word, count = words[index], len(words)
    is_outer = index in (0, count - 1)
    beside = words[1 if index == 0 else index - 1].box if count > 1 else None
    is_apart = is_outer and (beside is None or word.box.shared_width(beside) < -0.45 * em)
    if len(word.text) > 2 or (len(word.text) == 2 and min(word.confidences) > SURE):
        return False
    if _SHORT_WORD.fullmatch(word.text) and not (is_apart and index == 0):
        return False
    is_square = word.box.height > 0.62 * em and 0.8 < word.box.width / word.box.height < 1.45
    if word.text in ">›〉∨˅⌄^" and is_outer and count <= 8:
        return True
    if _WRITTEN_SIGN.fullmatch(word.text):
        is_bracket = word.text in "{}[]" and word.box.width < 0.6 * word.box.height
        is_lone = count == 1 and word.box.height > 0.62 * em and not is_bracket
        return is_lone or (is_square and word.confidence < SURE)
    if word.text.isascii() and word.text.isalnum():
        is_large = word.box.height > 0.88 * em and word.box.width > 0.8 * em
        # A magnifier is a fine Q and a close button a fine X, but they keep more distance than a space.
        is_emblem = is_large or (is_apart and word.text in ("Q", "X", "O", "C", "G", "D"))
        return (is_square and (is_emblem or word.confidence < SURE)) or (is_outer and word.confidence < 0.6)
    return not word.text.isalpha() or word.confidence < SURE or (is_outer and len(word.text) == 1)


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


def _is_monospace(groups: list[Group], em: float) -> bool | None:
    """In a proportional font, narrow letters advance much less than the rest."""
    narrow: list[float] = []
    wide: list[float] = []
    for one, other in (pair for group in groups for pair in pairwise(group.glyphs)):
        is_narrow = any(char in "iltfrj.,:;'\"/()[]1I" for char in one.text + other.text)
        (narrow if is_narrow else wide).append(other.x - one.x)
    if len(narrow) < 4 or len(wide) < 3:
        return None
    return float(np.mean(narrow)) > max(0.9 * float(np.mean(wide)), 0.44 * em)
