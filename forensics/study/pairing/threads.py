"""Joins the files of one thread. A resumed thread goes on in a new file, and a reverted one starts over."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from forensics.model.conversation import Conversation, Event
from forensics.model.source import Problem


def join_thread(parts: Sequence[Conversation]) -> Conversation:
    """One conversation from `parts`, which share a session and are given oldest first."""
    return reduce(_join, parts)


def _join(earlier: Conversation, later: Conversation) -> Conversation:
    if later.inherited and any(event.source.path == later.path for event in later.events):
        return _join_revert(earlier, later)
    pairs = zip(earlier.events, later.events, strict=False)
    shorter = min(len(earlier.events), len(later.events))
    shared = next((index for index, (a, b) in enumerate(pairs) if not _same(a, b)), shorter)
    if shared == len(later.events):
        return earlier
    if shared < shorter and _same_moment(earlier.events[shared], later.events[shared]):
        message = f"is a copy of {earlier.path} that differs from it. Only that one was used; diff the two."
        problem = Problem(later.path, message, later.events[shared].source.line)
        return replace(earlier, problems=(*earlier.problems, problem))
    # Every file opens with the same instructions, so only a shared prompt shows a copied history.
    is_copy = any(event.kind == "prompt" for event in later.events[:shared])
    kept = tuple(replace(e, withdrawn=True) if is_copy else e for e in earlier.events[shared:])
    return _continued(earlier, (*earlier.events[:shared], *kept), later, shared, renumber=bool(kept))


def with_calls_of(sub_agent: Conversation, run: Conversation) -> Conversation:
    """A sub-agent's calls are the run's, which may have logged them too. Its words were never drawn."""
    logged = set(map(_call_of, run.events))
    added = [
        e for e in sub_agent.events if e.kind in ("tool_call", "tool_output") and _call_of(e) not in logged
    ]
    began = sub_agent.session.started
    starts = [
        at
        for at, event in enumerate(run.events)
        if event.kind == "tool_call" and not (began and event.time and event.time > began)
    ]
    at = max(starts, default=len(run.events) - 1)
    added = [replace(e, turn=run.events[at].turn, withdrawn=run.events[at].withdrawn) for e in added]
    events = (*run.events[: at + 1], *added, *run.events[at + 1 :])
    has_web_output = run.records_web_output or sub_agent.records_web_output
    problems = run.problems + sub_agent.problems
    return replace(run, events=events, records_web_output=has_web_output, problems=problems)


def _join_revert(earlier: Conversation, later: Conversation) -> Conversation:
    """`later` has read the turns that still stand from the earlier files. The others were withdrawn."""
    own = next(index for index, event in enumerate(later.events) if event.source.path == later.path)
    own = next((at for at in range(own, len(later.events)) if later.events[at].kind != "instructions"), own)
    if set(map(_identity, later.events[own:])) <= set(map(_identity, earlier.events)):
        return earlier
    standing = set(map(_identity, later.events[:own]))
    events = [e if _identity(e) in standing else replace(e, withdrawn=True) for e in earlier.events]
    return _continued(earlier, events, later, own, renumber=True)


def _continued(
    earlier: Conversation, events: Sequence[Event], later: Conversation, start: int, *, renumber: bool
) -> Conversation:
    """`events`, which are `earlier`'s, and then `later`'s from the index `start`."""
    first_turn = later.events[start].turn
    shift = max(event.turn for event in earlier.events) + 1 - first_turn if renumber else 0
    added = tuple(replace(event, turn=event.turn + shift) for event in later.events[start:])
    turns = {turn.index: turn for turn in earlier.turns}
    turns |= {
        t.index + shift: replace(t, index=t.index + shift) for t in later.turns if t.index >= first_turn
    }
    return replace(
        earlier,
        events=(*events, *added),
        turns=tuple(turns.values()),
        session=replace(
            earlier.session,
            model=earlier.session.model or later.session.model,
            effort=earlier.session.effort or later.session.effort,
            ended=later.session.ended or earlier.session.ended,
            context_tokens=later.session.context_tokens or earlier.session.context_tokens,
        ),
        records_web_output=earlier.records_web_output or later.records_web_output,
        anomalies=earlier.anomalies + later.anomalies,
        problems=earlier.problems + later.problems,
        notes=earlier.notes + later.notes,
    )


def _call_of(event: Event) -> tuple[object, ...]:
    """A hosted search has no id. The same one at the same moment is from another copy of the log."""
    return (event.kind, event.call_id) if event.call_id else (*_identity(event), event.calls)


def _identity(event: Event) -> tuple[object, ...]:
    return event.kind, event.text, event.time


def _same(a: Event, b: Event) -> bool:
    return (a.kind, a.text, a.calls) == (b.kind, b.text, b.calls)


def _same_moment(a: Event, b: Event) -> bool:
    return a.kind == b.kind and a.time is not None and a.time == b.time
