"""Sets aside what one record may rightly lack: the app's own text, and messages that are folded away.

They leave before the words are paired for good, since a chance match inside one would look like an edit.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz

from forensics.compare.ownership.setting import Setting, is_item
from forensics.compare.ownership.wording import SENTENCE_WORDS, is_known_row, is_label, is_sentence
from forensics.compare.tokens.screenshots import ends_turn, lines_of, shown, style_of
from forensics.compare.tokens.token import (
    SPEECH,
    Side,
    Token,
    TokenPair,
    ends_sentence,
    key_of,
    segments_of,
    text_of,
)

TIMER, ROW, FOLDED = "a timer", "a tool row or card", "folded away"
APPS_OWN, OVERLAY = "shown only on screen", "a button or tooltip"
_ALIKE_PERCENT = 65
_PART_ALIKE_PERCENT = 82
_SAME_PERCENT = 92
_SHORTEST_PART_LETTERS = 8
# Beyond the first and last words that agree, a line's counterpart is looked for this far.
_NEAR_WORDS = 80
# From one baseline of a message to the next, in font sizes.
_FURTHEST_LINE_EM = 3.6
# The palest bubble differs from its pane by more grey levels than this.
_FILLED_LEVELS = 2


@dataclass(frozen=True, slots=True)
class Exclusion:
    tokens: Sequence[Token]
    reason: str


def exclusions_of(
    before: Side, after: Side, tokens: tuple[Sequence[Token], Sequence[Token]], pairs: Sequence[TokenPair]
) -> tuple[list[Exclusion], list[Exclusion]]:
    """Among the `tokens` of each record. `pairs` are the runs of words that agree."""
    pairs = [pair for pair in pairs if all(token.kind != "timer" for token in pair)]
    if not pairs:
        return [], []
    mirrored = [(other, one) for one, other in pairs]
    return (
        list(_Owner(before, after, pairs).exclusions(tokens[0])),
        list(_Owner(after, before, mirrored).exclusions(tokens[1])),
    )


@dataclass(frozen=True)
class _Gap:
    """The stretch of both records that a segment stands in, between two words that agree."""

    above: TokenPair | None
    below: TokenPair | None
    own: Sequence[Token]
    facing: Sequence[Token]
    # Whether the other record has one message from above it to below it.
    is_inside: bool


class _Owner:
    """Judges one record's segments by the other. `pairs` holds this record's tokens first."""

    def __init__(self, side: Side, other: Side, pairs: Sequence[TokenPair]) -> None:
        self._side, self._other = side, other
        paired = {own for own, _ in pairs}
        near = segments_of(
            side.tokens[max(pairs[0][0].index - _NEAR_WORDS, 0) : pairs[-1][0].index + _NEAR_WORDS]
        )
        self._confirmed = {token for each in near if self._is_confirmed(each, paired) for token in each}
        self._pairs = [pair for pair in pairs if pair[0] in self._confirmed]
        self._places = [own.index for own, _ in self._pairs]
        self._setting = Setting(own for own, theirs in self._pairs if own.shown and theirs.kind == "prose")
        prompts = [own for own, theirs in self._pairs if own.shown and theirs.kind == "prompt"]
        self._prompts = Setting(prompts) if prompts else None

    def _is_confirmed(self, segment: Sequence[Token], paired: set[Token]) -> bool:
        """What looks like a row needs more words that agree, since rows repeat the words around them."""
        count = sum(token in paired for token in segment)
        if segment[0].kind in SPEECH:
            return count >= min(3, len(segment)) and (
                self._side.medium != "screen" or 3 * count >= len(segment)
            )
        least = 5 if self._other.medium == "log" else 1
        return segment[0].kind != "timer" and count >= max(min(0.6 * len(segment), 12), least)

    def exclusions(self, tokens: Sequence[Token]) -> Iterator[Exclusion]:
        previous: Exclusion | None = None
        for segment in segments_of(tokens):
            reason = None if segment[0] in self._confirmed else self._reason(segment, previous)
            previous = Exclusion(segment, reason) if reason else None
            if previous:
                yield previous

    def _gap(self, segment: Sequence[Token]) -> _Gap:
        at, own, other = bisect_left(self._places, segment[0].index), self._side.tokens, self._other.tokens
        above, below = (
            self._pairs[place] if 0 <= place < len(self._pairs) else None for place in (at - 1, at)
        )
        if above and below:
            facing = other[above[1].index + 1 : below[1].index]
            # A paste does not say where a message ends, but none ends in the middle of a line.
            may_end = self._other.medium == "paste" and any(token.opens for token in (*facing, below[1]))
            is_inside = above[1].message == below[1].message and not may_end
            return _Gap(above, below, own[above[0].index + 1 : below[0].index], facing, is_inside)
        start = above[1].index + 1 if above else max(below[1].index - _NEAR_WORDS, 0) if below else 0
        return _Gap(above, below, (), other[start : below[1].index if below else start + _NEAR_WORDS], False)

    def _reason(self, segment: Sequence[Token], previous: Exclusion | None) -> str | None:
        kind, gap = segment[0].kind, self._gap(segment)
        if kind == "timer" and not (gap.is_inside and _resembles(segment, gap.facing)):
            return TIMER
        has_paste = "paste" in (self._side.medium, self._other.medium) and self._side.medium != "log"
        if has_paste and self._other.medium != "log" and self._side.labels.is_row(text_of(segment)):
            return ROW
        if self._side.medium == "screen":
            return (
                None if self._has_counterpart(segment, gap) else self._screen_reason(segment, gap, previous)
            )
        if kind not in SPEECH:
            return FOLDED if kind == "reasoning" else ROW
        if self._has_counterpart(segment, gap):
            return None
        if self._side.medium == "log":
            # Formats differ in whether they keep commentary.
            is_commentary = (
                kind == "prose" and not segment[0].is_final and self._side.form != self._other.form
            )
            return (
                FOLDED
                if gap.above and gap.below and (self._other.medium == "screen" or is_commentary)
                else None
            )
        if _resembles(segment, [token for token in gap.facing if token.kind not in SPEECH]):
            return ROW
        return APPS_OWN if not gap.is_inside and is_label(segment, self._side, self._other) else None

    def _has_counterpart(self, segment: Sequence[Token], gap: _Gap) -> bool:
        """Whether the other record has words here that may be these, misread or rewritten."""
        facing = [token for token in gap.facing if token.kind in SPEECH]
        if not facing:
            return False
        if self._side.medium == "screen" and self._side.labels.is_row(text_of(segment)):
            return key_of(segment) in key_of(facing) and not segment[0].hidden
        if (
            segment[0].shown
            and segment[0].kind != "prompt"
            and fuzz.partial_ratio(key_of(segment), key_of(facing)) < _SAME_PERCENT
        ):
            # Rows quote the prompt's words.
            facing = [token for token in facing if token.kind != "prompt"]
        if _resembles(segment, facing) or (segment[0].kind in SPEECH and _is_among(segment, facing)):
            return True
        is_alone = 0 < len(gap.own) <= len(segment) + 1 and len(segment) / 3 <= len(facing) <= 3 * len(
            segment
        )
        is_row = any(self._side.labels.is_row(text_of(tokens)) for tokens in (segment, facing))
        # A paste's short line, such as one of code, would pass for a label on both sides.
        is_pasted = "paste" in (self._side.medium, self._other.medium) and len(facing) < 2 * SENTENCE_WORDS
        shared = {token.key for token in segment} & {token.key for token in facing}
        is_reworded = is_alone and all(token.is_final for token in (segment[0], *facing[:1]))
        return (
            bool(facing) and not is_row and (is_reworded or (is_pasted and 2 * len(shared) >= len(segment)))
        )

    def _screen_reason(self, segment: Sequence[Token], gap: _Gap, previous: Exclusion | None) -> str | None:
        """What only the screen has is the app's own, unless it is inside a message or set like one."""
        first, line = segment[0], shown(segment[0]).line
        if all(token.hidden for token in segment) and first.kind in SPEECH and gap.facing:
            return None
        if self._is_overlay(segment, gap):
            return OVERLAY
        is_row = first.kind not in SPEECH or is_known_row(segment, self._side, self._other)
        if gap.is_inside:
            # No tool runs in the middle of a message, but some formats leave calls out and join what is left.
            is_joined = (
                not self._other.records_calls and not gap.facing and not is_sentence(segment, self._side)
            )
            return ROW if is_row and is_joined else None
        beside = [pair for pair in (gap.above, gap.below) if pair and self._touches(segment, pair[0])]
        goes_on = is_item(line) and any(theirs.is_item for _, theirs in beside)
        is_last_of_turn = ends_turn(self._side, segment[-1]) and line.marker is None
        if beside and (goes_on or is_last_of_turn) and self._setting.is_like(segment):
            return None
        if is_row or (previous and previous.tokens[-1].unit == first.unit and previous.reason != OVERLAY):
            return ROW if is_row else APPS_OWN
        if not self._may_be_message(segment, any(not (previous and pair is gap.above) for pair in beside)):
            return APPS_OWN
        return FOLDED if self._other.medium == "screen" and self._is_folded(segment, gap) else None

    def _is_overlay(self, segment: Sequence[Token], gap: _Gap) -> bool:
        """A few words on a ground of their own, away from every margin. Code has a ground of its own too."""
        is_code = all(style_of(token).is_monospace for token in segment)
        line = shown(segment[0]).line
        is_prompt = line.role == "prompt" and bool(segment[0].opens) and not gap.is_inside
        is_placed = is_prompt or self._setting.shares_a_margin(segment)
        return len(segment) < SENTENCE_WORDS and not (
            is_code or is_placed or self._setting.has_ground_of(segment)
        )

    def _touches(self, segment: Sequence[Token], neighbour: Token) -> bool:
        """Whether no row, timer, wide space or end of a turn parts it from a word that agrees."""
        is_below_end = neighbour.index < segment[0].index and ends_turn(self._side, neighbour)
        first, last = sorted((neighbour.index, segment[0].index))
        steps = (b.baseline - a.baseline for a, b in pairwise(lines_of(self._side.tokens[first : last + 1])))
        is_close = max(steps, default=0) < _FURTHEST_LINE_EM * shown(neighbour).em
        return neighbour.message == segment[0].message and is_close and not is_below_end

    def _may_be_message(self, segment: Sequence[Token], is_beside_one: bool) -> bool:
        line, side = shown(segment[0]).line, self._side
        block = [token for token in side.tokens if token.unit == segment[0].unit]
        if line.role == "prompt":
            # Notices and cards have boxes too. A prompt looks like other prompts, or is filled and answered.
            is_answered = any(token.kind == "prose" for token in side.tokens[segment[-1].index :])
            is_filled = is_answered and not self._setting.has_ground_of(segment, _FILLED_LEVELS)
            return is_sentence(block, side) and (
                self._prompts.has_ground_of(segment) if self._prompts else is_filled
            )
        if is_beside_one and line.role and line.setting == "box" and line.style.is_monospace:
            return line.marker is None
        if not self._setting.is_like(segment):
            return False
        is_action = side.labels.has("action", text_of(block)) and not text_of(block).endswith((".", ":"))
        if is_sentence(block, side) and ("cut_left" not in line.flaws or ends_sentence(block[-1])):
            return is_beside_one or line.role is not None
        # Where an edge has taken its start, nothing is left to know a short row by.
        return is_beside_one and not is_action and line.marker != "bullet" and "cut_left" not in line.flaws

    def _is_folded(self, segment: Sequence[Token], gap: _Gap) -> bool:
        """Between two screenshots."""
        message = segment[0].message
        if not (gap.above and gap.below):
            return False
        if message not in (gap.above[0].message, gap.below[0].message):
            return True
        # Commentary can run straight into the answer, but what follows a timer is the answer itself.
        follows_timer = any(token.kind == "timer" and token.message == message - 1 for token in gap.own)
        has_rows_after = any(token.kind not in SPEECH and token.index > segment[0].index for token in gap.own)
        return any(token.kind == "timer" for token in gap.facing) and (has_rows_after or not follows_timer)


def _resembles(words: Sequence[Token], others: Sequence[Token]) -> bool:
    """Whether `words` may be `others`, or a part of them."""
    key, other = key_of(words), key_of(others)
    is_part = (
        _SHORTEST_PART_LETTERS <= len(key) <= len(other)
        and fuzz.partial_ratio(key, other) >= _PART_ALIKE_PERCENT
    )
    return bool(other) and (is_part or fuzz.ratio(key, other) >= _ALIKE_PERCENT)


def _is_among(words: Sequence[Token], others: Sequence[Token]) -> bool:
    """A heading or a cell is too short to resemble anything, so its words must be there whole."""
    keys = {token.key for token in others}
    return all(token.key in keys for token in words if not token.hidden) and len(words) < SENTENCE_WORDS
