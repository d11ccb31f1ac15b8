"""Hands doubtful words and other scripts to the second reader, and weighs its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from forensics.model.screen import UNREADABLE
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.crops import cut_crop
from forensics.screens.lines.engine import Engine, Glyph
from forensics.screens.lines.outputs import ICON, OTHER_SCRIPT
from forensics.screens.lines.reading import Reading
from forensics.screens.lines.words import NOT_TEXT, half_width

# Ours is right more often than PP-OCR, unless it is less sure than this.
_DOUBTFUL = 0.6
_SURE_SECOND = 0.95
_SHORTEST_DOUBTED = 3
# In a blurred line most words are doubtful, and PP-OCR does no better.
_MOST_DOUBTS = 3
_SIDE_EMS = 0.15
# So few letters of another script in a line may be misread Latin ones.
_MOST_STRAY_FOREIGN = 2
# PP-OCR has no letters for the scripts between Latin and CJK, and takes them for Latin ones.
_FIRST_CJK = "\u2e80"


class _Span(NamedTuple):
    reading: int
    start: int
    end: int


def with_second_reading(colours: Pixels, readings: Sequence[Reading], engine: Engine) -> list[Reading]:
    spans = [
        _Span(at, start, end)
        for at, reading in enumerate(readings)
        for start, end in _spans(reading, engine.prefers_second)
    ]
    crops = []
    for at, start, end in spans:
        glyphs, track = readings[at].glyphs, readings[at].measured
        left = glyphs[start].x - (half_width(glyphs[start].text) + _SIDE_EMS) * track.size
        right = glyphs[end - 1].x + (half_width(glyphs[end - 1].text) + _SIDE_EMS) * track.size
        crops.append(cut_crop(colours, track._replace(left=round(left), right=round(right))))
    answers = engine.second.read([crop.pixels for crop in crops]) if crops else []
    wording = [list(reading.glyphs) for reading in readings]
    for (at, start, end), crop, answer in reversed(list(zip(spans, crops, answers, strict=True))):
        inked = [place for place, glyph in enumerate(answer) if glyph.text != " "] or [len(answer)]
        second = [glyph._replace(x=crop.picture_x(glyph.x)) for glyph in answer[inked[0] : inked[-1] + 1]]
        wording[at][start:end] = _chosen(wording[at][start:end], second, engine.prefers_second)
    return [
        replace(
            reading, glyphs=[Glyph(UNREADABLE, g.x, 0.0) if g.text == OTHER_SCRIPT else g for g in glyphs]
        )
        for reading, glyphs in zip(readings, wording, strict=True)
    ]


def _spans(reading: Reading, takes_all: bool) -> Iterator[tuple[int, int]]:
    """Runs of whole words. Icons and hidden stretches part them, since only our reader knows those."""
    glyphs = reading.glyphs

    is_foreign = _foreign_count(glyphs) > _MOST_STRAY_FOREIGN

    def is_text(at: int) -> bool:
        # A CJK character that stands between spaces looks much like an icon.
        is_character = is_foreign and glyphs[at].text == ICON and 0 < at < len(glyphs) - 1
        return (is_character or glyphs[at].text not in NOT_TEXT) and not reading.hides(glyphs[at].x)

    for run in (list(run) for is_kept, run in groupby(range(len(glyphs)), is_text) if is_kept):
        words = [
            list(word) for is_space, word in groupby(run, lambda at: glyphs[at].text == " ") if not is_space
        ]
        doubtful = [word for word in words if _is_doubtful(glyphs[word[0] : word[-1] + 1])]
        # CJK has no wide spaces to cut at, and a crop through a character gives a false mark.
        if words and (takes_all or is_foreign):
            yield words[0][0], words[-1][-1] + 1
        elif len(doubtful) <= _MOST_DOUBTS:
            yield from ((word[0], word[-1] + 1) for word in doubtful)


def _foreign_count(glyphs: Sequence[Glyph]) -> int:
    return sum(glyph.text == OTHER_SCRIPT for glyph in glyphs)


def _is_doubtful(word: Sequence[Glyph]) -> bool:
    letters = [glyph.confidence for glyph in word if glyph.text.isalnum()]
    return _foreign_count(word) > 0 or (len(letters) >= _SHORTEST_DOUBTED and min(letters) < _DOUBTFUL)


def _chosen(first: list[Glyph], second: list[Glyph], prefers_second: bool) -> list[Glyph]:
    foreign = _foreign_count(first)
    if prefers_second or (foreign and any(glyph.text >= _FIRST_CJK for glyph in second)):
        return second
    if [glyph.text for glyph in first] == [glyph.text for glyph in second]:
        return [max(pair, key=lambda glyph: glyph.confidence) for pair in zip(first, second, strict=True)]
    is_word = bool(second) and all(each.confidence > _SURE_SECOND and each.text != " " for each in second)
    if is_word and 3 * foreign <= len(first):
        # Where the two disagree, neither is sure.
        return [glyph._replace(confidence=_DOUBTFUL) for glyph in second]
    return first
