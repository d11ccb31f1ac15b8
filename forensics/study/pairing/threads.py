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
    first_turn = later.events[shared].turn
    shift = max(event.turn for event in earlier.events) + 1 - first_turn if kept else 0
    added = tuple(replace(event, turn=event.turn + shift) for event in later.events[shared:])
    turns = {turn.index: turn for turn in earlier.turns}
    turns |= {
        t.index + shift: replace(t, index=t.index + shift) for t in later.turns if t.index >= first_turn
    }
    return replace(
        earlier,
        events=(*earlier.events[:shared], *kept, *added),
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


def _same(a: Event, b: Event) -> bool:
    return (a.kind, a.text, a.calls) == (b.kind, b.text, b.calls)


def _same_moment(a: Event, b: Event) -> bool:
    return a.kind == b.kind and a.time is not None and a.time == b.time
