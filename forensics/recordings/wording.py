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
_ALIKE = 60
_SCATTERED = 3
_TALLER = 1.3


def key_of(text: str) -> str:
    return "".join(text.split()).translate(_ONE_SHAPE)


def gist_of(text: str) -> str:
    """What is left of a line whether or not its Markdown has been rendered."""
    return "".join(_MEANING.findall(_LINK_TARGET.sub("", text).replace("|", " ").translate(_ONE_SHAPE)))


def are_alike(one: Line, other: Line) -> bool:
    first, second = key_of(one.text), key_of(other.text)
    if is_disturbed(one, other) or is_disturbed(other, one):
        # Beside a pointer, letters drop out.
        return LCSseq.similarity(first, second) >= _ALIKE / 100 * min(len(first), len(second))
    return fuzz.ratio(first, second) >= _ALIKE


def firmly_differ(one: Line, other: Line) -> bool:
    """Whether they differ in meaning at some place where both are whole and surely read."""
    (first, first_sure), (second, second_sure) = _characters(one), _characters(other)
    if gist_of(one.text) == gist_of(other.text) or _is_marked(one, other) or _is_marked(other, one):
        return False
    edits = [edit for edit in Levenshtein.opcodes(first, second) if edit.tag != "equal"]
    if is_disturbed(one, other) or is_disturbed(other, one):
        # A pointer upsets the reading of the whole line, where an edit is in one place.
        edits = edits if len(edits) < _SCATTERED else []
    return any(
        gist_of(first[edit.src_start : edit.src_end + 1])
        != gist_of(second[edit.dest_start : edit.dest_end + 1])
        and all(first_sure[max(edit.src_start - 1, 0) : edit.src_end + 1])
        and all(second_sure[max(edit.dest_start - 1, 0) : edit.dest_end + 1])
        for edit in edits
    )


def _is_marked(line: Line, other: Line) -> bool:
    """A bullet, spinner or corner before a row is read now as a letter and now as a sign."""
    first, _, rest = line.text.partition(" ")
    return (
        line.role in ("row", "tool_output")
        and len(first) == 1
        and first.isalpha()
        and gist_of(rest) == gist_of(other.text)
    )


def is_disturbed(line: Line, other: Line) -> bool:
    """Whether something lies on it, or has made it taller than another reading of the line."""
    return "covered" in line.flaws or line.box.height > _TALLER * other.box.height


def _characters(line: Line) -> tuple[str, list[bool]]:
    sure = [
        score >= SURE and not line.hides(index)
        for index, word in enumerate(line.words)
        for score in word.confidences
    ]
    return "".join(word.text for word in line.words).translate(_ONE_SHAPE), sure
