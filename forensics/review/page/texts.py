"""The words that the page shows of a transcript, marked by how they compare with a capture."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from forensics.alignment import Index, filled, gaps
from forensics.errors import InputError
from forensics.inputs.files import discover
from forensics.model.change import Outcome, Phrase
from forensics.model.source import Source
from forensics.normalise import loose
from forensics.transcripts import read_transcript

_TRANSCRIPTS_KEPT = 32
_MESSAGES_SHOWN = 30
_MESSAGES_AHEAD = 2
# Of a stretch that was not compared.
_LONGEST_PROMPT_CHARS, _LONGEST_PROSE_CHARS = 400, 12_000
# What no app draws, and so only hinders the eye: citation marks, link targets, bold and code marks.
_UNDRAWN = re.compile(
    r"\ue200[^\ue201]{0,200}\ue201|\[([^\]\n]{1,300})\]\([^)\s]+\)|(\*\*|`)(?=[^\s`])(.{1,300}?)\2"
    r"|^[ \t]*```.*\n?",
    re.MULTILINE,
)
_WORD = re.compile(r"\S+\s*")

Part = tuple[str, Outcome]
Mark = tuple[Source, Outcome]


@dataclass(frozen=True, slots=True)
class Message:
    is_prompt: bool
    parts: Sequence[Part]


@dataclass(frozen=True, slots=True)
class Beside:
    """A transcript held against a capture. `marks` are on the capture."""

    messages: Sequence[Message]
    marks: Sequence[Mark] = ()
    # In how many places they differ, or None if they share no passage.
    differences: int | None = None


def as_compared(phrases: Iterable[Phrase]) -> list[Message]:
    """One record of a run, with what the comparison made of each word."""
    messages = [list(members) for _, members in groupby(phrases, lambda phrase: phrase.message)]
    return _excerpt([_message(each[0].is_prompt, map(_part, each)) for each in messages])


def beside_capture(files: Iterable[tuple[str, str]], shown: Sequence[tuple[str, Source]]) -> Beside | None:
    """`files` are the paths and hashes of a run's transcripts. None if one has changed or gone.

    This only guides the eye. The run is compared in earnest once a person has chosen it.
    """
    read = [_messages(*file) for file in files]
    if None in read:
        return None
    messages = [message for each in read for message in each or ()]
    words = [(at, word) for at, (_, text) in enumerate(messages) for word in _WORD.findall(text)]
    outcomes, marks, count = _aligned([word for _, word in words], shown)
    parts: list[list[Part]] = [[] for _ in messages]
    for (at, word), outcome in zip(words, outcomes, strict=True):
        parts[at].append((word, outcome))
    marked = [_message(is_prompt, each) for (is_prompt, _), each in zip(messages, parts, strict=True)]
    return Beside(_excerpt(marked), marks, count)


def shortened(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else f"{text[: most_chars // 2]}…{text[-most_chars // 2 :]}"


def _aligned(
    words: Sequence[str], shown: Sequence[tuple[str, Source]]
) -> tuple[list[Outcome], list[Mark], int | None]:
    """An outcome for each of `words`, the marks on what is `shown`, and the count of differences."""
    outcomes: list[Outcome] = ["not compared"] * len(words)
    # Bullets and other bare signs take no part.
    places = [at for at, word in enumerate(words) if loose(word)]
    shown = [each for each in shown if loose(each[0])]
    keys, others = [loose(text) for text, _ in shown], [loose(words[at]) for at in places]
    if not (pairs := filled(Index(others).chain(keys), keys, others)):
        return outcomes, [], None
    start, end = places[pairs[0][1]], places[pairs[-1][1]] + 1
    outcomes[start:end] = ["agrees"] * (end - start)
    # All that the capture shows should be in the transcript, while the transcript may well go on.
    lead, rest = min(pairs[0][0], pairs[0][1]), min(len(keys) - pairs[-1][0], len(others) - pairs[-1][1])
    bounded = [(-1, pairs[0][1] - lead - 1), *pairs, (len(keys), pairs[-1][1] + rest)]
    differing = [
        (own, other)
        for own, other in gaps(bounded)
        if "".join(keys[own.start : own.stop]) != "".join(others[other.start : other.stop])
    ]
    for at in (at for _, other in differing for at in other):
        outcomes[places[at]] = "differs"
    return outcomes, [(shown[at][1], "differs") for own, _ in differing for at in own], len(differing)


@lru_cache(_TRANSCRIPTS_KEPT)
def _messages(path: str, sha256: str) -> Sequence[tuple[bool, str]] | None:
    """Each prompt and each piece of prose, and which of the two it is."""
    for file in discover(path)[0]:
        with suppress(InputError):
            if file.sha256 == sha256:
                chat = read_transcript(file)
                said = (
                    each for each in chat.events if each.kind in ("prompt", "prose") and not each.withdrawn
                )
                return [
                    (False, _UNDRAWN.sub(r"\1\3", each.text))
                    if chat.markdown and each.kind == "prose"
                    else (each.kind == "prompt", each.text)
                    for each in said
                ]
    return None


def _part(phrase: Phrase) -> Part:
    return ("\n" if phrase.opens_line else " ") + phrase.text, phrase.outcome


def _message(is_prompt: bool, parts: Iterable[Part]) -> Message:
    """Neighbours with one outcome are joined, and the space around a mark stays outside it."""
    longest = _LONGEST_PROMPT_CHARS if is_prompt else _LONGEST_PROSE_CHARS
    joined: list[Part] = []
    for outcome, members in groupby(parts, lambda part: part[1]):
        text = "".join(text for text, _ in members)
        before, core, after = text.partition(text.strip() or " ")
        core = shortened(core, longest) if outcome == "not compared" else core
        joined += [(before, "not compared"), (core, outcome), (after, "not compared")]
    return Message(is_prompt, joined[1:-1])


def _excerpt(messages: Sequence[Message]) -> list[Message]:
    """From just before the first message that was compared, or else the last ones."""
    compared = (at for at, each in enumerate(messages) if any(o != "not compared" for _, o in each.parts))
    start = min(next(compared, len(messages)) - _MESSAGES_AHEAD, len(messages) - _MESSAGES_SHOWN)
    return list(messages[max(start, 0) :][:_MESSAGES_SHOWN])
