"""Asks the pixels about a disagreement: did OCR slip, or does the screenshot really say something else?"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from rapidfuzz import fuzz

from forensics.compare import ctc
from forensics.compare.align.hunks import Hunk
from forensics.compare.tokens.screenshots import seen, words_in
from forensics.compare.tokens.token import Token, text_of
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.normalise import loose
from forensics.recognition.options import ReadOptions
from forensics.recognition.second_reading import Lattice, read_again

# In nats: by how much the pixels may prefer another wording before the rival is no longer a likely reading,
# and by how much they must before it is ruled out.
MISREAD_BELOW = 5.0
EDIT_ABOVE = 7.0
# A sign is a few pixels, which compression can make or unmake.
_SIGN_MARGIN = 2.0
# One zero more or fewer in a run of them is never a very unlikely reading, so less must count against it.
_RECOUNT_BELOW = 2.0
_REPEATED_DIGIT = re.compile(r"(\d)\1{2,}")
# How unlikely the screenshot's own wording may be at the second look, and still be quoted.
_MOST_DOUBT = 2.0
_DOUBT_A_WORD = 0.4
_CONTEXT_WORDS = 2
_LONG = 5
_MOST_WORDS = 12
_MOST_EVIDENCE = 99.0


@dataclass(frozen=True, slots=True)
class Ruling:
    outcome: Literal["misread", "differs", "unclear"]
    evidence: float


@dataclass(frozen=True, slots=True)
class _Question:
    crops: tuple[tuple[Screen, Box], ...]
    # The crops' text as it was read, and with the other record's words put in.
    own: str
    rival: str
    words: int


def rule_on(hunks: Sequence[Hunk], options: ReadOptions) -> list[Ruling | None]:
    """None for a hunk with no pixels on either side. Of two screenshots, each must rule the other out."""
    questions = [
        [_question(view) for view in (hunk, hunk.mirrored()) if _is_pictured(view)] for hunk in hunks
    ]
    lattices = read_again([crop for asked in questions for one in asked for crop in one.crops], options)
    order = ("misread", "unclear", "differs")
    return [
        min(
            (_answer(question, lattices) for question in asked),
            key=lambda ruling: (order.index(ruling.outcome), ruling.evidence),
            default=None,
        )
        for asked in questions
    ]


def _is_pictured(hunk: Hunk) -> bool:
    return hunk.around(0)[0].glimpse is not None


def _question(hunk: Hunk) -> _Question:
    own = [token for token in hunk.before if not token.hidden] or list(hunk.before)
    rival = hunk.after
    if len(own) > _MOST_WORDS:
        own, rival = own[:_MOST_WORDS], rival[: len(rival) * _MOST_WORDS // len(own)]
    rival = rival[: 2 * _MOST_WORDS]
    # Missing words would stand after the word above, or before the word below.
    shown = own or hunk.around(0)
    crops: list[tuple[Screen, Box]] = []
    parts: list[tuple[str, str, str]] = []
    for _, members in groupby(shown, key=lambda token: id(seen(token).line)):
        tokens = list(members)
        screen, line, start, _ = seen(tokens[0])
        end = seen(tokens[-1]).end
        boxes, low, high = _surroundings(tokens[0], start, end)
        if not own:
            start = end = seen(tokens[0]).end if hunk.above and tokens[0] is hunk.above[0] else start
        crops += [(screen, box) for box in boxes]
        parts.append((line.text[low:start], line.text[start:end], line.text[end:high]))
    rival_parts = [
        f"{left} {text_of(rival) if not at else ''} {right}" for at, (left, _, right) in enumerate(parts)
    ]
    return _Question(
        tuple(crops), " ".join(map("".join, parts)), " ".join(rival_parts), max(len(own), len(rival))
    )


def _surroundings(token: Token, start: int, end: int) -> tuple[list[Box], int, int]:
    """The boxes of `start:end` in the token's line with some words around, and the offsets of all that."""
    line = seen(token).line
    inner = words_in(line, start, end)
    first, last = max(inner.start - _CONTEXT_WORDS, 0), min(inner.stop + _CONTEXT_WORDS, len(line.words))
    while first < inner.start and line.hides(first):
        first += 1
    while last > inner.stop and line.hides(last - 1):
        last -= 1
    low = sum(len(word.text) + 1 for word in line.words[:first])
    high = sum(len(word.text) + 1 for word in line.words[:last]) - 1
    return list(_boxes(token, first, last, inner)), low, high


def _boxes(token: Token, first: int, last: int, inner: range) -> Iterator[Box]:
    words, reach = seen(token).line.words, round(0.6 * (seen(token).screen.text_size or 0))
    for piece, members in groupby(range(first, last), key=lambda index: words[index].piece):
        indices = list(members)
        # Beside the disputed words, what was taken for an icon or a speck may be a letter.
        left = piece.left - reach if indices[0] == inner.start == 0 else words[indices[0]].box.left
        is_last = indices[-1] + 1 == inner.stop == len(words)
        right = piece.right + reach if is_last else words[indices[-1]].box.right
        yield Box(left, piece.top, right, piece.bottom)


def _is_recount(question: _Question) -> bool:
    own, rival = loose(question.own), loose(question.rival)
    return own != rival and _REPEATED_DIGIT.sub(r"\1\1", own) == _REPEATED_DIGIT.sub(r"\1\1", rival)


def _answer(question: _Question, lattices: Mapping[tuple[str, Box], list[Lattice]]) -> Ruling:
    margins, objections, doubts = [], [], []
    for views in zip(*(lattices[screen.sha256, box] for screen, box in question.crops), strict=True):
        frames = [frame for lattice in views for frame in (*lattice, {"": 1.0, " ": 0.0})]
        own, rival = ctc.cost(frames, question.own), ctc.cost(frames, question.rival)
        reading = ctc.best_reading(frames)
        best = own if own < _MOST_DOUBT else ctc.cost(frames, reading)
        margins.append(rival - own)
        # The first reading may be wrong as well, so the rival has to stand up to the best one too.
        objections.append(rival - min(own, best + _MOST_DOUBT))
        # In a long stretch, one slip of the first reading does not make the rest less certain.
        is_near = question.words >= _LONG and fuzz.ratio(loose(question.own), loose(reading)) >= 92
        doubts.append(min(own, best) if is_near else own)
    extra = _SIGN_MARGIN * (loose(question.own) == loose(question.rival))
    evidence = round(max(min(*margins, _MOST_EVIDENCE), 0.0), 1)
    if min(objections) < (_RECOUNT_BELOW if _is_recount(question) else MISREAD_BELOW + extra):
        return Ruling("misread", evidence)
    is_read_well = min(doubts) < _MOST_DOUBT + _DOUBT_A_WORD * len(question.own.split())
    return Ruling("differs" if evidence > EDIT_ABOVE + extra and is_read_well else "unclear", evidence)
