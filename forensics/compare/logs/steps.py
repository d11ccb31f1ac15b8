"""Pairs the messages, calls and outputs of one log with those of another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from forensics.alignment import Pair, common, gaps
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source

_KINDS = ("prompt", "prose", "tool_call", "tool_output")
_LIKENESS_CHARACTERS = 400
_LEAST_LIKENESS = 0.6
_MOST_CANDIDATES = 10_000


@dataclass(frozen=True, slots=True)
class Steps:
    """`pairs` holds places in `ones` and `others`, in the order of `ones`."""

    before: Conversation
    after: Conversation
    ones: Sequence[Event]
    others: Sequence[Event]
    pairs: Sequence[Pair]

    @property
    def share_format(self) -> bool:
        return self.before.format == self.after.format

    def paired(self, *kinds: str) -> list[tuple[Event, Event]]:
        return [(self.ones[at], self.others[to]) for at, to in self.pairs if self.ones[at].kind in kinds]

    def lost(self) -> Iterator[tuple[Event, Source]]:
        """Each step that only the earlier log has, with the place in the later one where it would stand."""
        return _unpaired(self.ones, self.others, dict(self.pairs), Source(self.after.path))

    def inserted(self) -> Iterator[tuple[Event, Source]]:
        """As `lost`, the other way round, without what follows the earlier log's end."""
        partners = {to: at for at, to in self.pairs}
        shared = self.others[: max(partners, default=0)]
        return _unpaired(shared, self.ones, partners, Source(self.before.path))


def pair_steps(before: Conversation, after: Conversation) -> Steps:
    ones, others = (
        [event for event in log.events if event.kind in _KINDS and not event.stored]
        for log in (before, after)
    )
    shared_ids = _unique_ids(ones) & _unique_ids(others)
    keys, other_keys = ([_key(event, shared_ids) for event in side] for side in (ones, others))
    pairs = _earliest(common(keys, other_keys), keys, other_keys)
    moved = list(_moved(pairs, keys, other_keys))
    taken, other_taken = {at for at, _ in moved}, {to for _, to in moved}
    for one, other in list(gaps([(-1, -1), *pairs, (len(ones), len(others))])):
        for kind in _KINDS:
            left = [at for at in one if ones[at].kind == kind and at not in taken and not ones[at].withdrawn]
            right = [to for to in other if others[to].kind == kind and to not in other_taken]
            pairs += _reworded(left, right, ones, others)
    return Steps(before, after, ones, others, sorted(pairs + moved))


def _unique_ids(events: Sequence[Event]) -> set[tuple[str, str | None]]:
    counts = Counter((event.kind, event.call_id) for event in events if event.call_id)
    return {key for key, count in counts.items() if count == 1}


def _key(event: Event, shared_ids: set[tuple[str, str | None]]) -> str:
    if (event.kind, event.call_id) in shared_ids:
        return f"{event.kind}#{event.call_id}"
    return f"{event.kind}:{hash(tuple(event.text.split()))}"


def _earliest(pairs: Sequence[Pair], keys: list[str], other_keys: list[str]) -> list[Pair]:
    """A later turn can repeat a step word for word. The first copy is then the partner."""
    found: list[Pair] = []
    for at, _ in pairs:
        found.append((at, other_keys.index(keys[at], found[-1][1] + 1 if found else 0)))
    return found


def _moved(pairs: Sequence[Pair], keys: list[str], other_keys: list[str]) -> Iterator[Pair]:
    """Calls that ran side by side may be logged in another order."""
    partners = dict(pairs)
    taken = set(partners.values())
    spare = defaultdict(list)
    for to, key in enumerate(other_keys):
        if to not in taken and key.startswith("tool_"):
            spare[key].append(to)
    last = max(taken, default=0)
    for at, key in enumerate(keys):
        # Without an id, a like step past the earlier log's end is a later turn's own.
        if at not in partners and spare[key] and ("#" in key or spare[key][0] < last):
            yield at, spare[key].pop(0)


def _reworded(
    left: list[int], right: list[int], ones: Sequence[Event], others: Sequence[Event]
) -> list[Pair]:
    """Steps of one kind, between the same two agreeing steps."""
    if len(left) == len(right):
        return list(zip(left, right, strict=True))
    found: list[Pair] = []
    for at in left if len(left) * len(right) <= _MOST_CANDIDATES else ():
        start = ones[at].text[:_LIKENESS_CHARACTERS]
        likeness = {
            to: Indel.normalized_similarity(start, others[to].text[:_LIKENESS_CHARACTERS])
            for to in right
            if not found or to > found[-1][1]
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= _LEAST_LIKENESS:
            found.append((at, best))
    return found


def _unpaired(
    events: Sequence[Event], others: Sequence[Event], partners: dict[int, int], start: Source
) -> Iterator[tuple[Event, Source]]:
    place = others[0].source if others else start
    for at, event in enumerate(events):
        if at in partners:
            place = others[partners[at]].source
        elif not event.withdrawn:
            yield event, place
