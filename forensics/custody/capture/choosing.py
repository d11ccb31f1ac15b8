"""Decides which stills show a run. Any other may be private, and another run's would pass for an edit."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from forensics.custody.capture.answer import Answer
from forensics.custody.capture.stills import (
    Still,
    StillReader,
    settled_part,
    stops_in_a_word,
    without_repeats,
)
from forensics.identity.fingerprints import Fingerprint
from forensics.identity.fit import measure
from forensics.model.conversation import Conversation
from forensics.screens.stitching.wording import key_of
from forensics.study.pairing.assignment import Paired, pair
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.index import Candidate

# Characters that two stills must share for one to go on from the other.
_LEAST_SHARED = 24


def showing(stills: Sequence[Still], run: Fingerprint, rivals: Sequence[Candidate]) -> list[Still]:
    """`rivals` are the other runs that the user may have looked at meanwhile."""
    shots = [
        Shot(str(at), still.fingerprint, datetime.fromtimestamp(still.time))
        for at, still in enumerate(stills)
    ]
    times = [shot.taken for shot in shots if shot.taken]
    own = Candidate("", run, (min(times), max(times)) if times else None)
    outcomes = pair(shots, [own, *(replace(rival, span=None) for rival in rivals)], {})
    runs = {stills[int(at)]: each.run for at, each in outcomes.items() if isinstance(each, Paired)}
    for known, still in (*pairwise(stills), *pairwise(reversed(stills))):
        if runs.get(known) == 0 and still not in runs and _goes_on_from(known, still, run):
            runs[still] = 0
    return [still for still in stills if runs.get(still) == 0]


def _goes_on_from(known: Still, still: Still, run: Fingerprint) -> bool:
    """Tool cards have no wording to pair by, but they scroll into view beside lines that have."""
    lines = {key_of(line.text) for line in known.whole_lines}
    new = [line for line in still.whole_lines if key_of(line.text) not in lines]
    shared = sum(len(key) for line in still.whole_lines if (key := key_of(line.text)) in lines)
    is_foreign = still.fingerprint.phrases - run.phrases - known.fingerprint.phrases
    says_more = bool(is_foreign) and any(line.role in ("prompt", "prose", None) for line in new)
    return shared >= _LEAST_SHARED and not says_more and not measure(still.fingerprint, run).replaced


def to_keep(
    stills: Sequence[Still], log: Conversation, answer: Answer, ended: float, reader: StillReader
) -> list[Still]:
    """Those that add something, each without what was still being written."""
    kept, stops = [], stops_in_a_word(log)
    furthest = max((answer.span(still).stop for still in stills), default=0)
    for still in without_repeats(stills):
        screen, is_final = still.screen, still.time >= ended and answer.span(still).stop == furthest
        box = screen.panel and settled_part(screen, screen.panel, stops)
        if is_final or (
            box and screen.height - box.bottom < (screen.text_size or 0) and not screen.ends_blank
        ):
            kept.append(still)
        elif box:
            kept.append(reader.shortened(still, box))
    return [still for still in kept if still.screen.conversation_lines]
