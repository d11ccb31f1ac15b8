"""Finds the two frames between which a recording shows a change being made."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from forensics.model.change import Change, Moment
from forensics.model.source import Source

_SAME_MOMENT_SECONDS = 0.5
# A status line also goes just as a paragraph comes, but it reads nothing like it.
_LEAST_LIKENESS = 0.6


def around_the_rewrite(change: Change, timeline: Sequence[Moment]) -> tuple[Source, ...]:
    """The place before its words gave way to others, and after. Empty if no recording shows that."""
    places = (each for each in (change.before_source, change.after_source) if each and each.time is not None)
    for place in places:
        if change.replacement and change.replacement.source.path == place.path:
            return place, change.replacement.source
        # The transcript may have the first wording, and then the change is in the second.
        for new in (each for each in timeline if each.kind == "appeared" and _overlap(each.source, place)):
            if old := next((each for each in timeline if _gave_way(each, new)), None):
                return old.source, place
    return ()


def _overlap(one: Source, other: Source) -> bool:
    is_one_frame = (one.path, one.time) == (other.path, other.time)
    return bool(is_one_frame and one.box and other.box and one.box.overlaps(other.box))


def _gave_way(old: Moment, new: Moment) -> bool:
    return (
        (old.kind, old.source.path) == ("vanished", new.source.path)
        and abs(old.time - new.time) <= _SAME_MOMENT_SECONDS
        and Indel.normalized_similarity(old.text, new.text) >= _LEAST_LIKENESS
    )
