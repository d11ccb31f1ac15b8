"""One line of the conversation, over all the key frames that show it."""

from collections import Counter
from dataclasses import dataclass

from forensics.model.screen import SURE, Role
from forensics.model.source import Box
from forensics.recordings.sightings import Sighting
from forensics.recordings.tracking import REST_SECONDS
from forensics.recordings.wording import is_disturbed


@dataclass(eq=False)
class Entry:
    sightings: list[Sighting]
    # Where it would stand in the latest view, which may be far outside the frame.
    box: Box
    vanished: bool = False

    @property
    def last(self) -> Sighting:
        return self.sightings[-1]

    @property
    def best(self) -> Sighting:
        """A whole reading that most frames agree on. Of those the latest, which its neighbours share."""
        votes = Counter(sighting.key for sighting in self.sightings if sighting.is_whole)
        return max(
            reversed(self.sightings),
            key=lambda sighting: (
                sighting.is_whole,
                "sliced" not in sighting.line.flaws,
                not any(is_disturbed(sighting.line, other.line) for other in self.sightings),
                votes[sighting.key],
                all(word.confidence >= SURE for word in sighting.line.words),
                round(sighting.line.confidence * 50),
            ),
        )

    @property
    def role(self) -> Role | None:
        votes = Counter(each.line.role for each in self.sightings if each.line.role and each.is_whole)
        # A bubble whose top has scrolled away looks like an answer.
        if 3 * votes["prompt"] >= votes.total() > 0:
            return "prompt"
        return votes.most_common(1)[0][0] if votes else self.last.line.role

    @property
    def is_prose(self) -> bool:
        return self.role in ("prose", None) and not self.last.is_tick

    @property
    def since(self) -> float:
        return self.sightings[0].since

    @property
    def seconds(self) -> float:
        return self.last.until - self.since

    @property
    def has_rested(self) -> bool:
        return self.seconds >= REST_SECONDS or any(sighting.has_rested for sighting in self.sightings)

    @property
    def is_sliced(self) -> bool:
        return all("sliced" in sighting.line.flaws for sighting in self.sightings)
