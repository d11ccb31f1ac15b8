"""Read: the recogniser, at a second and slower look, rules out the other wording."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from forensics.compare.proof import ctc
from forensics.compare.proof.ink import wording_by_ink
from forensics.compare.proof.place import Place
from forensics.compare.tokens.screenshots import is_sure, is_symbol, seen, words_in
from forensics.compare.tokens.token import Token, key_of, text_of
from forensics.model.pixels import Lattice
from forensics.model.source import Box
from forensics.normalise import CROSS, TICK, loose, marks

# In nats: by how much the pixels may prefer their own wording while the other is still a likely reading,
# and by how much they must before it is ruled out.
_MISREAD_NATS = 5.0
_EDIT_NATS = 9.5
# The recogniser's odds say little about a sign or one zero more, so there less of them counts.
_MARK_NATS = 2.5
# How unlikely the screenshot's own wording may be at the second look, and still be quoted.
_DOUBT_NATS = 2.0
_DOUBT_NATS_A_WORD = 0.4
_MOST_NATS = 99.0
# Slips add up, so a wording must win by more than a slip for each character that differs, up to so many.
_MOST_SLIPS = 5
_CONTEXT_WORDS = 2
_FEW_WORDS = 3
_LONG_WORDS = 5
_MOST_WORDS = 12
_SHORTEST_MISSPELT_LETTERS = 4
_REPEATED_DIGIT = re.compile(r"(\d)\1+")
_SYMBOL_LOOK_ALIKES = {(TICK, "v"), (CROSS, "x")}


class Reading(NamedTuple):
    outcome: Literal["misread", "unclear", "differs"]
    # By how many nats the pixels prefer their own wording.
    evidence: float | None = None


def reading_of(place: Place) -> Reading:
    own, rival = (text_of([t for t in each if not is_symbol(t)]) for each in (place.own, place.rival))
    keys = key_of(place.own), key_of(place.rival)
    if {keys, keys[::-1]} & _SYMBOL_LOOK_ALIKES:
        return Reading("misread")
    by_odds = _by_odds(place, own, rival) if own or rival else Reading("misread")
    shown, recorded = ([t.key for t in each if is_symbol(t)] for each in (place.own, place.rival))
    if by_odds.outcome == "misread":
        # The recogniser passes over a cross as readily as it reads an x, so its odds cannot dismiss one.
        if keys == ("x", ""):
            return by_odds._replace(outcome="unclear")
        # A symbol that only the screenshot has may be an icon, or coloured letters.
        return by_odds if shown == recorded else Reading("differs" if recorded else "unclear")
    return by_odds._replace(outcome="unclear") if _is_misspelt(place) or _is_smudged(place) else by_odds


def _by_odds(place: Place, own: str, rival: str) -> Reading:
    counts = Counter(marks(own)), Counter(marks(rival))
    letters = (_REPEATED_DIGIT.sub(r"\1", "".join(filter(str.isalnum, loose(each)))) for each in (own, rival))
    is_mark = len(set(letters)) == 1
    disputed = (
        "".join((counts[0] - counts[1]) + (counts[1] - counts[0]))
        if place.hunk.size <= _FEW_WORDS or is_mark
        else ""
    )
    crops, as_read, as_recorded = _question(place, disputed)
    margins, objections, doubts = [], [], []
    for lattices in zip(*crops, strict=True):
        frames = [frame for lattice in lattices for frame in (*lattice, {"": 1.0, " ": 0.0})]
        own_cost, rival_cost = ctc.cost(frames, as_read, disputed), ctc.cost(frames, as_recorded, disputed)
        best = ctc.best_reading(frames)
        best_cost = own_cost if own_cost < _DOUBT_NATS else ctc.cost(frames, best, disputed)
        margins.append(rival_cost - own_cost)
        # The first reading may be wrong as well, so the rival has to stand up to the best one too.
        objections.append(rival_cost - min(own_cost, best_cost + _DOUBT_NATS))
        # In a long stretch, one slip of the first reading does not make the rest less certain.
        is_near = place.hunk.size >= _LONG_WORDS and fuzz.ratio(loose(as_read), loose(best)) >= 92
        doubts.append(min(own_cost, best_cost) if is_near else own_cost)
    evidence = round(max(min(*margins, _MOST_NATS), 0.0), 1)
    by_ink = wording_by_ink(place) if is_mark else None
    if by_ink == "rival" or (by_ink is None and min(objections) < _MISREAD_NATS - _MARK_NATS * is_mark):
        return Reading("misread" if by_ink is None or evidence < _EDIT_NATS else "unclear", evidence)
    slips = min(Levenshtein.distance(key_of(place.own), key_of(place.rival)), _MOST_SLIPS)
    needed = _MARK_NATS if by_ink == "own" else max(_EDIT_NATS, slips * _MISREAD_NATS)
    is_read_well = min(doubts) < _DOUBT_NATS + _DOUBT_NATS_A_WORD * len(as_read.split())
    is_firm = (max(margins) if by_ink else evidence) > needed and is_read_well
    return Reading("differs" if is_firm else "unclear", evidence)


def _is_smudged(place: Place) -> bool:
    """Where a few words decide, the first reading must have been sure of them too."""
    words = [token for token in place.own if not is_symbol(token)]
    return len(words) <= _FEW_WORDS and not all(map(is_sure, words))


def _is_misspelt(place: Place) -> bool:
    """Edits change words, and damage changes letters."""
    others = {token.key for token in place.rival}
    near_misses = sum(
        any(Levenshtein.distance(word, other) <= _slips_in(word) and other not in word for other in others)
        for word in (
            token.key for token in place.own[: 3 * _MOST_WORDS] if token.text.strip(".,:;").isalpha()
        )
        if not any(word in other for other in others)
    )
    return near_misses >= max(len(place.own) / 3, 1)


def _slips_in(word: str) -> int:
    """How many letters damage may change. In a very short word, one letter makes another word."""
    return (len(word) + 1) // 3 if len(word) >= _SHORTEST_MISSPELT_LETTERS else 0


def _question(place: Place, disputed: str) -> tuple[list[list[Lattice]], str, str]:
    """Each crop's lattices, the crops' text as it was read, and that text with the other wording put in."""
    own, rival = ([token for token in each if not is_symbol(token)] for each in (place.own, place.rival))
    if len(own) > _MOST_WORDS:
        own, rival = own[:_MOST_WORDS], rival[: len(rival) * _MOST_WORDS // len(own)]
    recorded = text_of(rival[: 2 * _MOST_WORDS])
    crops: list[list[Lattice]] = []
    as_read: list[str] = []
    as_recorded: list[str] = []
    for _, members in groupby(own or place.stretch, key=lambda token: id(seen(token).line)):
        tokens = list(members)
        screen, line, start, _ = seen(tokens[0])
        end = seen(tokens[-1]).end
        inner = words_in(line, start, end)
        first, last = max(inner.start - _CONTEXT_WORDS, 0), min(inner.stop + _CONTEXT_WORDS, len(line.words))
        first = max((at + 1 for at in range(first, inner.start) if line.hides(at)), default=first)
        last = min((at for at in range(inner.stop, last) if line.hides(at)), default=last)
        crops += [place.inspector.read_again(screen, box) for box in _boxes(tokens[0], first, last, inner)]
        low, high = (sum(len(word.text) + 1 for word in line.words[:at]) for at in (first, last))
        if not own:
            # Missing words would stand after the word above, or before the word below.
            start = end = seen(tokens[0]).end if tokens[0] is place.anchor(-1) else start
        left, right = line.text[low:start], line.text[end : high - 1]
        as_read.append(line.text[low : high - 1])
        # The reading may have given a number's sign to the word before.
        left = left.rstrip(disputed + " ") if recorded.startswith(tuple(disputed)) else left
        as_recorded.append(f"{left} {'' if as_recorded else recorded} {right}")
    return crops, " ".join(as_read), " ".join(as_recorded)


def _boxes(token: Token, first: int, last: int, inner: range) -> Iterator[Box]:
    words, reach = seen(token).line.words, round(0.6 * seen(token).em)
    for piece, members in groupby(range(first, last), key=lambda index: words[index].piece):
        indices = list(members)
        # Beside the disputed words, what was taken for an icon or a speck may be a letter.
        left = piece.left - reach if indices[0] == inner.start == 0 else words[indices[0]].box.left
        is_last = indices[-1] + 1 == inner.stop == len(words)
        right = piece.right + reach if is_last else words[indices[-1]].box.right
        yield Box(left, piece.top, right, piece.bottom)
