"""Tells icons from words. An icon is read as one odd character, and is squarer and larger than a letter."""

import re

from forensics.model.screen import SURE, Word

_SHORT_WORD = re.compile(r"[-+#$;,(]\w|\w[\w.,:;)%]", re.ASCII)
_WRITTEN_SIGN = re.compile(r"[-–—•·●◦*+=/&$#%@~<>|\"'“”‘’()\[\]{}.,:;!?…→←≈≤≥×]+")
_CHEVRONS = ">›〉∨˅⌄^"
# A magnifier is a fine Q and a close button a fine X, but they keep more distance than a space.
_EMBLEMS = ("Q", "X", "O", "C", "G", "D")
_APART_EMS = 0.45
_LOWEST_EMS = 0.62
_SQUARE_WIDTHS_PER_HEIGHT = (0.8, 1.45)
_BRACKET_WIDTH_PER_HEIGHT = 0.6
_LARGE_HEIGHT_EMS = 0.88
_LARGE_WIDTH_EMS = 0.8
_MOST_LABEL_WORDS = 8
_DOUBTFUL = 0.6


def is_icon(words: list[Word], index: int, em: float, *, is_monospace: bool) -> bool:
    word, count = words[index], len(words)
    text, box = word.text, word.box
    if text == "└" or len(text) > 2 or (len(text) == 2 and min(word.confidences) > SURE):
        return False
    is_outer = index in (0, count - 1)
    beside = words[1 if index == 0 else index - 1].box if count > 1 else None
    is_apart = is_outer and (beside is None or box.shared_width(beside) < -_APART_EMS * em)
    if _SHORT_WORD.fullmatch(text) and not (is_apart and index == 0):
        return False
    narrowest, widest = _SQUARE_WIDTHS_PER_HEIGHT
    is_square = box.height > _LOWEST_EMS * em and narrowest < box.width / box.height < widest
    if text in _CHEVRONS and is_outer and count <= _MOST_LABEL_WORDS:
        # In a terminal or in code, it is a character.
        return not (is_monospace and text == ">" and index == 0)
    if _WRITTEN_SIGN.fullmatch(text):
        is_bracket = text in "{}[]" and box.width < _BRACKET_WIDTH_PER_HEIGHT * box.height
        is_lone = count == 1 and box.height > _LOWEST_EMS * em and not is_bracket
        return is_lone or (is_square and word.confidence < SURE)
    if text.isascii() and text.isalnum():
        is_large = box.height > _LARGE_HEIGHT_EMS * em and box.width > _LARGE_WIDTH_EMS * em
        is_emblem = is_large or (is_apart and text in _EMBLEMS)
        return (is_square and (is_emblem or word.confidence < SURE)) or (
            is_outer and word.confidence < _DOUBTFUL
        )
    return not text.isalpha() or word.confidence < SURE or (is_outer and len(text) == 1)
