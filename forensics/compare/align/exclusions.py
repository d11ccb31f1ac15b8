"""Sets aside what one record may rightly lack as a whole: timers, tool rows, labels and folded messages.

They leave before the words are paired for good, since a chance match inside one would look like an edit.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from forensics.compare.tokens.layout import ends_turn, is_inset
from forensics.compare.tokens.token import SPEECH, Side, Token, TokenPair, key_of, text_of, units_of
from forensics.screens import labels

TIMER, ROW, FOLDED = "a timer", "a tool row or card", "folded away"
LABEL = "a label of the app"
_LABEL = re.compile(
    rf"{labels.APPROVAL.pattern}"
    r"|^\W*(?:Codex|Cascade|Cursor|Claude|Assistant|You|Web search|No files changed)$",
    re.IGNORECASE,
)
# Fewer letters stand by chance in any tool's output.
_DISTINCT_LETTERS = 12
SENTENCE_WORDS = 6
_ALIKE = 65
_SENTENCE_END = re.compile(r"[^.][.?!。][\"”)]?$")
_PLAIN_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:['’-][^\W\d_]+)*\W*")


@dataclass(frozen=True, slots=True)
class Exclusion:
    tokens: Sequence[Token]
    reason: str


def why_apps_own(unit: Sequence[Token], side: Side, other: Side, beside: Sequence[Token]) -> str | None:
    """Why a line outside the messages that agree is the app's own. `beside` are agreeing words near it."""
    text, first = text_of(unit), unit[0]
    if first.kind not in SPEECH or labels.ROW.fullmatch(text) or _LABEL.search(text):
        return LABEL
    key = key_of(unit)
    if side.medium != "log" and len(key) >= _DISTINCT_LETTERS and other.logs_tool_text(key):
        return ROW
    line = first.glimpse.line if first.glimpse else None
    if line is None or line.role == "prompt":
        return None if first.is_numbering or is_sentence(unit) else LABEL
    is_item = first.is_numbering or bool(labels.LIST_MARKER.match(line.text))
    is_paragraph = line.setting == "plain" and not is_inset(first)
    if _touches(first, side, beside):
        # Whatever it says, it may be part of the message that it touches, unless it looks otherwise.
        is_alike = (
            is_paragraph or is_item or line.setting != "plain" if line.role else len(unit) < SENTENCE_WORDS
        )
        return None if is_alike or is_sentence(unit) else LABEL
    is_statement = (is_item and not labels.DEED.match(text)) or (is_paragraph and is_sentence(unit))
    return None if line.role and is_statement else LABEL


def _touches(token: Token, side: Side, beside: Sequence[Token]) -> bool:
    """Whether no row, timer or end of a turn parts it from an agreeing word."""
    near = [each for each in beside if each.message == token.message]
    return any(each.index > token.index or not ends_turn(side, each) for each in near)


def is_sentence(tokens: Sequence[Token]) -> bool:
    text = text_of(tokens)
    plain_share = sum(bool(_PLAIN_WORD.fullmatch(token.text)) for token in tokens) / len(tokens)
    if _SENTENCE_END.search(text):
        return plain_share >= 0.5
    return plain_share >= 0.75 and len(tokens) >= SENTENCE_WORDS and not labels.DEED.match(text)


def resembles(words: Sequence[Token], others: Sequence[Token]) -> bool:
    """Whether `words` may be `others`, or a part of them."""
    key, other = key_of(words), key_of(others)
    return (
        bool(other)
        and (fuzz.partial_ratio if len(key) < 2 * len(other) else fuzz.ratio)(key, other) >= _ALIKE
    )


