"""Tells monospace from proportional type by where the characters of each word stand."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from forensics.screens.lines.engine import Glyph

# About the advances of a proportional sans-serif. Digits and the other small letters have the usual one.
_USUAL_ADVANCE_EMS = 0.56
_ADVANCES_EMS = {
    char: advance
    for chars, advance in (
        ("iljI.,:;'’‘!|", 0.26),
        ('tfr/\\()[]{}"“”-*', 0.36),
        ("ABCDGHNOQUVXKR&", 0.68),
        ("mwMW%@—…", 0.85),
    )
    for char in chars
}
# A recogniser places a glyph about this well.
_PLACE_ERROR_EMS = 0.1
# A word's vote is how much better one font fits it, in squared errors of that size.
_LARGEST_VOTE = 4
_CONVINCING_VOTES = 4
# Prose with code in it is proportional. So a few votes for that outweigh many for monospace.
_MONOSPACE_LEAD_TIMES = 2.5
# Long words vote in parts, so that a missed space spoils only one.
_MOST_GLYPHS = 8
_NARROWEST_MONOSPACE_EMS = 0.37


def is_monospace(words: Iterable[Sequence[Glyph]], em: float) -> bool | None:
    """None where both fit about as well, as for a short line."""
    parts = [word[at : at + _MOST_GLYPHS] for word in words for at in range(0, len(word) - 2, _MOST_GLYPHS)]
    if not parts:
        return None
    seen = [_centred([glyph.x / em for glyph in part]) for part in parts]
    pitch, even = _misfits([_centred(range(len(part))) for part in parts], seen)
    _, proportional = _misfits([_centred(_proportional_places(part)) for part in parts], seen)
    votes = [(one - other) / _PLACE_ERROR_EMS**2 for one, other in zip(proportional, even, strict=True)]
    ayes, noes = (sum(min(max(sign * vote, 0), _LARGEST_VOTE) for vote in votes) for sign in (1, -1))
    if ayes >= max(_MONOSPACE_LEAD_TIMES * noes, noes + _CONVINCING_VOTES):
        return pitch > _NARROWEST_MONOSPACE_EMS
    return False if noes >= _CONVINCING_VOTES and 2 * noes > ayes else None


def _proportional_places(glyphs: Sequence[Glyph]) -> list[float]:
    advances = [_ADVANCES_EMS.get(glyph.text, _USUAL_ADVANCE_EMS) for glyph in glyphs]
    return [end - advance / 2 for end, advance in zip(accumulate(advances), advances, strict=True)]


def _centred(places: Sequence[float]) -> list[float]:
    middle = sum(places) / len(places)
    return [place - middle for place in places]


def _misfits(expected: list[list[float]], seen: list[list[float]]) -> tuple[float, list[float]]:
    """The best scale from one to the other, and the squared error that it leaves in each part."""
    parts = [list(zip(*pair, strict=True)) for pair in zip(expected, seen, strict=True)]
    pairs = [pair for part in parts for pair in part]
    scale = sum(model * place for model, place in pairs) / sum(model**2 for model, _ in pairs)
    return scale, [sum((place - scale * model) ** 2 for model, place in part) for part in parts]
