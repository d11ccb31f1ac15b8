"""Screenshots as words, and what may lie unseen between two of them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from forensics.compare.tokens.token import SPEECH, Glimpse, Side, Token, numbered, word_spans
from forensics.model.screen import Line, Screen
from forensics.model.source import Box, Source
from forensics.screens.stitching.overlap import Placed, scrolls_of
from forensics.screens.stitching.stitch import blocks_of

SCROLLED_AWAY, COVERED = "scrolled away", "covered"


def pictured_side(screens: Sequence[Screen]) -> Side:
    tokens: list[Token] = []
    message = turn = unit = 0
    for number, scroll in enumerate(scrolls_of(screens)):
        role = None
        for block in blocks_of(scroll):
            is_new = block[0].line.role != role
            role = block[0].line.role
            message, turn = message + is_new, turn + (is_new and role == "prompt")
            for place, placed in enumerate(block):
                unit += not place or role not in SPEECH
                for token in _line_tokens(placed, message, turn, unit):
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
            Source(placed.screen.path, box=boxes[0].union(*boxes)),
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
    return COVERED if line.words[index].covered and "sliced" not in line.flaws else "cut by an edge"


def obstacle_between(side: Side, first: int, last: int) -> str | None:
    """Why words might be missed between two tokens of a screenshot. An index outside stands for its edge."""
    one, other = side.at(first), side.at(last)
    inside = side.tokens[max(first, 0) : last + 1]
    if one is None or len({token.scroll for token in inside}) > 1:
        return SCROLLED_AWAY
    if other is None and not seen(inside[-1]).screen.ends_blank:
        return SCROLLED_AWAY
    if reason := next((token.hidden for token in inside if token.hidden), None):
        return reason
    for screen in {id(seen(token).screen): seen(token).screen for token in inside}.values():
        own = [token for token in inside if seen(token).screen is screen]
        area = area_between(own, other is None)
        if len(own) < len(inside):
            # The other end is in another screenshot, so the words could stand anywhere along this line.
            area = area._replace(left=0, right=screen.width)
        if any(map(area.overlaps, screen.covers)):
            return COVERED
        if any(map(area.overlaps, screen.unread)):
            return "ink that gave no text"
    return None


def is_cropped(screen: Screen) -> bool:
    """Whether a side of the column is cut off. Short lines and a table's outer cells can be gone whole."""
    panel, reach = screen.panel, screen.text_size or 0
    return panel is not None and any(
        "cut_left" in line.flaws or ("cut_right" in line.flaws and line.box.right > panel.right - reach / 3)
        for line in screen.conversation_lines
        if line.role != "tool_output" and "elided" not in line.flaws
    )


def area_between(tokens: Sequence[Token], to_bottom: bool = False) -> Box:
    """Where words between these, all of one screenshot, could stand."""
    screen, line = seen(tokens[0]).screen, seen(tokens[0]).line
    if all(seen(token).line is line for token in tokens) and not to_bottom:
        boxes = [token.source.box for token in tokens if token.source.box]
        return boxes[0].union(*boxes)
    box = line.box.union(*(seen(token).line.box for token in tokens))
    reach = round(2 * (screen.text_size or 0))
    if any(seen(token).line.setting == "cell" for token in tokens):
        # A cell's other lines lie above or below those of its neighbours.
        box = box.grown(0, reach // 2)
    return Box(0, box.top, screen.width, box.bottom + reach * to_bottom)


def seen(token: Token) -> Glimpse:
    assert token.glimpse, "only tokens of a screenshot have pixels"
    return token.glimpse
