"""Groups screenshots that fit no transcript into runs of their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from forensics.identity.fingerprints import Fingerprint
from forensics.identity.fit import measure
from forensics.model.source import Problem
from forensics.study.pairing.captures import Shot, neighbours_of
from forensics.study.pairing.index import Candidate, RunIndex
from forensics.study.pairing.manifest import FILE_NAME
from forensics.study.run import Run

_FEWEST_SHARED_NUMBERS = 2
_FEWEST_SHARED_PHRASES = 6


def runs_without_transcript(foreign: Sequence[Shot], doubtful: Sequence[Shot]) -> list[list[Shot]]:
    """Each group shows a Test ID and has a `foreign` screenshot, which no transcript can account for."""
    shots = [*foreign, *doubtful]
    place = {shot.path: index for index, shot in enumerate(shots)}
    groups = [[index] for index in range(len(shots))]
    fingerprints = [shot.fingerprint for shot in shots]
    alike = RunIndex([Candidate(shot.path, shot.fingerprint) for shot in shots])
    neighbours = neighbours_of(shots)
    links = [(a, b, False) for a, shot in enumerate(shots) for b in alike.like(shot.fingerprint)]
    links += [(a, place[path], True) for a, shot in enumerate(shots) for path in neighbours[shot.path]]
    for a, b, adjacent in links:
        first, second = groups[a], groups[b]
        if first is second or _conflict(fingerprints[first[0]], fingerprints[second[0]]):
            continue
        if _overlap(shots[a].fingerprint, shots[b].fingerprint, adjacent):
            fingerprints[first[0]] = fingerprints[first[0]].joined(fingerprints[second[0]])
            first += second
            for member in second:
                groups[member] = first
    return [
        [shots[member] for member in sorted(group)]
        for index, group in enumerate(groups)
        if index == min(group) and index < len(foreign) and fingerprints[group[0]].test_ids
    ]


def possibly_rewritten(runs: Sequence[Run]) -> Iterator[Problem]:
    """A transcript in which most numbers were changed reads as another run, and its edits would go unseen."""
    unpictured: defaultdict[str | None, list[str]] = defaultdict(list)
    for run in runs:
        if not run.screenshots and run.identity.test_id:
            unpictured[run.identity.test_id].append(PurePath(run.path).name)
    for run in runs:
        names = unpictured[run.identity.test_id]
        is_vouched_for = all(pairing.method in ("manifest", "decision") for pairing in run.pairings)
        if names and not run.transcript and not is_vouched_for:
            listed = ", ".join(names[:3]) + " and more" * (len(names) > 3)
            yield Problem(
                run.path,
                f"fits no transcript, and counts as a run of its own. Yet {run.identity.test_id} has no "
                f"screenshot for {listed}. Say whose it is with `forensics review`, or in {FILE_NAME}.",
            )


def _conflict(a: Fingerprint, b: Fingerprint) -> bool:
    fit = measure(a, b)
    return bool(fit.replaced) or fit.same_test is False or fit.timer_agrees is False


def _overlap(a: Fingerprint, b: Fingerprint, adjacent: bool) -> bool:
    """Shared wording alone is not enough, since the reports of different runs share most of theirs."""
    fit = measure(a, b)
    if len(a.phrases & b.phrases) < _FEWEST_SHARED_PHRASES:
        return False
    both_start_a_run = fit.same_test is not None
    return fit.agreeing >= _FEWEST_SHARED_NUMBERS or (adjacent and (fit.agreeing > 0 or not both_start_a_run))
