"""Read: both readers rule out the other wording. They were made apart, so they seldom slip alike."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from forensics.compare.proof import ctc
from forensics.compare.proof.place import Assessment, Place
from forensics.compare.tokens.screenshots import is_sure, is_symbol, shown
from forensics.compare.tokens.token import key_of, text_of
from forensics.model.pixels import Inspector, ReaderName, Track
from forensics.model.screen import Screen
from forensics.normalise import marks

MARGINS = ("first_reader_nats", "second_reader_nats")
_UNSETTLED = "The pixels do not rule out either wording."
# Thresholds on how much a reader prefers the screen's wording. Within LIKELY for one reader and SLIP
# for both together, OCR may have slipped. An edit needs EACH from each reader and BOTH from the two.
_LIKELY_NATS = 2.5
_SLIP_NATS = 6.5
_EACH_NATS = 4.0
_BOTH_NATS = 13.0
_NATS_A_LETTER = 2.5
# Edits change words and damage changes letters, so a mere misspelling needs more.
_MISSPELLING_NATS = 12.0
_MOST_NATS = 99.0
# How unlikely the screen's wording may be to a reader, for each word, and still be quoted.
_DOUBT_NATS, _DOUBT_NATS_A_WORD = 2.5, 0.5
_DOUBT_SHARE = 1 / 12
_CJK = re.compile("[\u2e80-\ud7af]")
_CONTEXT_WORDS = 2
_FEW_WORDS = 3
_MOST_WORDS = 12
# Beside a line's first or last word, what was taken for an icon or a speck may be a letter.
_MARGIN_EM, _END_MARGIN_EM = 0.15, 0.7


class _Question(NamedTuple):
    tracks: list[tuple[Screen, Track]]
    # The tracks' text as it was read, and with the other wording put in.
    as_read: str
    as_recorded: str
    # The signs that only one of the two has.
    disputed: str


def check(place: Place, inspector: Inspector) -> Assessment:
    question = _question(place)
    # Our reader cannot spell the CJK around a Latin word, so it is not asked to.
    is_latin = not _CJK.search(text_of([*place.own, *place.rival]))
    latin = question._replace(
        as_read=_CJK.sub(" ", question.as_read), as_recorded=_CJK.sub(" ", question.as_recorded)
    )
    first, first_doubt = _margin(latin if is_latin else question, "first", inspector)
    most_doubt = _DOUBT_NATS + _DOUBT_NATS_A_WORD * len(question.as_read.split())
    if first <= 0 and first + first_doubt < most_doubt:
        return Assessment("read", "same", "", dict.fromkeys(MARGINS, 0.0))
    # PP-OCR knows few ticks and crosses, so there our own reader must do for both.
    is_symbols = all(map(is_symbol, (*place.own, *place.rival)))
    second, second_doubt = (first, first_doubt) if is_symbols else _margin(question, "second", inspector)
    values = {name: round(max(nats, 0.0), 1) for name, nats in zip(MARGINS, (first, second), strict=True)}
    # PP-OCR drops signs and miscounts digits, just as an edit may. It does not invent the archive's spelling.
    is_spelling = not question.disputed and not any(map(str.isdigit, text_of([*place.own, *place.rival])))
    is_slip = (is_spelling and second <= 0) or (
        min(first, second) <= _LIKELY_NATS and first + second <= _SLIP_NATS
    )
    if is_slip and min(first + first_doubt, second + second_doubt) < most_doubt + _LIKELY_NATS:
        return Assessment("read", "same", "", values)
    is_smudged = (
        len(place.own) <= _FEW_WORDS and not all(map(is_sure, place.own)) and second_doubt > _DOUBT_NATS
    )
    # A slip in a word beside it matters little where the other wording is far out of the question.
    is_read_well = (
        min(first_doubt, second_doubt) < most_doubt + min(first, second) * _DOUBT_SHARE and not is_smudged
    )
    letters = Levenshtein.distance(key_of(place.own), key_of(place.rival))
    least = min(max(_EACH_NATS, _NATS_A_LETTER * letters), _MISSPELLING_NATS)
    least = _MISSPELLING_NATS if is_spelling and place.is_respelling else least
    if min(first, second) < least or first + second < _BOTH_NATS or not is_read_well:
        return Assessment("read", "unclear", _UNSETTLED, values)
    others = "" if is_symbols else f", and PP-OCR by {second:.0f}"
    return Assessment(
        "read", "met", f"Our reader prefers the screen's wording by {first:.0f} nats{others}.", values
    )


def _margin(question: _Question, reader: ReaderName, inspector: Inspector) -> tuple[float, float]:
    """By how many nats the reader prefers the screen's wording, and how unlikely it finds that."""
    lattices = (inspector.lattice(screen, track, reader) for screen, track in question.tracks)
    steps = [step for lattice in lattices for step in (*lattice, {"": 1.0, " ": 0.0})]
    own, rival = (
        ctc.cost(steps, text, question.disputed) for text in (question.as_read, question.as_recorded)
    )
    return min(rival - own, _MOST_NATS), own


def _question(place: Place) -> _Question:
    own, rival = place.own, place.rival
    if len(own) > _MOST_WORDS:
        own, rival = own[:_MOST_WORDS], rival[: len(rival) * _MOST_WORDS // len(own)]
    recorded = text_of(rival[: 2 * _MOST_WORDS])
    tracks, as_read = [], []
    as_recorded: list[str] = []
    for screen, track, left, middle, right in _lines(place, len(own)):
        tracks.append((screen, track))
        as_read.append(f"{left} {middle} {right}")
        as_recorded.append(f"{left} {'' if as_recorded else recorded} {right}")
    counts = Counter(marks(text_of(own))), Counter(marks(recorded))
    is_close = place.hunk.size <= _FEW_WORDS or Levenshtein.distance(key_of(own), key_of(rival)) <= 1
    disputed = "".join((counts[0] - counts[1]) + (counts[1] - counts[0])) if is_close else ""
    return _Question(tracks, " ".join(as_read), " ".join(as_recorded), disputed)


def _lines(place: Place, count: int) -> Iterator[tuple[Screen, Track, str, str, str]]:
    """Each line of the first `count` words that differ, with the text before, of and after them."""
    for _, members in groupby(place.own[:count] or place.stretch, key=lambda token: id(shown(token).line)):
        tokens = list(members)
        screen, line = shown(tokens[0])[:2]
        beside = [token for token in place.shown.tokens if shown(token).line is line and not token.hidden]
        # Missing words would stand after the word above, or before the word below.
        start = tokens[0].index + (not count and tokens[0] is place.anchor(-1))
        end = tokens[-1].index + 1 if count else start
        left = [token for token in beside if start - _CONTEXT_WORDS - (not count) <= token.index < start]
        right = [token for token in beside if end <= token.index < end + _CONTEXT_WORDS + (not count)]
        middle = tokens if count else []
        span = [*left, *middle, *right] or tokens
        # Words of CJK are parted inside what the reader gave as one, so whole words are read.
        first, last = shown(span[0]).words.start, shown(span[-1]).words.stop
        whole = [token for token in beside if first <= shown(token).words.start < last]
        left, right = [t for t in whole if t.index < start], [t for t in whole if t.index >= end]
        size = line.style.size
        margins = (size * (_END_MARGIN_EM if is_end else _MARGIN_EM) for is_end in (not left, not right))
        track = Track(
            round(line.words[first].box.left - next(margins)),
            round(line.words[last - 1].box.right + next(margins)),
            line.baseline,
            size,
        )
        yield screen, track, text_of(left), text_of(middle), text_of(right)
