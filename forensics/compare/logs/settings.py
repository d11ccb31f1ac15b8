"""Compares the model and its level, turn by turn, since a later turn may choose others."""

from collections.abc import Iterator
from itertools import islice

from forensics.compare.logs.steps import Steps
from forensics.compare.logs.words import doubted
from forensics.inputs.text import open_lines
from forensics.model.change import Change
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source

_SETTINGS = {"model": "model:", "effort": "level:"}


def setting_changes(steps: Steps) -> Iterator[Change]:
    pairs = steps.paired("prose", "tool_call")
    for name, label in _SETTINGS.items():
        seen = set()
        for one, other in pairs:
            before, after = _setting(steps.before, one, name), _setting(steps.after, other, name)
            if before == after or (before, after) in seen or not before:
                continue
            seen.add((before, after))
            places = _place(before, one), _place(after, other)
            change = Change("changed" if after else "removed", before, after, *places, leading=label)
            if steps.share_format:
                yield change
            elif after and not _may_be_one_name(before, after):
                yield doubted(change, "comparable", "The two formats may have different names for it.")


def _setting(log: Conversation, event: Event, name: str) -> str:
    return (getattr(log.turns[event.turn], name) if event.turn < len(log.turns) else None) or ""


def _may_be_one_name(name: str, other: str) -> bool:
    shorter, longer = sorted(("".join(filter(str.isalnum, each.lower())) for each in (name, other)), key=len)
    return shorter in longer


def _place(value: str, event: Event) -> Source:
    """The last line that names the value, up to the event that it applies to."""
    if not value or event.source.line is None:
        return event.source
    quoted = f'"{value}"'.encode()
    with open_lines(event.source.path) as lines:
        found = [number for number, line in enumerate(islice(lines, event.source.line), 1) if quoted in line]
    return Source(event.source.path, found[-1]) if found else event.source
