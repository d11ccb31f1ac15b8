"""Finds the changes behind each moment of a recording, so that its timeline can show their words."""

from collections.abc import Sequence

from forensics.model.change import Change, Moment
from forensics.model.source import Source
from forensics.report.changes import Entry


def changes_at(moment: Moment, entries: Sequence[Entry]) -> list[tuple[Entry, bool]]:
    """The edits and questions in its lines. Each comes with whether these lines replaced its words."""
    weighty = (entry for entry in entries if entry.tone != "display_only")
    return [
        (entry, is_replacement)
        for entry in weighty
        if (is_replacement := _replaces(moment, entry.change)) or _holds(moment, entry.change)
    ]


def _replaces(moment: Moment, change: Change) -> bool:
    new = change.replacement
    return bool(new and new.text and moment.kind == "appeared" and _overlap(moment.source, new.source))


def _holds(moment: Moment, change: Change) -> bool:
    if any(_overlap(moment.source, place) for place in (change.before_source, change.after_source)):
        return True
    # Lines that went together may have been read in different frames.
    new = change.replacement
    return bool(
        new and (moment.kind, moment.time, moment.source.path) == ("vanished", new.time, new.source.path)
    )


def _overlap(one: Source, other: Source | None) -> bool:
    is_same_frame = other is not None and (one.path, one.time) == (other.path, other.time)
    return bool(other and is_same_frame and one.box and other.box and one.box.overlaps(other.box))