def exclusions_of(
    before: Side, after: Side, near: Sequence[Token], pairs: Sequence[TokenPair]
) -> tuple[list[Exclusion], list[Exclusion]]:
    """The exclusions of `before`, and of the tokens `near` it in `after`."""
    mirrored = [(other, one) for one, other in pairs]
    rows = list(_rows(before, before.tokens, after, pairs)), list(_rows(after, near, before, mirrored))
    gone = {token for found in rows for each in found for token in each.tokens}
    pairs, mirrored = ([pair for pair in each if gone.isdisjoint(pair)] for each in (pairs, mirrored))
    return (
        [*rows[0], *_absent_speech(before, before.tokens, after, pairs)],
        [*rows[1], *_absent_speech(after, near, before, mirrored)],
    )


def _units(tokens: Sequence[Token], pairs: Sequence[TokenPair]) -> Iterator[tuple[list[Token], range]]:
    """Each unit, and the indices of its pairs. `pairs` holds these tokens first."""
    places = [own.index for own, _ in pairs]
    for unit in units_of(tokens):
        yield unit, range(bisect_left(places, unit[0].index), bisect_left(places, unit[-1].index + 1))


def _rows(
    side: Side, tokens: Sequence[Token], other: Side, pairs: Sequence[TokenPair]
) -> Iterator[Exclusion]:
    """What looks like a row and is found in a message, or lies inside one, is dim prose, and stays."""
    for unit, paired in _units(tokens, pairs):
        least = max(min(0.6 * len(unit), 12), 5 if other.medium == "log" else 1)
        if unit[0].kind == "timer":
            yield Exclusion(unit, TIMER)
        elif unit[0].kind not in SPEECH and len(paired) < least:
            is_between = side.medium == "screen" and paired.start > 0 and paired.stop < len(pairs)
            gap = _Gap(side, other, pairs[paired.start - 1], pairs[paired.stop]) if is_between else None
            if not (gap and gap.holds_as_speech(unit, bool(paired))):
                yield Exclusion(unit, FOLDED if unit[0].kind == "reasoning" else ROW)


def _absent_speech(
    side: Side, tokens: Sequence[Token], other: Side, pairs: Sequence[TokenPair]
) -> Iterator[Exclusion]:
    for unit, paired in _units(tokens, pairs):
        is_absent = unit[0].kind in SPEECH and len(paired) < min(3, len(unit))
        if is_absent and paired.start > 0 and paired.stop < len(pairs):
            gap = _Gap(side, other, pairs[paired.start - 1], pairs[paired.stop])
            if not gap.has_counterpart(unit) and (reason := gap.why_absent(unit)):
                yield Exclusion(unit, reason)


class _Gap:
    """The stretch of both records between two agreeing words."""

    def __init__(self, side: Side, other: Side, above: TokenPair, below: TokenPair) -> None:
        self._side, self._other = side, other
        self._own = side.tokens[above[0].index + 1 : below[0].index]
        self._facing = other.tokens[above[1].index + 1 : below[1].index]
        self._neighbours = above[0], below[0]
        self._is_boundary = above[1].message != below[1].message or (
            other.medium == "paste" and any(token.opens for token in (*self._facing, below[1]))
        )

    def holds_as_speech(self, row: Sequence[Token], is_paired: bool) -> bool:
        """No tool runs in the middle of a message of a log that records calls."""
        if self._is_boundary or self._other.medium != "log":
            facing = [token for token in self._facing if token.kind in SPEECH]
            return self._other.medium != "screen" and len(key_of(row)) > 3 and resembles(row, facing)
        return self._other.records_calls or is_paired or bool(self._facing) or is_sentence(row)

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

    def why_absent(self, unit: Sequence[Token]) -> str | None:
        side, other = self._side, self._other
        if side.medium == "log":
            # Formats differ in whether they keep commentary.
            is_commentary = unit[0].kind == "prose" and not unit[0].is_final
            return FOLDED if other.medium == "screen" or (is_commentary and side.form != other.form) else None
        if side.medium == "paste" and resembles(unit, [t for t in self._facing if t.kind not in SPEECH]):
            return ROW
        if not self._is_boundary:
            return None
        if reason := why_apps_own(unit, side, other, self._neighbours):
            return reason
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
