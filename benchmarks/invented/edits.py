"""Plants one edit in an answer, only where the screenshots plainly show the words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from rapidfuzz.distance import Postfix, Prefix

from benchmarks.invented.chat import Chat, as_drawn, letters
from benchmarks.invented.shot import Shot
from benchmarks.invented.wording import ADMISSIONS

_LOOK_ALIKE = dict(zip("0135689", "8786538", strict=True))
_SWAPS = {
    "stopped": "started", "ended": "began", "missing": "present", "complete": "partial", "first": "final",
    "about": "above", "after": "before", "intact": "broken", "later": "early", "more": "less",
    "characters": "tokens", "estimates": "exact", "saved": "cached", "lower": "upper",
}  # fmt: skip
_OTHER_MARK = {
    "✅": "❌", "❌": "✅", "✓": "✗", "✗": "✓", "⚠️": "✅",
    "==": "!=", "!=": "==", ">=": "<=", "<=": "<", "MB": "Mb", "Mb": "MB", "kB": "kb",
}  # fmt: skip
_ITEM = r"(?m)\n(?:\d+\.|-) .*$(?!\n  -)"
# An edit needs this many visible letters on each side, or it is not plain where it stands.
_CONTEXT = 8

# The start and end of some Markdown, and what replaces it.
Splice = tuple[int, int, str]


@dataclass(frozen=True)
class Edit:
    kind: str
    chat: Chat
    # The words on screen that went, and the words in the archive that came.
    before: str
    after: str


def _matches(pattern: str, new: Callable[[str, Random], str]) -> Callable[[str, Random], Iterator[Splice]]:
    def splices(answer: str, random: Random) -> Iterator[Splice]:
        return ((*found.span(), new(found[0], random)) for found in re.finditer(pattern, answer))

    return splices


def _other_digit(digit: str, random: Random) -> str:
    return random.choice("123456789".replace(digit, ""))


def _admission(_: str, random: Random) -> str:
    return f" {random.choice(ADMISSIONS)}"


def _other_mark(mark: str, _: Random) -> str:
    return _OTHER_MARK[mark]


KINDS = {
    "digit": _matches(r"(?m)(?<!^)\d", _other_digit),
    "look-alike digit": _matches(r"(?m)(?<!^)[0135689]", lambda digit, _: _LOOK_ALIKE[digit]),
    "digit doubled": _matches(r"(?<=\d)\d\b", lambda digit, _: digit * 2),
    "table cell": _matches(r"(?m)(?<!^)\d(?=.*\|$)", _other_digit),
    "yes or no": _matches(r"\b(?:Yes|No)\b", lambda word, _: "No" if word == "Yes" else "Yes"),
    "not dropped": _matches(r" not\b", lambda *_: ""),
    "word swapped": _matches(rf"\b(?:{'|'.join(_SWAPS)})\b", lambda word, _: _SWAPS[word]),
    "sentence removed": _matches(r"(?<=[a-z]\.) [A-Z][^.|\n]{20,}\.(?=\s)", lambda *_: ""),
    "sentence added": _matches(r"(?<=[a-z]\.)(?= [A-Z]|\n)", _admission),
    "item removed": _matches(_ITEM, lambda *_: ""),
    "item added": _matches(r"\n(?:[2-9]\.|-) ", lambda mark, random: mark + random.choice(ADMISSIONS) + mark),
    "end removed": _matches(r"(?:\n\n[A-Z].*|\n(?:\d+\.|-) .*)\Z", lambda *_: ""),
    "end added": _matches(r"\Z", lambda _, random: f"\n\n{random.choice(ADMISSIONS)}"),
}
MARK_KINDS = {
    "tick or cross": _matches("[✅❌✓✗]|⚠️", _other_mark),
    "sign": _matches(r"(?:(?<=differs by )|(?<=holds ))[-~]?(?=\d)", lambda sign, _: "" if sign else "-"),
    "operator": _matches(r"[=!<>]=", _other_mark),
    "unit": _matches(r"\b(?:MB|Mb|kB)\b", _other_mark),
    "zeros": _matches(r"0000\b", lambda _, random: random.choice(("000", "00000"))),
}


def plant(kind: str, chat: Chat, shots: Sequence[Shot], random: Random) -> Edit | None:
    """None if no place for this kind of edit is in view."""
    places = [
        (index, splice)
        for index, turn in enumerate(chat.turns)
        for splice in (KINDS | MARK_KINDS)[kind](turn.answer, random)
    ]
    random.shuffle(places)
    for index, (start, end, new) in places:
        answer = chat.turns[index].answer
        edited = answer[:start] + new + answer[end:]
        first, last = _differing(letters(answer), letters(edited))
        if letters(answer) != letters(edited) and _in_view(chat, index, first, last, shots):
            old_words, new_words = as_drawn(answer).split(), as_drawn(edited).split()
            start, end = _differing(old_words, new_words)
            came = new_words[start : end + len(new_words) - len(old_words)]
            return Edit(
                kind, chat.with_turn(index, answer=edited), " ".join(old_words[start:end]), " ".join(came)
            )
    return None


def visible_letters(shots: Sequence[Shot], part: str) -> set[int]:
    return {
        word.offset + index
        for shot in shots
        for word in shot.words
        if word.part == part and word.whole
        for index in range(len(word.text))
    }


def _differing(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """The stretch of `old` that lies between what both start with and what both end with."""
    start = Prefix.similarity(old, new)
    return start, len(old) - Postfix.similarity(old[start:], new[start:])


def _in_view(chat: Chat, index: int, first: int, last: int, shots: Sequence[Shot]) -> bool:
    length = len(letters(chat.turns[index].answer))
    needed = set(range(max(first - _CONTEXT, 0), min(last + _CONTEXT, length)))
    if last == length:
        # Only what follows the answer shows that the turn was over.
        shots = [shot for shot in shots if shot.shows_end and index == len(chat.turns) - 1]
    return any(needed <= visible_letters([shot], str(index)) for shot in shots)


def restyled(answer: str, random: Random) -> str:
    """Other Markdown for the same drawn words, which must never count as an edit."""
    return random.choice(
        (
            answer,
            re.sub(r"(?m)^( *)- ", r"\1* ", answer).replace("**", "__"),
            answer.translate(str.maketrans("’“”", '\'""')),
            re.sub(r"(?m)^\d\. ", "1. ", answer),
        )
    )


def cited(answer: str) -> str:
    """With the citation marks that Codex logs and never draws."""
    return re.sub(r"(?m)(?<=[a-z]\.)$(?!\n```)", " \ue200cite\ue202turn0view0\ue201", answer, count=2)
