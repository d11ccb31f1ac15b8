"""A file that is not Unicode does not say what its bytes outside ASCII mean, so they prove no edit."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

from rapidfuzz.distance import Levenshtein

from forensics.compare.logs.words import doubted
from forensics.model.change import EDITS, Change
from forensics.model.conversation import Conversation


def doubting_encodings(changes: Iterable[Change], *records: object) -> list[Change]:
    """Turns a change into `unclear` if a wrong guess at a record's encoding could explain it."""
    guessed = next(
        (each for each in records if isinstance(each, Conversation) and each.guessed_encoding), None
    )
    if guessed is None:
        return list(changes)
    reason = (
        f"Not read: the encoding of {PurePath(guessed.path).name} was guessed ({guessed.guessed_encoding}), "
        "and another would give other letters. Save it as UTF-8."
    )
    return [
        replace(doubted(change, "read", reason), effects=())
        if change.kind in (*EDITS, "unclear") and _may_be_garbled(change.before, change.after)
        else change
        for change in changes
    ]


def _may_be_garbled(one: str, other: str) -> bool:
    """Digits are the same in every code page. A two-byte one can add or swallow a letter with each byte."""
    foreign = sum(not char.isascii() for char in one + other)
    digits, letters = ([re.sub(rest, "", text) for text in (one, other)] for rest in ("[^0-9]", "[^A-Za-z]"))
    return bool(foreign) and digits[0] == digits[1] and Levenshtein.distance(*letters) <= foreign
