"""Undoes the usual slips of OCR, and the wrapping of lines, in the words and numbers that rules look for."""

from collections.abc import Iterable
from functools import cache

import regex

from forensics.findings.passage import Match, Passage

_LOOK_ALIKES = {
    "l": "[lI1|]",
    "i": "[il1í]",
    "o": "[o0]",
    "e": "[ec]",
    "c": "[ce]",
    "s": "[s5]",
    "m": "(?:m|rn)",
    "_": "[_ ]{0,2}",
    " ": r"\s*",
}
_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("⋯"): ord("…"), ord("。"): ord(".")}
AS_DIGITS = str.maketrans("OoIl|SB", "0011158")
_DIGITLIKE = r"(?=[OoIl|SB,]*\d)[\dOoIl|SB](?:[\dOoIl|SB]|,(?=[\dOo]{3}))*+"
# Only where a marker has a number, so that words and names stay as they were read.
_NUMBER = (
    rf"(?<=(?:lines|wordlim|count|position|lineno)\W{{0,4}}|\bL){_DIGITLIKE}(?![a-z])"
    rf"|(?<![A-Za-z\d]){_DIGITLIKE}(?=\s*(?:tokens|bytes|chars|characters|lines)\b)"
)
_SPLIT_NUMBER = r"(?<=(?:…|\.\.)\d+)\n(?=\d+\s*(?:tokens|chars))"
_SPLIT_NAME = r"(?<=[A-Z]_[A-Z_]*)\n(?=_|[A-Z]+_[A-Z])|(?<=[A-Z]_[A-Z_]*_)\n(?=[A-Z\d])"


def repair(passage: Passage, words: Iterable[str]) -> None:
    passage.text = passage.text.translate(_WIDE)
    passage.straighten_quotes()
    for word in words:
        passage.rewrite(_misread(word), lambda match, word=word: _respelled(match, word))  # type: ignore[misc]
    passage.rewrite(regex.compile(_SPLIT_NAME), lambda match: "")
    passage.rewrite(regex.compile(_SPLIT_NUMBER), lambda match: "")
    passage.rewrite(regex.compile(_NUMBER), lambda match: match[0].translate(AS_DIGITS))


@cache
def _misread(word: str) -> regex.Pattern[str]:
    letters = (_LOOK_ALIKES.get(letter, regex.escape(letter)) for letter in word.lower())
    return regex.compile(r"\n?".join(letters), regex.IGNORECASE)


def _respelled(match: Match, word: str) -> str:
    """Keeps the case of the first letter, which some rules go by."""
    return match[0][0] + word[1:] if match[0][0].lower() == word[0].lower() else word
