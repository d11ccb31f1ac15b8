"""Tells a log that was only written again from one that lost or changed something."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from forensics.compare.comparison import compare
from forensics.compare.encodings import doubting_encodings
from forensics.compare.logs import log_changes, lost_messages
from forensics.compare.verdict import verdict_of
from forensics.custody.message_copies import changed_copies
from forensics.custody.recognising import read_own_turns
from forensics.custody.status import Status
from forensics.errors import InputError
from forensics.findings import Rules, load_rules
from forensics.inputs.text import open_lines
from forensics.model.change import EDITS, Change, Comparison
from forensics.model.conversation import Conversation
from forensics.plurals import counted
from forensics.recognition.inspector import PixelInspector
from forensics.recognition.options import ReadOptions

ROLLED_BACK = "Migration erases rolled-back turns."
_SAID = ("prompt", "prose", "reasoning")


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    comparison: Comparison | None = None
    remarks: tuple[str, ...] = ()


def judge_rewrite(sealed_path: str, path: str) -> Outcome:
    try:
        sealed, present = read_own_turns(sealed_path), read_own_turns(path)
    except InputError as error:
        return Outcome(
            "inconclusive",
            remarks=(f"{'The log' if error.path == path else 'The sealed copy'} {error.message}",),
        )
    remarks = []
    is_migrated = _is_paginated(path) and not _is_paginated(sealed_path)
    if _has_withdrawn(sealed) and not _has_withdrawn(present):
        sealed = replace(sealed, events=tuple(event for event in sealed.events if not event.withdrawn))
        remarks.append(f"{ROLLED_BACK} The sealed copy still holds those that were rolled back here.")
    sealed, present = _as_said(sealed), _as_said(present)
    comparison = _compared(sealed, present)
    if is_migrated and not remarks and len(present.turns) < len(sealed.turns):
        remarks.append(f"{ROLLED_BACK} No seal shows a rollback, but one after the last would explain this.")
    elif is_migrated:
        remarks.insert(0, "Codex migrated it to its paginated form.")
    status: Status = comparison.verdict if comparison.verdict in ("edited", "inconclusive") else "rewritten"
    return Outcome(status, comparison, (*remarks, *(comparison.reasons if status == "inconclusive" else ())))


def _compared(sealed: Conversation, present: Conversation) -> Comparison:
    """`compare` must first make sure of the run, and of enough text. Here the run is known."""
    is_said_again = _begins_alike(sealed, present)
    found = Comparison("unchanged", 1.0, summary="All that was sealed is still there.")
    if is_said_again:
        changes = log_changes(sealed, present)
    else:
        found = compare(sealed, present, PixelInspector(ReadOptions()), _rules())
        changes = list(found.changes)
    if not _edits(changes):
        changes += changed_copies(sealed, present)
    if not _edits(changes) and not is_said_again and sealed.session.id and _is_read_in_full(present, sealed):
        changes += [*lost_messages(sealed, present), *_edits(log_changes(sealed, present))]
    changes = doubting_encodings(changes, sealed, present)
    found = replace(found, changes=tuple(changes), anomalies=present.anomalies)
    doubts = [change.reason or "A place is unclear." for change in changes if change.kind == "unclear"]
    reasons = tuple(dict.fromkeys((*found.reasons, *doubts, *_unread(sealed, present, is_said_again))))
    verdict = verdict_of(changes, reasons)
    if verdict == "edited":
        summary = f"The log differs from its seal in {counted(len(_edits(changes)), 'place')}."
        return replace(found, verdict=verdict, summary=summary, reasons=())
    if verdict == "inconclusive":
        summary = "It cannot be told whether the log still holds all that was sealed."
        return replace(found, verdict=verdict, summary=summary, reasons=reasons)
    return found


def _begins_alike(sealed: Conversation, present: Conversation) -> bool:
    """Whether every sealed message is there word for word. The last may have been streaming."""
    ones, others = _messages(sealed), _messages(present)
    if ones and len(others) >= len(ones) and sealed.turns and sealed.turns[-1].finished is False:
        kind, text = others[len(ones) - 1]
        others[len(ones) - 1] = kind, text[: len(ones[-1][1])]
    return ones == others[: len(ones)] and not _adds_to_a_finished_turn(sealed, present, len(ones))


def _adds_to_a_finished_turn(sealed: Conversation, present: Conversation, count: int) -> bool:
    said = [event for event in present.events if event.kind in _SAID][max(count - 1, 0) : count + 1]
    is_finished = bool(count and sealed.turns and sealed.turns[-1].finished)
    return is_finished and len(said) == 2 and said[0].turn == said[1].turn


def _messages(log: Conversation) -> list[tuple[str, str]]:
    kinds = _SAID if log.marks_speakers else (*_SAID, "row", "timer", "tool_call", "tool_output")
    return [(event.kind, " ".join(event.text.split())) for event in log.events if event.kind in kinds]


def _unread(sealed: Conversation, present: Conversation, is_said_again: bool) -> Iterator[str]:
    if sealed.format != present.format:
        yield f"It was sealed as {sealed.format} and now reads as {present.format}."
    if present.counts.damaged > sealed.counts.damaged:
        yield "Some of its records are now damaged."
    is_blank = not _messages(sealed) and not any(event.kind == "tool_call" for event in sealed.events)
    if is_blank and sealed.counts.unknown:
        yield "Its records are of unknown types, so they were not compared."
    thoughts = {text for kind, text in _messages(sealed) if kind == "reasoning"}
    if not is_said_again and thoughts - {text for _, text in _messages(present)}:
        yield "Some of the reasoning that was sealed is no longer there word for word."


def _edits(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.kind in EDITS]


def _is_read_in_full(present: Conversation, sealed: Conversation) -> bool:
    is_same = (present.format, present.session.id) == (sealed.format, sealed.session.id)
    now, then = present.counts, sealed.counts
    return is_same and now.damaged <= then.damaged and now.unknown <= then.unknown


def _has_withdrawn(log: Conversation) -> bool:
    return any(event.withdrawn for event in log.events)


def _as_said(log: Conversation) -> Conversation:
    """A turn that was rolled back and is still in the log is compared like any other."""
    return replace(log, events=tuple(replace(event, withdrawn=False) for event in log.events))


def _is_paginated(path: str) -> bool:
    with open_lines(path) as lines:
        return b'"history_mode":"paginated"' in next(lines, b"").replace(b" ", b"")


@cache
def _rules() -> Rules:
    return load_rules(None)
