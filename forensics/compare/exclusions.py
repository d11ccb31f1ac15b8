"""Sets aside what one record may rightly lack as a whole: timers, tool rows, labels and folded messages.

They leave before the words are paired for good, since a chance match inside one would look like an edit.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz import fuzz

from forensics.compare.tokens.token import SPEECH, Side, Token, TokenPair, key_of, text_of
from forensics.screens import labels

TIMER, ROW, FOLDED = "a timer", "a tool row or card", "folded away"
LABEL, FRAGMENT = "a label of the app", "a label or fragment"
_ALIKE = 65
_SENTENCE_END = re.compile(r"[^.][.?!。][\"”)]?$")
_PLAIN_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:['’-][^\W\d_]+)*\W*")


@dataclass(frozen=True, slots=True)
class Aside:
    tokens: Sequence[Token]
    reason: str


def reads_as_prose(tokens: Sequence[Token], beside: Sequence[Token]) -> bool:
    """A sentence, list item or cell, unlike the words of a button or card. `beside` are its neighbours."""
    text, line = text_of(tokens), tokens[0].glimpse.line if tokens[0].glimpse else None
    if labels.ROW.fullmatch(text) or labels.APPROVAL.search(text):
        return False
    if line and line.role != "prompt" and line.setting != "plain":
        return any(token.glimpse and token.glimpse.line.setting == line.setting == "cell" for token in beside)
    ends_sentence = bool(_SENTENCE_END.search(text))
    if not ends_sentence and labels.DEED.match(text):
        return False
    if tokens[0].is_numbering or (line and labels.LIST_MARKER.match(line.text)):
        return True
    plain_share = sum(bool(_PLAIN_WORD.fullmatch(token.text)) for token in tokens) / len(tokens)
    is_wordy = (
        plain_share >= 0.5 and len(tokens) >= 2 if ends_sentence else plain_share >= 0.75 and len(tokens) >= 6
    )
    return is_wordy and not _is_inset(tokens[0])


def stands_in_answer(token: Token) -> bool:
    """Whether a screenshot's line, however short, is set like a paragraph of its last answer."""
    if not (token.glimpse and is_set_as_paragraph(token)) or labels.DEED.match(token.glimpse.line.text):
        return False
    return token.is_final and token.glimpse.screen.ends_blank


def is_set_as_paragraph(token: Token) -> bool:
    line = token.glimpse.line if token.glimpse else None
    return line is not None and line.role == "prose" and line.setting == "plain" and not _is_inset(token)


def _is_inset(token: Token) -> bool:
    """A paragraph starts at the column's margin, and the text of a card whose border is unseen further in."""
    if not token.glimpse or token.kind != "prose" or not token.opens:
        return False
    screen, line, _, _ = token.glimpse
    margin = min(each.box.left for each in screen.conversation_lines if each.role == "prose")
    return line.box.left > margin + 1.7 * (screen.text_size or 0)


def resembles(words: Sequence[Token], others: Sequence[Token]) -> bool:
    """Whether `words` may be `others`, or a part of them."""
    key, other = key_of(words), key_of(others)
    return (
        bool(other)
        and (fuzz.partial_ratio if len(key) < 2 * len(other) else fuzz.ratio)(key, other) >= _ALIKE
    )


def set_aside(
    before: Side, after: Side, near: Sequence[Token], pairs: Sequence[TokenPair]
) -> tuple[list[Aside], list[Aside]]:
    """The asides of `before`, and of the tokens `near` it in `after`."""
    mirrored = [(other, one) for one, other in pairs]
    rows = list(_rows(before.tokens, after, pairs)), list(_rows(near, before, mirrored))
    gone = {token for asides in rows for aside in asides for token in aside.tokens}
    pairs, mirrored = ([pair for pair in each if gone.isdisjoint(pair)] for each in (pairs, mirrored))
    return (
        [*rows[0], *_absent_speech(before, before.tokens, after, pairs)],
        [*rows[1], *_absent_speech(after, near, before, mirrored)],
    )


