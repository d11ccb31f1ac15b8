"""Settles characters that a recogniser confuses, by measuring them against others on the same screen."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from statistics import median

import cv2
import numpy as np

from forensics.model.screen import SURE, Word
from forensics.screens.geometry.ink import Ink, Pixels, runs, within
from forensics.screens.lines.words import Piece

# These differ from their capitals by size alone.
_BY_SIZE = frozenset("cosuvwxzCOSUVWXZ")
_SHORT = frozenset("aemnr")
_TALL = frozenset("bdhklABDEFGHIJKLMNPRTY123456789")
_SURE_OF_CASE = 0.99
_SHORTEST_STEP_PX = 2
# A letter must lie this close to one height, as a share of the step between the two.
_NEAR_SHARE = 0.34
_STROKE_SHARES = (0.45, 0.65)
_CELL_MARGIN_SHARE = 0.2
_NARROWEST_CELL_PX = 4

_RIVALS = {"1": "l", "l": "1I", "I": "l", "0": "O", "O": "0"}
# Where a character's neighbours vouch for it, and where they do not.
_WITNESS = re.compile(r"(?<=[a-z])l(?=[a-z])|(?<=\d)[01]|[01](?=\d)|(?<=[A-Z])[OI](?=[A-Z])|^[OI](?=[a-z])")
_SUSPECT = re.compile(
    r"(?<=[A-Za-z])[01]|[01](?=[A-Za-z])|(?<=[a-z]\d)1|(?<=\d)[lIO]|[lIO](?=\d)|l(?=[A-Z])|(?<![A-Za-z])O(?![A-Za-z])"
)
_BEFORE_CAPITALS = re.compile(r"(?<=[a-z])l(?=[A-Z]{2})")
_MIXED = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")
_SURE_WITNESS = 0.97
_MOST_WITNESSES = 16
_STAMP_EMS = 1.3
_STAMP_BLUR_PX = 0.6
# Distances between stamps, from 0 to 1. A rival must be this close, and this many times closer.
_SAME_SHAPE_DISTANCE = 0.02
_CLOSER_TIMES = 3
_NOISE_DISTANCE = 0.001


def settle_lookalikes(ink: Ink, pieces: list[Piece], em: float) -> list[Piece]:
    owners = {word: piece for piece in pieces for word in piece.words}
    letters_of = cache(lambda word: _letters_of(ink, word, owners[word]))
    shapes = _Shapes(list(owners), letters_of, em)
    settled = []
    for piece in pieces:
        texts = {word: word.text for word in piece.words}
        if unsure := [word for word in piece.words if _may_have_wrong_case(word, piece)]:
            heights = _heights([(word, letters_of(word)) for word in piece.words])
            texts |= {word: _by_size(word, letters_of(word), heights) for word in unsure}
        words = tuple(word._replace(text=shapes.settled(word, texts[word])) for word in piece.words)
        settled.append(replace(piece, words=words))
    return settled


def _may_have_wrong_case(word: Word, piece: Piece) -> bool:
    scores = (score for char, score in zip(word.text, word.confidences, strict=True) if char in _BY_SIZE)
    return bool(piece.is_monospace) or min(scores, default=1) < _SURE_OF_CASE


class _Letters:
    """A word's pixels, parted into its characters."""

    def __init__(self, depth: Pixels, strokes: Pixels, spans: list[tuple[int, int]], top: int) -> None:
        self.depth, self.spans = depth, spans
        tops = np.where(strokes.any(axis=0), strokes.argmax(axis=0), len(strokes))
        self.tops = [top + min(column) for column in (tops[start:end].tolist() for start, end in spans)]


def _letters_of(ink: Ink, word: Word, piece: Piece) -> _Letters | None:
    """None where the characters touch, unless the font gives each the same room."""
    depth, count = within(ink.depth, word.box), len(word.text)
    if count < 2 or not depth.size:
        return None
    columns = depth.max(axis=0)
    strongest = int(columns.max())
    strokes = depth > _STROKE_SHARES[0] * strongest
    for share in _STROKE_SHARES:
        if spans := _one_each(word.text, runs(columns > share * strongest)):
            return _Letters(depth, strokes, spans, word.box.top)
    cell = word.box.width / count
    if (
        not piece.is_monospace
        or not word.text.isalnum()
        or cell > word.box.height
        or cell < _NARROWEST_CELL_PX
    ):
        return None
    margin = _CELL_MARGIN_SHARE * cell
    spans = [(round(place * cell + margin), round((place + 1) * cell - margin)) for place in range(count)]
    return _Letters(depth, strokes, spans, word.box.top)


def _one_each(text: str, strokes: list[tuple[int, int]]) -> list[tuple[int, int]] | None:
    """Each character's span, if the upright strips of ink are just as many as its characters have."""
    ends = list(accumulate(1 + (char in '"“”') for char in text))
    if ends[-1] != len(strokes):
        return None
    return [(strokes[first][0], strokes[end - 1][1]) for first, end in pairwise([0, *ends])]


