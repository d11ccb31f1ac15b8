"""The words of either record, each with its place and with what the layout says about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from forensics.alignment import Index
from forensics.labels import Labels
from forensics.model.conversation import EventKind
from forensics.model.screen import Line, Screen
from forensics.model.source import Source
from forensics.normalise import SYMBOLS, loose, loose_in_bulk

Extra = Literal["icon", "citation", "language", "number", "target", "omission"]
"""What an app may draw that the archive's text lacks: an icon, a citation's chip, a code block's language,
a list item's number, a link's target, or whatever the export left out there."""
Opening = Literal["", "line", "block"]

SPEECH: frozenset[EventKind] = frozenset({"prompt", "prose"})

_PROBE = 14
# The number of a message that is drawn a second time.
_COPY = -1
_CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_WORD = re.compile(rf"[{_CJK}{SYMBOLS}]\ufe0f?|[^\s{_CJK}{SYMBOLS}]+")
_BULLET = re.compile(r"\s*(?:[•·●◦○▪■‣⁃└›❯]\s*|[-–*+>]\s+)*")
_NUMBERING = re.compile(r"(?:\d{1,3}|[a-h]|[ivx]{1,4})[.)](?=\s)|\d\.$|\d{1,2}\.(?=[A-Z][a-z])")


class Shown(NamedTuple):
    """Where a screenshot shows a token."""

    screen: Screen
    line: Line
    # The indices of its words in the line.
    words: range
    # Its text, with `UNREADABLE` for each character that is hidden.
    clear_text: str
    # A bullet that was taken off its start. In a wrapped line, that may have been a sign.
    bullet: str = ""

    @property
    def em(self) -> float:
        return self.screen.text_size or 1.0

    @property
    def margins(self) -> tuple[float, float]:
        """From its line to the left and the right side of the pane, in font sizes."""
        panel, box = self.screen.panel or self.line.box, self.line.box
        return (box.left - panel.left) / self.em, (panel.right - box.right) / self.em


@dataclass(slots=True, eq=False)
class Token:
    text: str
    source: Source
    kind: EventKind
    message: int
    turn: int
    # Tokens that an app shows or leaves out together share a unit.
    unit: int
    opens: Opening = ""
    is_final: bool = False
    # A list's number or a link's line, which apps add for themselves.
    is_numbering: bool = False
    is_code: bool = False
    is_struck: bool = False
    # In a list or table, whose lines lie closer than paragraphs do.
    is_item: bool = False
    table_row: int | None = None
    extras_before: tuple[Extra, ...] = ()
    extras_after: tuple[Extra, ...] = ()
    # Why pixels cannot speak for this word, if so.
    hidden: str | None = None
    shown: Shown | None = None
    # On a screen, one line, or its part up to a wide gap. In a transcript, the unit.
    segment: int = 0
    # Screenshots that do not overlap have different scrolls.
    scroll: int = 0
    # Its place in its side, and that of the token it repeats, which differ only in a second copy.
    index: int = 0
    origin: int = 0
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = loose(self.text)

    @property
    def is_copy(self) -> bool:
        """Whether it belongs to the second copy of a message."""
        return self.message == _COPY


TokenPair = tuple[Token, Token]


@dataclass(frozen=True, eq=False)
class Side:
    """One record as the comparison sees it. A `paste` does not say who wrote a line."""

    medium: Literal["screen", "log", "paste"]
    tokens: Sequence[Token]
    labels: Labels
    form: str = ""
    # Calls, output and instructions, which a card on screen may show.
    tool_texts: Sequence[str] = ()
    records_calls: bool = False

    @cached_property
    def index(self) -> Index:
        return Index([token.key for token in self.tokens])

    @cached_property
    def _spoken(self) -> str:
        return key_of(self.tokens)

    @cached_property
    def _tool_text(self) -> str:
        return loose_in_bulk(" ".join(self.tool_texts))

    def says_exactly(self, key: str) -> bool:
        return key in self._spoken

    def logs_tool_text(self, key: str) -> bool:
        return _is_mostly_in(key, self._tool_text)

    def with_second_copy(self, message: int) -> "Side":
        """As an app draws it when it repeats a message."""
        own = [token for token in self.tokens if token.message == message]
        end = own[-1].index + 1
        copy = [replace(token, message=_COPY, unit=-1 - token.unit) for token in own]
        tokens = [*self.tokens[:end], *copy, *map(replace, self.tokens[end:])]
        for index in range(end, len(tokens)):
            tokens[index].index = index
        return replace(self, tokens=tokens)

    def at(self, index: int) -> Token | None:
        return self.tokens[index] if 0 <= index < len(self.tokens) else None

    def ends_message(self, token: Token) -> bool:
        following = self.at(token.index + 1)
        return following is None or following.message != token.message

    def opens_message(self, token: Token) -> bool:
        previous = self.at(token.index - 1)
        return previous is None or previous.message != token.message

    def ends_line(self, token: Token) -> bool:
        following = self.at(token.index + 1)
        return following is None or bool(following.opens)

    def ends_block(self, token: Token) -> bool:
        following = self.at(token.index + 1)
        return following is None or following.opens == "block"


def _is_mostly_in(key: str, text: str) -> bool:
    probes = [
        key[at : at + _PROBE] for at in range(0, min(max(len(key) - _PROBE, 0), 20 * _PROBE) + 1, _PROBE)
    ]
    return sum(probe in text for probe in probes) >= 0.6 * len(probes)


def numbered(tokens: list[Token]) -> list[Token]:
    for index, token in enumerate(tokens):
        token.index = token.origin = index
    return tokens


def word_spans(line: str, *, has_markers: bool) -> Iterator[tuple[int, int, bool]]:
    """Each word's start and end, and whether it numbers a list. Mere punctuation joins its neighbour."""
    at = bullet.end() if has_markers and (bullet := _BULLET.match(line)) else 0
    if has_markers and (number := _NUMBERING.match(line, at)):
        yield at, number.end(), True
        at = number.end()
    start, end, has_word = None, 0, False
    for match in _WORD.finditer(line, at):
        is_word = bool(loose(match[0]))
        if is_word and has_word and start is not None:
            yield start, end, False
            start = None
        start, end, has_word = match.start() if start is None else start, match.end(), has_word or is_word
    if start is not None:
        yield start, end, False


