"""Whether two readings say the same. Likeness alone never decides: `L305` is much like `L385`."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein

from forensics.model.screen import SURE, Line

# Shapes that no font at a recording's size keeps apart.
_ONE_SHAPE = str.maketrans("I|O‘’“”–—−", "ll0''\"\"---")
_LINK_TARGET = re.compile(r"\]\s?\(.*?(?:\)|$)")
# Letters, digits, a number's sign and point, operators, and ticks and crosses. No Markdown.
_MEANING = re.compile(r"[^\W_]|[-+~≈<>](?=\d)|(?<=\d)[.,](?=\d)|[=%≠≤≥✓✔✗✘✅❌⚠]")
_RUNNING_TIMER = re.compile(r"(?:\S{1,2} |\W*)[A-Z][a-z]+ing\b.{0,40}\b\d+(?:\.\d)?\s?(?:[hms]|min|sec)\b")
_ALIKE = 60


def key_of(text: str) -> str:
    return "".join(text.split()).translate(_ONE_SHAPE)


def gist_of(text: str) -> str:
    """What is left of a line whether or not its Markdown has been rendered."""
    return "".join(_MEANING.findall(_LINK_TARGET.sub("", text).replace("|", " ").translate(_ONE_SHAPE)))


def are_alike(one: Line, other: Line) -> bool:
    first, second = key_of(one.text), key_of(other.text)
    if is_disturbed(one) or is_disturbed(other):
        # Under a cover, letters drop out.
        return LCSseq.similarity(first, second) >= _ALIKE / 100 * min(len(first), len(second))
    return fuzz.ratio(first, second) >= _ALIKE


def firmly_differ(one: Line, other: Line) -> bool:
    """Whether they differ in meaning at some place where both are whole and surely read."""
    (first, first_sure), (second, second_sure) = _characters(one), _characters(other)
    if gist_of(one.text) == gist_of(other.text):
        return False
    edits = [edit for edit in Levenshtein.opcodes(first, second) if edit.tag != "equal"]
    return any(
        gist_of(first[edit.src_start : edit.src_end + 1])
        != gist_of(second[edit.dest_start : edit.dest_end + 1])
        and all(first_sure[max(edit.src_start - 1, 0) : edit.src_end + 1])
        and all(second_sure[max(edit.dest_start - 1, 0) : edit.dest_end + 1])
        for edit in edits
    )


def counts_seconds(text: str) -> bool:
    return _RUNNING_TIMER.match(text) is not None


def is_running_timer(line: Line) -> bool:
    return line.role in ("row", "timer") and counts_seconds(line.text)


def is_disturbed(line: Line) -> bool:
    return "covered" in line.flaws


def _characters(line: Line) -> tuple[str, list[bool]]:
    sure = [
        score >= SURE and not line.hides(index)
        for index, word in enumerate(line.words)
        for score in word.confidences
    ]
    return "".join(word.text for word in line.words).translate(_ONE_SHAPE), sure