def _heights(words: list[tuple[Word, _Letters | None]]) -> tuple[float, float] | None:
    """Where the tops of tall letters and of short ones lie, if they can be told apart."""
    tops = [pair for word, letters in words if letters for pair in zip(word.text, letters.tops, strict=True)]
    tall, short = ([top for char, top in tops if char in kind] for kind in (_TALL, _SHORT))
    if not tall or not short or median(short) - median(tall) < _SHORTEST_STEP_PX:
        return None
    return median(tall), median(short)


def _by_size(word: Word, letters: _Letters | None, line: tuple[float, float] | None) -> str:
    """Code is often set smaller than its line, so a word's own letters are the better measure."""
    if letters is None or not (heights := _heights([(word, letters)]) or line):
        return word.text
    tall, short = heights
    near = _NEAR_SHARE * (short - tall)
    tops = list(zip(word.text, letters.tops, strict=True))
    # Where a letter of known height disagrees, the word was parted wrongly or stands in another font.
    if any(
        abs(top - (tall if char in _TALL else short)) > near for char, top in tops if char in _TALL | _SHORT
    ):
        return word.text
    # Some fonts draw digits as short as letters, so a zero among digits stays.
    may_be_o = sum(map(str.isdigit, word.text)) == 1 and sum(map(str.isalpha, word.text)) > 2
    chars = []
    for char, top in tops:
        if char in _BY_SIZE:
            char = (
                char.upper()
                if abs(top - tall) <= near
                else char.lower()
                if abs(top - short) <= near
                else char
            )
        chars.append("o" if char == "0" and may_be_o and abs(top - short) <= near else char)
    return "".join(chars)


class _Shapes:
    """A screen draws a character alike each time, so a doubtful one can be held against sure ones."""

    def __init__(self, words: list[Word], letters_of: Callable[[Word], _Letters | None], em: float) -> None:
        self._letters_of, self._side = letters_of, round(_STAMP_EMS * em)
        self._witnesses: dict[str, list[tuple[Word, int]]] = defaultdict(list)
        self._stamps: dict[str, list[Pixels]] = {}
        for word in words:
            for match in () if _MIXED.search(word.text) else _WITNESS.finditer(word.text):
                if word.confidences[match.start()] > _SURE_WITNESS:
                    self._witnesses[match[0]].append((word, match.start()))

    def settled(self, word: Word, text: str) -> str:
        """A digit changes only if the screen has sure examples of both it and its rival."""
        chars = list(text)
        for match in _SUSPECT.finditer(text):
            if self._stamps_of(match[0]) and (letters := self._letters_of(word)):
                stamp = self._stamp(letters, match.start())
                distance, rival = min((self._distance(stamp, rival), rival) for rival in _RIVALS[match[0]])
                own = self._distance(stamp, match[0])
                if distance < _SAME_SHAPE_DISTANCE and own > _CLOSER_TIMES * (distance + _NOISE_DISTANCE):
                    chars[match.start()] = rival
        # Many fonts draw l and I alike. Where the engine wavers, a run of capitals is the likelier.
        for match in _BEFORE_CAPITALS.finditer(text):
            if chars[match.start()] == "l" and word.confidences[match.start()] < SURE:
                chars[match.start()] = "I"
        return "".join(chars)

    def _distance(self, stamp: Pixels, char: str) -> float:
        return min((1 - float(np.vdot(stamp, other)) for other in self._stamps_of(char)), default=1.0)

    def _stamps_of(self, char: str) -> list[Pixels]:
        """From all over the screen, which may use several fonts."""
        if char not in self._stamps:
            spread = self._witnesses[char][:: len(self._witnesses[char]) // _MOST_WITNESSES + 1]
            parted = ((self._letters_of(word), place) for word, place in spread)
            self._stamps[char] = [self._stamp(letters, place) for letters, place in parted if letters]
        return self._stamps[char]

    def _stamp(self, letters: _Letters, place: int) -> Pixels:
        """One character, centred by its weight and scaled to unit length."""
        start, end = letters.spans[place]
        patch = letters.depth[:, max(start - 1, 0) : end + 1].astype(np.float32)
        moments = cv2.moments(patch)
        x, y = (moments[name] / max(moments["m00"], 1) for name in ("m10", "m01"))
        shift = np.array([[1, 0, self._side / 2 - x], [0, 1, self._side / 2 - y]])
        stamp = cv2.GaussianBlur(
            cv2.warpAffine(patch, shift, (self._side, self._side)), (0, 0), _STAMP_BLUR_PX
        )
        unit: Pixels = stamp / max(float(np.linalg.norm(stamp)), 1)
        return unit
