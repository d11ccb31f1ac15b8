"""Finds the few runs that a screenshot could belong to, without measuring it against them all."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from forensics.identity.fingerprints import Fingerprint

# A phrase or number that more runs than this have is boilerplate, and a sample of them stands for all.
CROWD = 40
_RAREST_FEATURES = 60
_CAPTURED_WITHIN = timedelta(minutes=15)
_PARALLEL_CHATS = 8


@dataclass(frozen=True, slots=True)
class Candidate:
    """A run with a transcript. `span` is its start and end by the wall clock."""

    path: str
    fingerprint: Fingerprint
    span: tuple[datetime, datetime] | None = None


class RunIndex:
    def __init__(self, runs: Sequence[Candidate]) -> None:
        self.runs = runs
        self._having: defaultdict[int | str, list[int]] = defaultdict(list)
        for index, run in enumerate(runs):
            for feature in _features(run.fingerprint):
                if len(self._having[feature]) <= CROWD:
                    self._having[feature].append(index)
        self._spans = sorted((*run.span, index) for index, run in enumerate(runs) if run.span)

    def like(self, shot: Fingerprint) -> list[int]:
        """The runs that share the screenshot's rarest features. More than `CROWD` means "very many"."""
        holders = sorted((self._having[key] for key in _features(shot) if key in self._having), key=len)
        votes: defaultdict[int, float] = defaultdict(float)
        for runs in holders[:_RAREST_FEATURES]:
            for index in runs:
                votes[index] += 1 / len(runs)
        ranked = sorted(votes, key=lambda index: (-votes[index], index))[: CROWD + 1]
        return [run for place, run in enumerate(ranked) if place < 5 or votes[run] >= votes[ranked[0]] / 2]

    def on_screen_at(self, moment: datetime | None) -> list[int]:
        """The last run begun before `moment`, if recent, with any that were running alongside it."""
        last = bisect_right(self._spans, moment, key=lambda span: span[0]) if moment else 0
        recent = self._spans[max(last - _PARALLEL_CHATS, 0) : last]
        return [
            index
            for _, end, index in recent
            if moment and end >= recent[-1][0] and moment - end <= _CAPTURED_WITHIN
        ]


def _features(conversation: Fingerprint) -> list[int | str]:
    return [*conversation.numbers, *sorted(conversation.phrases), *sorted(conversation.test_ids)]
