"""Compares the calls and outputs of two logs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from forensics.alignment import common, gaps
from forensics.compare.logs.shortening import ANY_CUT, STORAGE_CUT, in_full, without_cuts
from forensics.compare.logs.steps import Steps
from forensics.compare.logs.words import doubted, whole_change, word_changes
from forensics.model.change import Change, ChangeKind
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source

_TOOL_KINDS = ("tool_call", "tool_output")
# The arguments whose values are the same in every format.
_SHARED_ARGUMENTS = ("command", "url", "query")
_ELLIPSES = ("…", "...")


def changes_within_format(steps: Steps) -> Iterator[Change]:
    """One format records the same things each time, so all of both logs is held against each other."""
    open_turn = _open_turn(steps.before)
    for one, other in in_full(steps.paired(*_TOOL_KINDS)):
        has_grown = one.text != other.text and other.text.startswith(one.text)
        if has_grown and one.turn == open_turn and one.kind == "tool_output":
            continue
        changes = _text_changes(one, other) or _call_changes(one, other) or _limit_changes(one, other)
        yield from (_unless_running(change, one, open_turn) for change in changes)
    yield from _stored_changes(steps)
    for event, change in (*_absent("removed", steps.lost()), *_absent("added", steps.inserted())):
        yield _unless_running(change, event, open_turn)


def changes_across_formats(steps: Steps) -> Iterator[Change]:
    """Formats omit calls and wrap outputs in their own ways, so only a replacement counts."""
    pairs: list[tuple[Event, Event]] = []
    for argument in _SHARED_ARGUMENTS:
        ones, others = _arguments(steps.ones, argument), _arguments(steps.others, argument)
        agreeing = common([each.text for each in ones], [each.text for each in others])
        pairs += [(ones[at], others[to]) for at, to in agreeing]
        yield from _replaced_arguments(ones, others, agreeing)
    outputs, other_outputs = _outputs(steps.ones), _outputs(steps.others)
    ids = dict.fromkeys((one.call_id, other.call_id) for one, other in pairs)
    answers = [(outputs[at], other_outputs[to]) for at, to in ids if at in outputs and to in other_outputs]
    for one, other in in_full(answers):
        yield from _replaced_output(*without_cuts(one, other, ANY_CUT))


def _open_turn(log: Conversation) -> int | None:
    """The turn that was still running when the log was copied."""
    last = max((event.turn for event in log.events), default=0)
    is_finished = any(event.final and event.turn == last for event in log.events)
    return None if is_finished or (log.turns and log.turns[-1].finished) else last


def _unless_running(change: Change, event: Event, open_turn: int | None) -> Change:
    """A call with no id is the app's own row, which it rewords until the turn ends."""
    if event.turn == open_turn and not event.call_id:
        return doubted(change, "anchored", "The turn was still running when the earlier log was copied.")
    return change


def _text_changes(one: Event, other: Event) -> list[Change]:
    """JSON is read as a line a field, and writing it again may put its fields in another order."""
    changes = word_changes(*without_cuts(one, other, STORAGE_CUT))
    if not changes or sorted(one.text.splitlines()) != sorted(other.text.splitlines()):
        return changes
    if one.kind == "tool_call" and not any(call.command for call in one.calls):
        return []
    return [doubted(changes[0], "ordered", "Both logs have the same lines here, in another order.")]


def _call_changes(one: Event, other: Event) -> list[Change]:
    """For calls of the same text: the tool's name, and the arguments that the text leaves out."""
    return word_changes(*(replace(each, text=_described(each), spans=()) for each in (one, other)))


def _limit_changes(one: Event, other: Event) -> list[Change]:
    """For outputs of the same text: how much of it the log says that the model was sent."""
    if one.late_cut == other.late_cut or one.shortened or other.shortened:
        return []
    texts = (f"cut to {each.late_cut.kept_tokens} tokens" if each.late_cut else "" for each in (one, other))
    return word_changes(
        *(replace(each, text=text, spans=()) for each, text in zip((one, other), texts, strict=True))
    )


def _described(event: Event) -> str:
    parts = ((call.name, call.action, call.url, call.options) for call in event.calls)
    return " ".join(part for call in parts for part in call if part)


def _stored_changes(steps: Steps) -> Iterator[Change]:
    """An app may drop or cut anew what it stored for itself, but has no cause to reword it."""
    stored: dict[object, tuple[list[Event], list[Event]]] = defaultdict(lambda: ([], []))
    for side, log in enumerate((steps.before, steps.after)):
        for event in log.events:
            if event.stored and event.calls and not event.withdrawn:
                stored[event.turn, event.calls][side].append(event)
    for ones, others in stored.values():
        if len(ones) == len(others):
            for one, other in zip(ones, others, strict=True):
                yield from word_changes(one, other)


def _absent(kind: ChangeKind, steps: Iterable[tuple[Event, Source]]) -> Iterator[tuple[Event, Change]]:
    """A call and its output make one change."""
    calls: set[str | None] = set()
    for event, place in steps:
        if event.kind == "tool_call":
            calls.add(event.call_id)
        if event.kind == "tool_call" or (event.kind == "tool_output" and event.call_id not in calls):
            text = event.text.strip() or _described(event).strip()
            if text:
                yield event, whole_change(kind, text, event.source, place)


def _arguments(events: Sequence[Event], argument: str) -> list[Event]:
    return [
        replace(event, text=" ".join(value.split()), spans=())
        for event in events
        for call in event.calls
        if event.kind == "tool_call" and not call.computed and (value := getattr(call, argument))
    ]


def _replaced_arguments(
    ones: Sequence[Event], others: Sequence[Event], agreeing: Sequence[tuple[int, int]]
) -> Iterator[Change]:
    texts, other_texts = {each.text for each in ones}, {each.text for each in others}
    for left, right in gaps([(-1, -1), *agreeing, (len(ones), len(others))]):
        for at, to in zip(left, right, strict=True) if len(left) == len(right) else ():
            one, other = ones[at], others[to]
            if one.text in other_texts or other.text in texts or _is_redrawn(one.text, other.text):
                continue
            for change in word_changes(one, other):
                reason = "The two formats do not record the same calls, so these may be different ones."
                yield change if len(ones) == len(others) else doubted(change, "anchored", reason)


def _is_redrawn(text: str, other: str) -> bool:
    """Formats quote a command, wrap it in a shell or a `cd`, and shorten it for display."""
    shorter, longer = sorted((text, other), key=len)
    shown = [each.split(mark)[0] for each in (text, other) for mark in _ELLIPSES if mark in each]
    bare, other_bare = ("".join(filter(str.isalnum, each)) for each in (shorter, longer))
    return bare in other_bare or any(start in text and start in other for start in shown)


def _outputs(events: Sequence[Event]) -> dict[str | None, Event]:
    return {event.call_id: event for event in events if event.kind == "tool_output" and event.call_id}


def _replaced_output(one: Event, other: Event) -> Iterator[Change]:
    """Headers and footers are each format's own, so words must agree on both sides of a difference."""
    words = " ".join(other.text.split())
    for change in word_changes(one, other):
        is_inside = change.leading and change.trailing
        if is_inside and " ".join(filter(None, (change.leading, change.after, change.trailing))) in words:
            yield change
