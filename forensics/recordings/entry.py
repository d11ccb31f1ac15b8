"""One line of the conversation, over all the key frames that show it."""

from collections import Counter
from dataclasses import dataclass

from forensics.model.screen import SURE, Role
from forensics.model.source import Box
from forensics.recordings.sightings import Sighting
from forensics.recordings.tracking import REST_SECONDS, TICK_SECONDS
from forensics.screens.stitching.wording import are_alike

_LEAST_CHARACTERS = 4


@dataclass(eq=False)
class KnownLine:
    sightings: list[Sighting]
    # Where it would stand in the latest view, which may be far outside the frame.
    box: Box
    vanished_at: float | None = None
    # The last sighting at the time of choosing, and the best.
    _chosen: tuple[Sighting, Sighting] | None = None

    @property
    def vanished(self) -> bool:
        return self.vanished_at is not None

    @property
    def last(self) -> Sighting:
        return self.sightings[-1]

    @property
    def best(self) -> Sighting:
        """A whole reading that most frames agree on. Of those the latest, which its neighbours share."""
        if self._chosen is None or self._chosen[0] is not self.last:
            votes = Counter(sighting.key for sighting in self.sightings if sighting.is_whole)
            self._chosen = (
                self.last,
                max(
                    reversed(self.sightings),
                    key=lambda sighting: (
                        sighting.is_whole,
                        "sliced" not in sighting.line.flaws,
                        not sighting.is_garbled,
                        votes[sighting.key],
                        all(word.confidence >= SURE for word in sighting.line.words),
                        round(sighting.line.confidence * 50),
                    ),
                ),
            )
        return self._chosen[1]

    @property
    def role(self) -> Role | None:
        votes = Counter(each.line.role for each in self.sightings if each.line.role and each.is_whole)
        # A bubble whose top has scrolled away looks like an answer.
        if 3 * votes["prompt"] >= votes.total() > 0:
            return "prompt"
        role = votes.most_common(1)[0][0] if votes else self.last.line.role
        return "row" if role in ("prose", None) and self._is_status else role

    @property
    def _is_status(self) -> bool:
        """Whatever it looks like, a line that spun or shimmered until it vanished was the app's own."""
        is_animated = any(track.series.is_animated for track in self.last.tracks)
        return self.vanished and is_animated and self.last.seconds <= TICK_SECONDS

    @property
    def is_prose(self) -> bool:
        return self.role in ("prose", None) and not self.last.is_tick

    @property
    def since(self) -> float:
        return next(
            each.since for each in self.sightings if each is self.best or are_alike(each.line, self.best.line)
        )

    @property
    def seconds(self) -> float:
        return self.last.until - self.since

    @property
    def has_rested(self) -> bool:
        return self.seconds >= REST_SECONDS or any(sighting.has_rested for sighting in self.sightings)

    @property
    def is_speck(self) -> bool:
        """Next to nothing of it was ever plainly seen. Mostly it is the pointer, read as a letter."""
        line = self.best.line
        plain = sum(len(word.text) for word in line.words if not word.hidden and word.confidence >= SURE)
        if self.best.is_whole:
            return not plain and len(line.text) < _LEAST_CHARACTERS
        return plain < _LEAST_CHARACTERS

    @property
    def is_sliced(self) -> bool:
        return all("sliced" in sighting.line.flaws for sighting in self.sightings)
