"""How well one screenshot fits one run: what speaks for the pair, and what against."""

from dataclasses import dataclass

from forensics.identity.fingerprints import Fingerprint

# Below this share of a screenshot's answer, the run is another conversation, not an edited one.
LEAST_SHARED_WORDING = 0.6
_FEWEST_PHRASES = 4
# A full match of wording is worth about as much as four distinctive numbers.
_WORDING_POINTS = 5.0
_SHORT_TEXT_PHRASES = 20


@dataclass(frozen=True, slots=True)
class Fit:
    points: float
    # The share of the screenshot's phrases, the prompt's apart, that the run has too.
    wording: float
    shared: tuple[str, ...]
    # Numbers that the run lacks: `replaced` where it has another in the same place, else `absent`.
    replaced: tuple[str, ...]
    absent: tuple[str, ...]
    timer_agrees: bool | None
    same_test: bool | None

    @property
    def agreeing(self) -> int:
        return len(self.shared) + bool(self.timer_agrees)

    @property
    def doubt(self) -> float:
        """Points against. An edit seldom changes both a number and the timer; another run always does."""
        timer = 0 if self.timer_agrees is not False else 2 if self.replaced else 1
        return self._wrong_numbers + timer

    @property
    def is_plausible(self) -> bool:
        """Whether the screenshot could be of this run, edited or not."""
        few_wrong = self._wrong_numbers <= max(1, self.agreeing)
        return self.same_test is not False and self.wording >= LEAST_SHARED_WORDING and few_wrong

    @property
    def _wrong_numbers(self) -> float:
        return len(self.replaced) + len(self.absent) / 2


def measure(shot: Fingerprint, run: Fingerprint) -> Fit:
    common = shot.phrases & run.phrases
    answer = shot.phrases - run.prompt_phrases
    judged = answer if len(answer) >= _FEWEST_PHRASES else shot.phrases
    shared: list[str] = []
    replaced: list[str] = []
    absent: list[str] = []
    for number, places in shot.numbers.items():
        if number not in run.numbers:
            (absent if run.phrases.isdisjoint(places) else replaced).append(number)
        elif number not in run.prompt_numbers:
            shared.append(number)
    timer_agrees = _timers_agree(shot, run)
    points = _WORDING_POINTS * len(common) / max(len(shot.phrases), _SHORT_TEXT_PHRASES)
    # A short answer is outnumbered by the app's own words, so there it counts that the whole chat is shown.
    is_short = 0 < len(run.phrases - run.prompt_phrases) < _SHORT_TEXT_PHRASES
    shown = len(common) / len(run.phrases) if is_short and run.phrases - run.prompt_phrases <= common else 0
    return Fit(
        points + sum(map(_weight, shared)) + bool(timer_agrees),
        max(len(common & judged) / max(len(judged), _FEWEST_PHRASES), shown),
        tuple(shared),
        tuple(replaced),
        tuple(absent),
        timer_agrees,
        not shot.test_ids.isdisjoint(run.test_ids) if shot.test_ids and run.test_ids else None,
    )


def _weight(number: str) -> float:
    """Longer numbers less often agree by chance."""
    return {2: 0.5, 3: 1.0}.get(len(number), 1.5)


def _timers_agree(shot: Fingerprint, run: Fingerprint) -> bool | None:
    if not shot.timers or not run.timers:
        return None
    return any(low <= most and least <= high for low, high in shot.timers for least, most in run.timers)
