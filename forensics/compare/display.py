"""Names the changes that leave the words alone: timers, folded activity, rows that the log lacks, copies."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from forensics.compare.ownership.exclusions import FOLDED, ROW, TIMER
from forensics.compare.quoting import opening
from forensics.compare.tokens.screenshots import is_open_between
from forensics.compare.tokens.token import (
    SPEECH,
    Side,
    Token,
    TokenPair,
    key_of,
    outwards,
    source_of,
    text_of,
)
from forensics.compare.view import View
from forensics.labels import Labels
from forensics.model.change import Change
from forensics.model.conversation import TIMER_SLACK_SECONDS, Conversation, Turn
from forensics.model.screen import SURE

_WEB_CALL = re.compile(r"web|search|fetch|url|brows|chunk", re.IGNORECASE)


def display_changes(view: View, archive: Conversation | None) -> Iterator[Change]:
    """`archive` is the later record, or None if that is screenshots."""
    for exclusion in view.matching.exclusions:
        if exclusion.reason == TIMER:
            yield from _timer_change(exclusion.tokens, view, archive)
        elif exclusion.reason == ROW and archive and archive.records_calls:
            yield from _unlogged(exclusion.tokens, view, archive)
    if archive is None:
        yield from _collapsed(view)


def second_copy(view: View) -> Change | None:
    pairs = [pair for pair in view.agreed if pair[1].is_copy]
    if not pairs:
        return None
    shown, recorded = zip(*pairs, strict=True)
    return Change("duplicate_render", opening(text_of(shown)), "", source_of(shown), recorded[0].source)


def _neighbours(tokens: Sequence[Token], view: View) -> tuple[TokenPair | None, TokenPair | None]:
    """The nearest agreeing words above and below."""
    at = bisect_left(view.agreed, tokens[0].index, key=lambda pair: pair[0].index)
    below = bisect_right(view.agreed, tokens[-1].index, key=lambda pair: pair[0].index)
    return view.agreed[at - 1] if at else None, view.agreed[below] if below < len(view.agreed) else None


def _sure_seconds(timer: Sequence[Token], labels: Labels) -> float | None:
    """The seconds on a whole turn's timer. None for any other timer, or if a digit is doubtful."""
    words = timer[0].shown.line.words if timer[0].shown else ()
    is_sure = not any(token.hidden for token in timer) and all(
        word.confidence >= SURE for word in words if word.text[0].isdigit()
    )
    return (
        labels.timer_seconds(text_of(timer)) if is_sure and labels.has("turn_timer", text_of(timer)) else None
    )


def _timer_change(timer: Sequence[Token], view: View, archive: Conversation | None) -> Iterator[Change]:
    after = view.matching.after
    seconds = _sure_seconds(timer, after.labels)
    above, below = _neighbours(timer, view)
    anchor = next((pair for pair in (below, above) if pair and pair[0].turn == timer[0].turn), None)
    if seconds is None or anchor is None:
        return
    turn = next((turn for turn in archive.turns if turn.index == anchor[1].turn), None) if archive else None
    if turn and turn.seconds is not None:
        yield from _drift_from_log(timer, seconds, turn, turn.seconds)
    elif later := _later_timer(after, anchor[1], above, below):
        if _sure_seconds(later, after.labels) not in (None, seconds):
            yield Change("timer_drift", text_of(timer), text_of(later), source_of(timer), source_of(later))
    elif (
        after.medium == "screen"
        and above
        and below
        and is_open_between(after, above[1].index, below[1].index)
    ):
        yield Change("timer_removed", text_of(timer), "", source_of(timer), below[1].source)


def _later_timer(after: Side, anchor: Token, above: TokenPair | None, below: TokenPair | None) -> list[Token]:
    """The only timer in the anchor's turn. A paste has no turns, so there it must be in the same place."""
    if after.medium == "paste":
        start = above[1].index if above else anchor.index - 8
        near = list(after.tokens[max(start, 0) : below[1].index if below else anchor.index + 8])
    else:
        sides = (outwards(after.tokens, anchor.index, step) for step in (-1, 1))
        upper, lower = (list(takewhile(lambda token: token.turn == anchor.turn, side)) for side in sides)
        near = [*reversed(upper), *lower]
    timers = [list(unit) for _, unit in groupby((t for t in near if t.kind == "timer"), key=lambda t: t.unit)]
    timers = [timer for timer in timers if after.labels.has("turn_timer", text_of(timer))]
    return timers[0] if len(timers) == 1 else []


def _drift_from_log(timer: Sequence[Token], shown: float, turn: Turn, logged: float) -> Iterator[Change]:
    if abs(shown - logged) < 1:
        return
    expected: bool | None = False
    reason = "The log's own timings do not explain this."
    if shown < logged and turn.answer_after is None:
        expected, reason = (
            None,
            "A live timer stops when the answer begins. The log does not say when that was.",
        )
    elif turn.answer_after is not None and turn.answer_after - TIMER_SLACK_SECONDS <= shown <= logged:
        expected = True
        reason = (
            f"A live timer stops when the answer begins, which the log puts at {turn.answer_after:.0f} s."
        )
    after = f"{logged:.1f} s"
    yield Change(
        "timer_drift", text_of(timer), after, source_of(timer), turn.source, reason=reason, expected=expected
    )


def _unlogged(row: Sequence[Token], view: View, archive: Conversation) -> Iterator[Change]:
    """One row can stand for several calls, so it is reported only if the turn has no such call at all."""
    text, labels = text_of(row), view.matching.after.labels
    anchors = [pair[1] for pair in _neighbours(row, view) if pair]
    is_web = labels.has("web_row", text)
    if not anchors or not (is_web or labels.has("command_row", text)):
        return
    turns = range(anchors[0].turn, anchors[-1].turn + 1)
    calls = [event for event in archive.events if event.kind == "tool_call" and event.turn in turns]
    names = [call.name for event in calls for call in event.calls]
    if not archive.problems and not (any(map(_WEB_CALL.search, names)) if is_web else calls):
        reason = f"The log records calls, and this turn has no {'web' if is_web else 'tool'} call."
        yield Change("unlogged_activity", text, "", source_of(row), anchors[-1].source, reason=reason)


def _collapsed(view: View) -> Iterator[Change]:
    after = view.matching.after
    exclusions = [exclusion for exclusion in view.matching.exclusions if exclusion.reason in (ROW, FOLDED)]
    exclusions += [
        exclusion
        for exclusion in view.excluded
        if exclusion.reason == FOLDED and exclusion.tokens[0].kind == "prose"
    ]
    own = set(view.matching.before.tokens)
    shown = sorted(
        {t for exclusion in exclusions for t in exclusion.tokens} & own, key=lambda token: token.index
    )
    for (above, below), members in groupby(shown, key=lambda token: _neighbours([token], view)):
        gone = list(members)
        # With no agreeing word above, the later screenshot has to show where the turn begins.
        start = above[1].index if above else _prompt_above(after, below[1]) if below else None
        if start is None or below is None or not is_open_between(after, start, below[1].index):
            continue
        kept = [token for token in after.tokens[start + 1 : below[1].index] if token.kind != "timer"]
        if 2 * len(kept) < len(gone) and len(key_of(gone)) > 3:
            yield Change("panel_collapsed", opening(text_of(gone)), "", source_of(gone), below[1].source)


def _prompt_above(side: Side, token: Token) -> int | None:
    earlier = (each for each in outwards(side.tokens, token.index, -1) if each.kind in SPEECH)
    previous = next(earlier, None)
    return previous.index if previous and previous.kind == "prompt" and token.kind == "prose" else None
