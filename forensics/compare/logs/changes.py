"""Runs each comparison of two logs, and withholds the edits that the pair cannot prove."""

from dataclasses import replace

from forensics.compare.logs.links import link_changes
from forensics.compare.logs.settings import setting_changes
from forensics.compare.logs.steps import pair_steps
from forensics.compare.logs.tools import changes_across_formats, changes_within_format
from forensics.compare.logs.words import doubted, whole_change
from forensics.model.change import EDITS, Change
from forensics.model.conversation import Conversation
from forensics.normalise import exact

_MESSAGES = ("prompt", "prose")


def log_changes(before: Conversation, after: Conversation) -> list[Change]:
    """Empty where either is a paste. What only one format records is no change, and nor is a later turn."""
    if not (before.marks_speakers and after.marks_speakers):
        return []
    steps = pair_steps(before, after)
    changes = [*setting_changes(steps), *link_changes(steps)]
    if before.records_calls and after.records_calls:
        changes += changes_within_format(steps) if steps.share_format else changes_across_formats(steps)
    return [_checked(change, before, after) if change.kind in EDITS else change for change in changes]


def lost_messages(before: Conversation, after: Conversation) -> list[Change]:
    """The prompts and answers that have no counterpart at all. Only for two states of one file."""
    known = {event.text for event in before.events}
    new_words = exact("".join(e.text for e in after.events if e.kind in _MESSAGES and e.text not in known))
    changes = []
    for event, place in pair_steps(before, after).lost():
        if event.kind in _MESSAGES:
            change = whole_change("removed", event.text, event.source, place)
            if exact(event.text) in new_words:
                changes.append(doubted(change, "ordered", "Its words now stand in another message."))
            else:
                changes.append(_checked(change, before, after))
    return changes


def _checked(change: Change, before: Conversation, after: Conversation) -> Change:
    if before.format == after.format and before.session.id != after.session.id:
        return doubted(change, "comparable", "The two logs are of different sessions.")
    lacking, other = (after, before) if change.kind == "removed" else (before, after)
    if change.kind != "changed" and "anchored" not in change.proof and _unread(lacking) > _unread(other):
        return doubted(change, "read", "It may be in a record of the other log that could not be read.")
    return replace(change, proof=(*change.proof, "comparable", "ordered"))


def _unread(log: Conversation) -> int:
    return log.counts.damaged + log.counts.unknown
