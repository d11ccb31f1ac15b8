"""Pairs screenshots with runs: by content first, then by capture time and by the screenshot next to it.

A wrong pair would be reported as an edit, so a run must lead its closest rival by more than the
points against it. The model label in the composer is not used: it shows the model that is selected now,
which need not be the one that answered.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import PurePath

from forensics.identity.fit import LEAST_SHARED_WORDING, Fit, measure
from forensics.study.pairing.captures import Shot, neighbours_of
from forensics.study.pairing.index import CROWD, Candidate, RunIndex
from forensics.study.run import Pairing

_LEAST_LEAD = 0.9
_TIME_POINTS = 1.25
# Together they outweigh another run of the page, which still has the number that was edited in this one.
_TIME_AND_TIMER_POINTS = 2.25
_NEIGHBOUR_POINTS = 1.0
# With nothing against it, a neighbour also outweighs a sentence that only rivals have.
_UNDOUBTED_NEIGHBOUR_POINTS = 3.0
# With nothing but wording to go on, it must be nearly exact or far ahead.
_CLOSE_WORDING = 0.85
_WIDE_LEAD = 2.0
_CLOCK_SLACK = timedelta(minutes=5)
_ROUNDS = 12


@dataclass(frozen=True, slots=True)
class Paired:
    run: int
    pairing: Pairing


@dataclass(frozen=True, slots=True)
class Unpaired:
    reason: str
    # True if no transcript could be its run's; False if one might be.
    is_foreign: bool


@dataclass(frozen=True, slots=True)
class _Contender:
    run: int
    fit: Fit
    by_time: bool
    by_neighbour: bool

    @property
    def circumstance(self) -> float:
        if not self.fit.is_plausible:
            return 0
        neighbour = _NEIGHBOUR_POINTS if self.fit.doubt else _UNDOUBTED_NEIGHBOUR_POINTS
        time = _TIME_AND_TIMER_POINTS if self.fit.timer_agrees else _TIME_POINTS
        return time * self.by_time + neighbour * self.by_neighbour

    @property
    def points(self) -> float:
        return self.fit.points + self.circumstance


def pair(
    shots: Sequence[Shot], runs: Sequence[Candidate], settled: Mapping[str, Paired]
) -> dict[str, Paired | Unpaired]:
    """The outcome for each screenshot. Those in `settled` keep theirs, and help to place the rest."""
    outcomes: dict[str, Paired | Unpaired] = dict(settled)
    neighbours = neighbours_of(shots)
    known = list(runs)
    index = RunIndex(known)
    waiting = [shot for shot in shots if shot.path not in settled]
    fresh = [shot for shot in shots if shot.path in settled]
    for _ in range(_ROUNDS):
        # What a paired screenshot shows is its run's too, even where the transcript was edited.
        for shot in fresh:
            for run in _runs_of([shot.path], outcomes):
                known[run] = replace(known[run], fingerprint=known[run].fingerprint.joined(shot.fingerprint))
        outcomes |= {s.path: _judge(s, index, _runs_of(neighbours[s.path], outcomes)) for s in waiting}
        fresh = [shot for shot in waiting if isinstance(outcomes[shot.path], Paired)]
        waiting = [shot for shot in waiting if isinstance(outcomes[shot.path], Unpaired)]
        if not fresh:
            break
    return outcomes


def _runs_of(paths: Iterable[str], outcomes: Mapping[str, Paired | Unpaired]) -> set[int]:
    return {outcome.run for path in paths if isinstance(outcome := outcomes.get(path), Paired)}


def _judge(shot: Shot, index: RunIndex, beside: set[int]) -> Paired | Unpaired:
    alike, timely = index.like(shot.fingerprint), index.on_screen_at(shot.taken)
    contenders = []
    for run in dict.fromkeys([*alike, *timely, *sorted(beside)]):
        fit = measure(shot.fingerprint, index.runs[run].fingerprint)
        if len(alike) > CROWD and fit.timer_agrees:
            # Among so many, others that were not measured have such a timer too.
            fit = replace(fit, points=fit.points - 1)
        contenders.append(_Contender(run, fit, run in timely, run in beside))
    contenders.sort(key=lambda contender: (contender.fit.same_test is False, -contender.points))
    best = next((contender for contender in contenders if contender.fit.is_plausible), None)
    if best is None:
        return Unpaired(_why_foreign(shot, contenders, index), is_foreign=True)
    rivals = [other for other in contenders if other is not best and other.fit.same_test is not False]
    lead = best.points - (rivals[0].points if rivals else 0)
    if _is_firm(shot, best, lead, rivals, index):
        return Paired(best.run, _pairing(shot, best, lead))
    return Unpaired(_why_doubtful(best, lead, rivals, index), is_foreign=False)


def _is_firm(shot: Shot, best: _Contender, lead: float, rivals: list[_Contender], index: RunIndex) -> bool:
    run, fit = index.runs[best.run], best.fit
    too_early = bool(shot.taken and run.span and shot.taken < run.span[0] - _CLOCK_SLACK)
    has_peer = any(index.runs[rival.run].fingerprint.test_ids == run.fingerprint.test_ids for rival in rivals)
    if fit.doubt and not has_peer:
        # No other run of this test shows how much of the wording they would all share.
        lead = min(lead, fit.agreeing + best.circumstance)
    if not fit.agreeing and not best.circumstance and fit.wording < _CLOSE_WORDING and lead < _WIDE_LEAD:
        return False
    return lead >= _LEAST_LEAD + fit.doubt + too_early


def _pairing(shot: Shot, best: _Contender, lead: float) -> Pairing:
    fit = best.fit
    clues = [f"shares {fit.wording:.0%} of its wording"]
    clues += [f"shares the numbers {', '.join(fit.shared[:6])}"] * bool(fit.shared)
    clues += ["its timer agrees"] * bool(fit.timer_agrees)
    clues += ["was taken during the run or just after"] * best.by_time
    clues += ["was taken next to another of the run's screenshots"] * best.by_neighbour
    if lead - best.circumstance >= _LEAST_LEAD + fit.doubt or not best.circumstance:
        return Pairing(shot.path, "content", "; ".join(clues))
    return Pairing(shot.path, "time" if best.by_time else "neighbour", "; ".join(clues))


def _why_foreign(shot: Shot, contenders: list[_Contender], index: RunIndex) -> str:
    if not shot.fingerprint.phrases:
        return "no prompt or answer could be read in it"
    if not contenders or contenders[0].fit.wording < LEAST_SHARED_WORDING:
        return "no transcript has its wording"
    if contenders[0].fit.same_test is False:
        return f"no transcript has its Test ID, {min(shot.fingerprint.test_ids)}"
    return f"it reads like {_name(contenders[0], index)}, but {_differences(contenders[0].fit)}"


def _why_doubtful(best: _Contender, lead: float, rivals: list[_Contender], index: RunIndex) -> str:
    if rivals and lead < _LEAST_LEAD:
        return f"it fits {_name(best, index)} no better than {_name(rivals[0], index)}"
    return f"it may be of {_name(best, index)}, but {_differences(best.fit)}"


def _differences(fit: Fit) -> str:
    lacking = ", ".join((*fit.replaced, *fit.absent)[:6])
    if lacking:
        return f"shows numbers which that run lacks ({lacking})"
    return "its timer differs" if fit.timer_agrees is False else "too little in it is that run's alone"


def _name(contender: _Contender, index: RunIndex) -> str:
    return PurePath(index.runs[contender.run].path).name