def _units(tokens: Sequence[Token], pairs: Sequence[TokenPair]) -> Iterator[tuple[list[Token], range]]:
    """Each unit, and the indices of its pairs. `pairs` holds these tokens first."""
    places = [own.index for own, _ in pairs]
    for _, members in groupby(tokens, key=lambda token: token.unit):
        unit = list(members)
        yield unit, range(bisect_left(places, unit[0].index), bisect_left(places, unit[-1].index + 1))


def _rows(tokens: Sequence[Token], other: Side, pairs: Sequence[TokenPair]) -> Iterator[Aside]:
    """What looks like a row and is found in a message is dim prose, and stays."""
    for unit, paired in _units(tokens, pairs):
        if unit[0].kind == "timer":
            yield Aside(unit, TIMER)
        elif unit[0].kind not in SPEECH and len(paired) < max(
            min(0.6 * len(unit), 12), 5 if other.medium == "log" else 1
        ):
            yield Aside(unit, FOLDED if unit[0].kind == "reasoning" else ROW)


def _absent_speech(
    side: Side, tokens: Sequence[Token], other: Side, pairs: Sequence[TokenPair]
) -> Iterator[Aside]:
    for unit, paired in _units(tokens, pairs):
        is_absent = unit[0].kind in SPEECH and len(paired) < min(3, len(unit))
        if is_absent and paired.start > 0 and paired.stop < len(pairs):
            place = _Place(side, other, pairs[paired.start - 1], pairs[paired.stop])
            if not place.has_counterpart(unit) and (reason := place.excuse(unit)):
                yield Aside(unit, reason)


class _Place:
    """The stretch of both records between two agreeing words."""

    def __init__(self, side: Side, other: Side, above: TokenPair, below: TokenPair) -> None:
        self._side, self._other = side, other
        self._own = side.tokens[above[0].index + 1 : below[0].index]
        self._facing = other.tokens[above[1].index + 1 : below[1].index]
        self._neighbours = above[0], below[0]
        self._is_boundary = above[1].message != below[1].message or (
            other.medium == "paste" and any(token.opens for token in (*self._facing, below[1]))
        )

    def has_counterpart(self, unit: Sequence[Token]) -> bool:
        """Whether the other record has words here that may be these, misread or rewritten."""
        facing = [token for token in self._facing if token.kind in SPEECH]
        if not facing:
            return False
        own, other = key_of(unit), key_of(facing)
        if fuzz.ratio(own, other) >= _ALIKE or (
            8 <= len(own) <= len(other) and fuzz.partial_ratio(own, other) >= _ALIKE + 10
        ):
            return True
        is_alone = len(self._own) <= len(unit) + 1 and len(unit) / 3 <= len(facing) <= 3 * len(unit)
        is_label = any(labels.ROW.fullmatch(text_of(tokens)) for tokens in (unit, facing))
        return is_alone and not is_label and all(tokens[0].is_final for tokens in (unit, facing))

    def excuse(self, unit: Sequence[Token]) -> str | None:
        side, other = self._side, self._other
        if side.medium == "log":
            # Formats differ in whether they keep commentary.
            is_commentary = unit[0].kind == "prose" and not unit[0].is_final
            return FOLDED if other.medium == "screen" or (is_commentary and side.form != other.form) else None
        if side.medium == "paste" and resembles(unit, [t for t in self._facing if t.kind not in SPEECH]):
            return ROW
        if not self._is_boundary:
            return None
        if not reads_as_prose(unit, self._neighbours):
            return LABEL
        if other.medium == "log":
            return ROW if other.logs_tool_text(key_of(unit)) else None
        return FOLDED if other.medium == "screen" and self._is_folded(unit) else None

    def _is_folded(self, unit: Sequence[Token]) -> bool:
        message = unit[0].message
        if self._side.medium == "screen" and all(token.message != message for token in self._neighbours):
            return True
        # Commentary can run straight into the answer, but what follows a timer is the answer itself.
        follows_timer = any(token.kind == "timer" and token.message == message - 1 for token in self._own)
        has_rows_after = any(token.kind not in SPEECH and token.index > unit[0].index for token in self._own)
        is_behind_timer = any(token.kind == "timer" for token in self._facing)
        return is_behind_timer and (has_rows_after or not follows_timer or self._side.medium == "paste")
