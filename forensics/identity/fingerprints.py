"""A conversation's fingerprint: its phrases, numbers and timers, small enough to hold for a whole study."""

import re
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from forensics.identity.mentions import find_test_ids
from forensics.model.conversation import TIMER_SLACK_SECONDS, Conversation, Event
from forensics.privacy.chats import prompt_text

_NEVER_DRAWN = re.compile(r"\]\([^)\s]{0,2000}\)|\ue200[^\ue201]{0,200}\ue201|^[ \t]*(?:```|~~~).*", re.M)
# One-digit numbers are mostly list marks. Scripts without spaces give a token a character.
_TOKEN = re.compile(r"(?P<number>\d{1,3}(?:,\d{3})+|\d{2,})|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_A_NUMBER = "#"
_USUAL_STREAMING = 18.0


@dataclass(frozen=True, slots=True)
class Fingerprint:
    # Hashes of three tokens in a row, with every number blanked, so that an edited digit breaks none.
    phrases: frozenset[int] = frozenset()
    # Each number, with the phrases that it stands in the middle of.
    numbers: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    prompt_phrases: frozenset[int] = frozenset()
    # Every run of a test repeats these, so they tell none from another.
    prompt_numbers: frozenset[str] = frozenset()
    # For each turn, the least and the most seconds that its timer can show.
    timers: tuple[tuple[float, float], ...] = ()
    test_ids: frozenset[str] = frozenset()

    def joined(self, other: "Fingerprint") -> "Fingerprint":
        return Fingerprint(
            self.phrases | other.phrases,
            {**other.numbers, **self.numbers},
            self.prompt_phrases | other.prompt_phrases,
            self.prompt_numbers | other.prompt_numbers,
            self.timers + other.timers,
            self.test_ids or other.test_ids,
        )


def fingerprint_of(conversation: Conversation) -> Fingerprint:
    phrases: set[int] = set()
    prompt_phrases: set[int] = set()
    numbers: dict[str, tuple[int, ...]] = {}
    events = [event for event in conversation.events if event.kind in ("prompt", "prose")]
    tokens = [(token, event.kind) for event in events for token in _tokens(event, conversation.markdown)]
    words = ["", *(_A_NUMBER if token.isdecimal() else token for token, _ in tokens), ""]
    for index, (token, kind) in enumerate(tokens):
        phrase = zlib.crc32(" ".join(words[index : index + 3]).encode())
        if 0 < index < len(tokens) - 1:
            (prompt_phrases if kind == "prompt" else phrases).add(phrase)
        if token.isdecimal() and len(numbers.get(token, ())) < 8:
            numbers[token] = (*numbers.get(token, ()), phrase)
    return Fingerprint(
        frozenset(phrases | prompt_phrases),
        numbers,
        frozenset(prompt_phrases - phrases),
        frozenset(token for token, kind in tokens if kind == "prompt" and token.isdecimal()),
        _timers(conversation),
        frozenset(name.upper() for name in find_test_ids(prompt_text(conversation))),
    )


def _tokens(event: Event, is_markdown: bool) -> list[str]:
    text = _NEVER_DRAWN.sub(" ", event.text) if is_markdown else event.text
    if not event.doubtful:
        text = unicodedata.normalize("NFKC", text)
    return [
        # A number that OCR was unsure of is no evidence either way.
        _A_NUMBER
        if match["number"] and event.doubtful.intersection(range(*match.span()))
        else match[0].replace(",", "").casefold()
        for match in _TOKEN.finditer(text)
    ]


def _timers(conversation: Conversation) -> tuple[tuple[float, float], ...]:
    logged = tuple(
        ((turn.answer_after or turn.seconds - _USUAL_STREAMING) - TIMER_SLACK_SECONDS, turn.seconds + 1)
        for turn in conversation.turns
        if turn.seconds is not None
    )
    shown = (event.seconds for event in conversation.events if event.kind == "timer")
    return logged or tuple((seconds, seconds) for seconds in shown if seconds is not None)
