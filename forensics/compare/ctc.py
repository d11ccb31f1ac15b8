"""How well a wording fits what the recogniser saw: the CTC forward algorithm, over folded characters."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from forensics.normalise import fold, symbols

Frames = Sequence[Mapping[str, float]]
"""For each position along a crop, the likeliest characters and their probabilities. "" is none."""

IMPOSSIBLE = 500.0
_BEAM = 24
_LEAST_CHANCE = 1e-7
_FAINTEST_PATH = 1e-13
_NUMBER_SIGNS = frozenset(".,:/-+~<>$€£±%")


def best_reading(frames: Frames) -> str:
    return "".join(char for char, _ in groupby(max(frame, key=frame.__getitem__) for frame in frames))


def cost(frames: Frames, text: str) -> float:
    """Minus the log of the chance that the frames spell `text`, in nats.

    Spaces and ordinary punctuation are free. A sign is not where it would change a number.
    """
    target, barred = _target(text)
    # By symbols spelt and last character: its repeat in the next frame is the same character.
    states: dict[tuple[int, str], float] = {(0, ""): 1.0}
    total = 0.0
    for frame in frames:
        # Any character that is not listed has at most this chance. Granting it that favours `text`.
        floor = max(min(frame.values()), _LEAST_CHANCE)
        choices = [(char, fold(char), chance) for char, chance in frame.items() if chance > 2 * floor]
        following: dict[tuple[int, str], float] = defaultdict(float)
        for (done, last), weight in states.items():
            for char, folded, chance in choices:
                if char == last or not (folded.isalnum() or folded in barred[done]):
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


def _target(text: str) -> tuple[str, list[frozenset[str]]]:
    """The telling symbols, and before each (and after the last) the signs that must not be passed over."""
    target, barred = "", []
    between = ""
    is_digit = [char.isdigit() for char in text for _ in fold(char)]
    after_digit = False
    for (symbol, tells), digit in zip([*symbols(text), ("", True)], [*is_digit, False], strict=True):
        if not tells:
            between += symbol
            continue
        if digit and after_digit and not between:
            signs = _NUMBER_SIGNS
        else:
            signs = frozenset(("-+~<>$€£±" if digit else "") + "%" * after_digit) - set(between)
        barred.append(signs | {symbol} if symbol in _NUMBER_SIGNS else signs)
        target, between, after_digit = target + symbol, "", digit
    return target, barred
