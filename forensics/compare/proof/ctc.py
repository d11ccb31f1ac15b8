"""How well a wording fits what the recogniser saw: the CTC forward algorithm, over folded characters."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from forensics.normalise import fold, plain_signs

Frames = Sequence[Mapping[str, float]]
"""For each position along a crop, the likeliest characters and their probabilities. "" is none."""

IMPOSSIBLE = 500.0
_BEAM = 24
_LEAST_CHANCE = 1e-7
_FAINTEST_PATH = 1e-13


def cost(frames: Frames, text: str, marks: str = "") -> float:
    """Minus the log of the chance that the frames spell `text`, in nats.

    Spaces, punctuation and case are free, except for the `marks` that are in dispute.
    """
    target = "".join(_spelt(char, marks) for char in text)
    # Keyed by how much of `target` is spelt, and by the last character, since CTC merges repeats.
    states: dict[tuple[int, str], float] = {(0, ""): 1.0}
    total = 0.0
    for frame in frames:
        # Any character that is not listed has at most this chance. Granting it that favours `text`.
        floor = max(min(frame.values()), _LEAST_CHANCE)
        choices = [
            (char, _spelt(char, marks), chance) for char, chance in frame.items() if chance > 2 * floor
        ]
        following: dict[tuple[int, str], float] = defaultdict(float)
        for (done, last), weight in states.items():
            for char, folded, chance in choices:
                if char == last or not folded:
                    following[done, char] += weight * chance
                elif target.startswith(folded, done):
                    following[done + len(folded), char] += weight * chance
            following[done, ""] += 2 * weight * floor
            if done < len(target):
                following[done + 1, ""] += 2 * weight * floor
        kept = sorted(following.items(), key=itemgetter(1), reverse=True)[:_BEAM]
        most = kept[0][1]
        total -= math.log(most)
        states = {state: weight / most for state, weight in kept if weight > _FAINTEST_PATH * most}
    chance = sum(weight for (done, _), weight in states.items() if done == len(target))
    return min(total - math.log(chance), IMPOSSIBLE) if chance else IMPOSSIBLE


@lru_cache(maxsize=4096)
def _spelt(char: str, marks: str) -> str:
    parts = plain_signs(char)
    return "".join(part if part in marks else "".join(filter(str.isalnum, fold(part))) for part in parts)
