"""Screenshots as words, and what their pixels say about each."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from forensics.compare.tokens.token import SPEECH, Shown, Side, Token, numbered, word_spans
from forensics.labels import Labels
from forensics.model.screen import SURE, UNREADABLE, Line, Screen, Style, Word
from forensics.model.source import Box, Source
from forensics.normalise import CROSS, TICK, WARNING
from forensics.screens.meaning.ending import icons_under
from forensics.screens.stitching.overlap import Placed, scrolls_of
from forensics.screens.stitching.stitch import blocks_of

HIDDEN = {"covered": "covered", "sliced": "cut by an edge", "faded": "faded", "streaming": "still streaming"}
COVERED, CUT = HIDDEN["covered"], HIDDEN["sliced"]
OTHER_SCRIPT = "a script that OCR cannot read"
_LINE_OF_LINK = re.compile(r"\(lines?|[\d-]+\)\W*")
# A gap this wide parts a line's text from a button or a tooltip beside it.
_SEGMENT_GAP_EMS = 1.5


def pictured_side(screens: Sequence[Screen], labels: Labels) -> Side:
    tokens: list[Token] = []
    message = turn = unit = segment = 0
    for number, scroll in enumerate(scrolls_of(screens)):
        role = None
        for block in blocks_of(scroll):
            is_new = (block[0].line.role or "prose") != role
            role = block[0].line.role or "prose"
            message, turn = message + is_new, turn + (is_new and role == "prompt")
            for place, placed in enumerate(block):
                unit += not place or role not in SPEECH
                for token in _line_tokens(placed, message, turn, unit):
                    segment += bool(token.opens) or _stands_apart(tokens[-1], token)
                    token.scroll, token.segment = number, segment
                    token.opens = "block" if token.opens and not place else token.opens
                    tokens.append(token)
        turn += 1
    answers = {token.turn: token.message for token in tokens if token.kind == "prose"}
    for token in tokens:
        token.is_final = answers.get(token.turn) == token.message
    return Side("screen", numbered(tokens), labels)


def _stands_apart(previous: Token, token: Token) -> bool:
    is_spaced = box_of(token).left - box_of(previous).right > _SEGMENT_GAP_EMS * shown(token).em
    return (
        is_spaced
        and token.kind in SPEECH
        and not (shown(token).line.style.is_monospace and style_of(token).is_monospace)
    )


def _line_tokens(placed: Placed, message: int, turn: int, unit: int) -> Iterator[Token]:
    line = placed.line
    clear_text = " ".join(_clear_text(word, "streaming" in line.flaws) for word in line.words)
    ends = list(accumulate(len(word.text) + 1 for word in line.words))
    for place, (start, end, is_numbering) in enumerate(word_spans(line.text, has_markers=True)):
        indices = range(sum(stop <= start for stop in ends), sum(stop < end for stop in ends) + 1)
        words = line.words[indices.start : indices.stop]
        causes = (
            ["streaming"] if "streaming" in line.flaws else [word.hidden for word in words if word.hidden]
        )
        clear = clear_text[start:end]
        token = Token(
            line.text[start:end],
            Source(
                placed.screen.path, box=words[0].box.union(*(w.box for w in words)), time=placed.screen.time
            ),
            line.role or "prose",
            message,
            turn,
            unit,
            opens="" if place else "line",
            is_numbering=is_numbering or _is_line_of_link(words[0]),
            hidden=(HIDDEN[causes[0]] if causes else OTHER_SCRIPT) if UNREADABLE in clear else None,
            shown=Shown(placed.screen, line, indices, clear, "" if place else line.text[:start]),
        )
        if token.key:
            yield token


def _is_line_of_link(word: Word) -> bool:
    """Apps add `(line 12)` to a link whose target names a line, in the link's colour."""
    return word.style.is_coloured and _LINE_OF_LINK.fullmatch(word.text) is not None


def _clear_text(word: Word, is_streaming: bool) -> str:
    if not (word.hidden or is_streaming):
        return word.text
    head, tail = (0, 0) if is_streaming else word.clear_ends
    return word.text[:head] + UNREADABLE * (len(word.text) - head - tail) + word.text[len(word.text) - tail :]


def clear_parts(tokens: Sequence[Token]) -> list[str]:
    """The stretches of their text that are in plain view."""
    return " ".join(shown(token).clear_text for token in tokens).split(UNREADABLE)


def shown(token: Token) -> Shown:
    assert token.shown, "only tokens of a screenshot have pixels"
    return token.shown


def box_of(token: Token) -> Box:
    assert token.source.box, "only tokens of a screenshot have pixels"
    return token.source.box


def words_of(token: Token) -> Sequence[Word]:
    indices = shown(token).words
    return shown(token).line.words[indices.start : indices.stop]


def style_of(token: Token) -> Style:
    return max(words_of(token), key=lambda word: len(word.text)).style


def lines_of(tokens: Sequence[Token]) -> list[Line]:
    return list({id(shown(token).line): shown(token).line for token in tokens}.values())


def is_sure(token: Token) -> bool:
    return all(word.confidence >= SURE for word in words_of(token))


def is_symbol(token: Token) -> bool:
    return token.key in (TICK, CROSS, WARNING)


def is_sliced(token: Token) -> bool:
    return token.hidden not in (None, COVERED)


def is_struck(token: Token) -> bool:
    return token.is_struck or bool(token.shown and ("~~" in token.text or style_of(token).is_struck))


def ends_turn(side: Side, token: Token) -> bool:
    return bool(token.shown and side.ends_line(token) and icons_under(token.shown.screen, token.shown.line))


def is_open_between(side: Side, first: int, last: int) -> bool:
    """Whether nothing can lie unseen between two tokens. An index past the end stands for the lower edge."""
    inside = side.tokens[max(first, 0) : last + 1]
    if first < 0 or any(one.scroll != other.scroll for one, other in pairwise(inside)):
        return False
    screen = shown(inside[-1]).screen
    if side.at(last) is None and not (screen.ends_blank or ends_turn(side, inside[-1])):
        return False
    boxes = [shown(token).line.box for token in inside if shown(token).screen is screen]
    area = boxes[0].union(*boxes)._replace(left=0, right=screen.width)
    is_hidden = any(area.holds_middle_of(box) for box in (*screen.covers, *screen.unread))
    return not is_hidden and not any(token.hidden for token in inside)