def outwards(tokens: Sequence[Token], at: int, step: int) -> Iterator[Token]:
    """The tokens beyond index `at`: upwards for a `step` of -1, and downwards for 1."""
    return map(tokens.__getitem__, range(at + step, len(tokens) if step > 0 else -1, step))


def ends_sentence(token: Token) -> bool:
    return token.text.rstrip("\"”’')").endswith((".", "…", "!", "?", "。"))


def is_in_table(token: Token) -> bool:
    return token.table_row is not None or (token.shown is not None and token.shown.line.setting == "cell")


def units_of(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(unit) for _, unit in groupby(tokens, key=lambda token: token.unit)]


def segments_of(tokens: Sequence[Token]) -> list[list[Token]]:
    return [list(part) for _, part in groupby(tokens, key=lambda token: (token.unit, token.segment))]


def text_of(tokens: Sequence[Token]) -> str:
    return re.sub(rf"(?<=[{_CJK}]) (?=[{_CJK}])", "", " ".join(token.text for token in tokens))


def key_of(tokens: Sequence[Token]) -> str:
    return "".join(token.key for token in tokens)


def source_of(tokens: Sequence[Token]) -> Source:
    """The first token's line, or the box around those in its image."""
    first = tokens[0].source
    boxes = [token.source.box for token in tokens if token.source.box and _same_picture(token.source, first)]
    return replace(first, box=first.box.union(*boxes)) if first.box else first


def _same_picture(one: Source, other: Source) -> bool:
    return (one.path, one.time) == (other.path, other.time)
