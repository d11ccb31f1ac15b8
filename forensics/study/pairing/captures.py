"""Screenshots as pairing sees them, and which were taken one after another."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import PurePath

from forensics.identity.fingerprints import Fingerprint

_LEAST_PHRASES = 12
_ONE_SCROLL = timedelta(seconds=90)
_SERIAL = re.compile(r"(.*?)(\d{1,9})(\D*)")


@dataclass(frozen=True, slots=True)
class Shot:
    path: str
    fingerprint: Fingerprint
    taken: datetime | None = None
    # False for a picture in which no line of a conversation was read.
    shows_a_chat: bool = True
    # True for one of several parts of a recording.
    is_stretch: bool = False

    @property
    def has_a_chats_words(self) -> bool:
        """An empty chat's greeting, or a glimpse of another window, has fewer."""
        return len(self.fingerprint.phrases) >= _LEAST_PHRASES


def neighbours_of(shots: Sequence[Shot]) -> dict[str, list[str]]:
    """For each path, the shots just before and after it: by capture time, else by a serial number."""
    timed = sorted((shot.taken, shot.path) for shot in shots if shot.taken)
    pairs = [(a, b) for (early, a), (late, b) in pairwise(timed) if late - early <= _ONE_SCROLL]
    numbered = sorted(
        ((str(PurePath(shot.path).parent), match[1], match[3]), int(match[2]), shot.path)
        for shot in shots
        if not shot.taken and (match := _SERIAL.fullmatch(PurePath(shot.path).stem))
    )
    pairs += [(a[2], b[2]) for a, b in pairwise(numbered) if a[0] == b[0] and b[1] - a[1] == 1]
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for earlier, later in pairs:
        neighbours[earlier].append(later)
        neighbours[later].append(earlier)
    return neighbours
