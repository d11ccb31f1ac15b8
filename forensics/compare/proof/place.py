"""One difference, as the conditions see it: from the record that shows it, against the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from forensics.compare.align.hunks import Hunk
from forensics.compare.tokens.screenshots import box_of, shown
from forensics.compare.tokens.token import Side, Token, TokenPair, key_of
from forensics.model.change import Condition
from forensics.model.source import Box

NEAR_WORDS = 40
_RESPELT_LETTERS = 2


class Assessment(NamedTuple):
    """How a difference stands to one condition."""

    condition: Condition
    # It is `not compared` if the words are plainly not there, and `same` if the reader only slipped.
    outcome: Literal["met", "unclear", "not compared", "same"]
    sentence: str
    values: dict[str, float] = {}  # noqa: RUF012


@dataclass(frozen=True, eq=False)
class Place:
    # Its `before` is of `shown`, and its `after` of `recorded`.
    hunk: Hunk
    shown: Side
    recorded: Side
    # Each token that agrees, of either record, with its partner.
    agreeing: dict[Token, Token]

    @property
    def own(self) -> Sequence[Token]:
        return self.hunk.before

    @property
    def rival(self) -> Sequence[Token]:
        return self.hunk.after

    def mirrored(self) -> "Place":
        return Place(self.hunk.mirrored(), self.recorded, self.shown, self.agreeing)

    @cached_property
    def is_inside(self) -> bool:
        """Whether agreeing words of one message stand on both sides. A log knows best where messages end."""
        above, below = self.hunk.above, self.hunk.below
        sides = (1,) if self.recorded.medium == "log" else (0, 1)
        return bool(above and below and all(self._is_one(side, above[side], below[side]) for side in sides))

    def pair(self, step: int) -> TokenPair | None:
        """The agreeing words above (-1) or below (1)."""
        return self.hunk.above if step < 0 else self.hunk.below

    def anchor(self, step: int) -> Token | None:
        """The agreeing word of `shown` above (-1) or below (1), if the difference is in its message."""
        pair = self.pair(step)
        sides = enumerate((self.own, self.rival))
        is_joined = pair and all(self._is_one(at, pair[at], each[-(step > 0)]) for at, each in sides if each)
        return pair[0] if pair and (self.is_inside or is_joined) else None

    def _is_one(self, side: int, one: Token, other: Token) -> bool:
        return (self.shown, self.recorded)[side].medium == "paste" or one.message == other.message

    @cached_property
    def stretch(self) -> list[Token]:
        """The words of `shown` from anchor to anchor."""
        tokens = [token for token in (self.anchor(-1), *self.own, self.anchor(1)) if token]
        return tokens or self.hunk.around(0)

    @cached_property
    def lines(self) -> list[list[Token]]:
        return [list(line) for _, line in groupby(self.stretch, key=lambda token: id(shown(token).line))]

    @cached_property
    def overlays(self) -> list[Box]:
        """The words inside the message here that were set aside as a button's or a tooltip's."""
        first, last = self.stretch[0].index, self.stretch[-1].index
        between = self.shown.tokens[first + 1 : last] if self.is_inside else ()
        return [box_of(token) for token in between if token not in self.own and not token.is_numbering]

    def near(self, side: int, before: int, after: int) -> Sequence[Token]:
        """The differing tokens of one side, 0 or 1, with so many of its tokens before and after them."""
        tokens, own = (self.shown, self.recorded)[side].tokens, (self.own, self.rival)[side]
        above, below = self.hunk.above, self.hunk.below
        start = own[0].index if own else above[side].index + 1 if above else below[side].index if below else 0
        end = own[-1].index + 1 if own else start
        return [*tokens[max(start - before, 0) : start], *own, *tokens[end : end + after]]

    @property
    def is_respelling(self) -> bool:
        """Whether the wordings share so much that they are plainly the same stretch of text."""
        own, rival = key_of(self.own), key_of(self.rival)
        return Levenshtein.distance(own, rival) <= min(_RESPELT_LETTERS, max(len(own), len(rival)) // 2)
