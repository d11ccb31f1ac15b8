"""Screenshots as words and symbols."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from forensics.compare.tokens.token import SPEECH, Glimpse, Side, Token, numbered, word_spans
from forensics.model.pixels import Inspector, Symbol
from forensics.model.screen import SURE, Line, Screen
from forensics.model.source import Box, Source
from forensics.normalise import CROSS, TICK, WARNING
from forensics.screens.stitching.overlap import Placed, scrolls_of
from forensics.screens.stitching.stitch import blocks_of

COVERED, CUT = "covered", "cut by an edge"
# The recogniser makes at most this many characters of a symbol.
_MISREAD_SYMBOL = 2
_SMALLEST_EMOJI_EM = 0.7


def pictured_side(screens: Sequence[Screen], inspector: Inspector) -> Side:
    symbols = {id(screen): _by_line(screen, inspector.symbols(screen)) for screen in screens}
    tokens: list[Token] = []
    message = turn = unit = 0
    for number, scroll in enumerate(scrolls_of(screens)):
        role = None
        for block in blocks_of(scroll):
            is_new = (block[0].line.role or "prose") != role
            role = block[0].line.role or "prose"
            message, turn = message + is_new, turn + (is_new and role == "prompt")
            for place, placed in enumerate(block):
                unit += not place or role not in SPEECH
                words = list(_line_tokens(placed, message, turn, unit))
                for token in _with_symbols(words, symbols[id(placed.screen)].get(placed.line.box, [])):
                    token.scroll = number
                    token.opens = "block" if token.opens and not place else token.opens
                    tokens.append(token)
        turn += 1
    answers = {token.turn: token.message for token in tokens if token.kind == "prose"}
    for token in tokens:
        token.is_final = answers.get(token.turn) == token.message
    return Side("screen", numbered(tokens))


def words_in(line: Line, start: int, end: int) -> range:
    """The indices of the words that `line.text[start:end]` touches."""
    ends = list(accumulate(len(word.text) + 1 for word in line.words))
    return range(sum(stop <= start for stop in ends), min(sum(stop <= end for stop in ends) + 1, len(ends)))


def _line_tokens(placed: Placed, message: int, turn: int, unit: int) -> Iterator[Token]:
    line = placed.line
    for place, (start, end, is_numbering) in enumerate(word_spans(line.text, has_markers=True)):
        indices = words_in(line, start, end)
        boxes = [line.words[index].box for index in indices]
        token = Token(
            line.text[start:end],
            Source(placed.screen.path, box=boxes[0].union(*boxes), time=placed.screen.time),
            line.role or "prose",
            message,
            turn,
            unit,
            opens="" if place else "line",
            is_numbering=is_numbering,
            hidden=next((_why_hidden(line, index) for index in indices if line.hides(index)), None),
            glimpse=Glimpse(placed.screen, line, start, end),
        )
        if token.key:
            yield token


def _why_hidden(line: Line, index: int) -> str:
    if "streaming" in line.flaws:
        return "still streaming"
    return COVERED if line.words[index].covered and "sliced" not in line.flaws else CUT


def _by_line(screen: Screen, symbols: Sequence[Symbol]) -> dict[Box, list[Symbol]]:
    """A symbol belongs to the nearest line level with it. One alone in a cell goes with the cell before."""
    found = defaultdict(list)
    for symbol in symbols:
        box = symbol.box
        level = [
            line.box for line in screen.conversation_lines if line.box.shared_height(box) > box.height / 3
        ]
        near = [line for line in level if line.shared_width(box) > -box.width]
        earlier = [line for line in level if line.left < box.left]
        if level:
            found[max(near or earlier or level, key=lambda line: line.shared_width(box))].append(symbol)
    return found


def _with_symbols(words: list[Token], symbols: Sequence[Symbol]) -> list[Token]:
    if not words or not symbols or words[0].kind == "timer":
        return words
    like, tokens = words[0], words
    for text, box in symbols:
        under = [token for token in tokens if box_of(token).shared_width(box) > box.width / 2]
        if any(_is_spelt_by(token, box) for token in under):
            continue
        misread = [t for t in under if len(t.text) <= _MISREAD_SYMBOL and box_of(t).width < 1.4 * box.width]
        tokens = [token for token in tokens if token not in misread]
        at = max((seen(token).end for token in tokens if box_of(token).middle_x < box.middle_x), default=0)
        glimpse, source = seen(like)._replace(start=at, end=at), replace(like.source, box=box)
        hidden = _why_symbol_hidden(glimpse, box, under)
        tokens.append(
            replace(like, text=text, source=source, glimpse=glimpse, is_numbering=False, hidden=hidden)
        )
    tokens.sort(key=lambda token: box_of(token).middle_x)
    for place, token in enumerate(tokens):
        token.opens = "" if place else "line"
    return tokens


def _why_symbol_hidden(glimpse: Glimpse, box: Box, under: list[Token]) -> str | None:
    """Only what hides its own place hides a symbol: the line's other words may be cut or covered."""
    if {"sliced", "streaming"}.intersection(glimpse.line.flaws):
        return _why_hidden(glimpse.line, 0)
    if any(map(box.overlaps, glimpse.screen.covers)):
        return COVERED
    return next((token.hidden for token in under if token.hidden), None)


def _is_spelt_by(token: Token, box: Box) -> bool:
    """Whether what looks like a symbol is coloured characters of this word, as in a link."""
    em, word = seen(token).em, box_of(token)
    is_small = min(box.width, box.height) < _SMALLEST_EMOJI_EM * em
    is_inner = word.left + em < box.left and box.right < word.right - em
    is_number = any(map(str.isdigit, token.text)) and is_sure(token)
    return is_number or is_inner or (is_small and len(token.text) > _MISREAD_SYMBOL)


def seen(token: Token) -> Glimpse:
    assert token.glimpse, "only tokens of a screenshot have pixels"
    return token.glimpse


def box_of(token: Token) -> Box:
    assert token.source.box, "only tokens of a screenshot have pixels"
    return token.source.box


def is_sure(token: Token) -> bool:
    _, line, start, end = seen(token)
    return all(line.words[index].confidence >= SURE for index in words_in(line, start, end))


def is_symbol(token: Token) -> bool:
    return token.key in (TICK, CROSS, WARNING)
