"""Accounts for the ink of a number: each digit and sign needs its blot, and each blot its character.

The recogniser drops a minus sign or one of many zeros with confidence. Counting blots does not.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal

from forensics.compare.proof.place import Place
from forensics.compare.tokens.layout import band_of
from forensics.compare.tokens.screenshots import box_of, seen
from forensics.compare.tokens.token import Token, text_of
from forensics.model.pixels import Inspector
from forensics.model.source import Box
from forensics.normalise import plain_signs

_NUMBER = re.compile(r"([-~+]?)(L?\d(?:[\d,.]*\d)?%?)[.,;]?")
# Shares of a digit's height.
_DIGIT_HEIGHT = 0.82
_WIDEST_DIGIT = 1.0
_SIGN_DISTANCE = 0.35


def wording_by_ink(place: Place) -> Literal["own", "rival"] | None:
    """Which of two spellings of a number the blots bear out, if they bear out just one."""
    own, rival = _outline(text_of(place.own)), _outline(text_of(place.rival))
    if len(place.own) != 1 or not (own and rival) or own == rival:
        return None
    if (above := place.anchor(-1)) and not above.text[-1].isalnum() and above.text[-1] not in ".,:;)":
        return None
    inked = _inked_outline(place.own[0], place.inspector)
    return "own" if inked == own else "rival" if inked == rival else None


def has_unread_ink(token: Token, inspector: Inspector) -> bool:
    """Whether a number has a sign, or a digit in a run, that its reading lacks."""
    read = _outline(token.text)
    if token.hidden or token.is_numbering or not read or not (inked := _inked_outline(token, inspector)):
        return False
    has_run = re.search(r"(\d)\1", token.text) is not None
    is_longer = inked.replace("0", "") == read.replace("0", "") and len(inked) > len(read)
    return inked == f"-{read}" or (has_run and is_longer)


def _outline(text: str) -> str | None:
    """0 for each digit, a dot for each separator, and a dash for a sign."""
    number = _NUMBER.fullmatch(plain_signs(text))
    return number and "-" * len(number[1]) + re.sub(r"[\w%]", "0", number[2]).replace(",", ".")


def _inked_outline(token: Token, inspector: Inspector) -> str | None:
    """None where digits touch or break up, so that they cannot be counted."""
    screen, line, _, _ = glimpse = seen(token)
    box = box_of(token)
    patch = inspector.patch(screen, band_of(line, glimpse.em, box.left - 1, box.right + 1), line.box)
    height = max((blot.height for blot in patch.blots), default=0)
    digits = [blot for blot in patch.blots if blot.height >= _DIGIT_HEIGHT * height]
    if patch.disturbance or not digits or not _are_whole(digits[: -1 if "%" in token.text else None], height):
        return None
    first = digits[0]
    signs = [blot for blot in patch.blots if blot.right <= first.left]
    if len(signs) > 1 or not all(_is_sign(sign, first) for sign in signs):
        return None
    inner = (blot for blot in patch.blots if first.left <= blot.left <= digits[-1].left)
    return "-" * len(signs) + "".join("0" if blot in digits else "." for blot in inner)


def _are_whole(digits: Sequence[Box], height: int) -> bool:
    """Two that touch are too wide, and the halves of a broken one lie closer than digits do."""
    steps = [right.middle_x - left.middle_x for left, right in pairwise(digits)]
    is_even = not steps or min(steps) > max(0.62 * median(steps), 0.5 * height)
    return is_even and all(digit.width <= _WIDEST_DIGIT * height for digit in digits)


def _is_sign(blot: Box, digit: Box) -> bool:
    is_midway = digit.top + 0.25 * digit.height < blot.middle_y < digit.bottom - 0.2 * digit.height
    return is_midway and blot.width >= blot.height and digit.left - blot.right < _SIGN_DISTANCE * digit.height
