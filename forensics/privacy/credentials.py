"""Hides keys, tokens, passwords and cookies. `patterns/credentials.toml` says what they look like.

A result quotes records in pieces, and a piece may lack the words that give a secret away. So secrets are
learnt from the whole records first, and then hidden wherever they or their parts turn up.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, islice, takewhile
from typing import TYPE_CHECKING, TypeVar

from forensics.errors import InputError
from forensics.findings.rule_files import credential_rules
from forensics.findings.rules import CREDENTIAL, Rule
from forensics.inputs.text import open_lines
from forensics.model.change import Change
from forensics.model.conversation import Conversation
from forensics.model.pane import Pane, Panes
from forensics.model.source import Box
from forensics.privacy.texts import values_in, with_texts
from forensics.transcripts.records import record_in
from forensics.transcripts.unescaping import flatten

if TYPE_CHECKING:
    from forensics.model.screen import Screen

T = TypeVar("T")
Span = tuple[int, int]

HIDDEN = "[credential]"
# No rule matches across it, so many texts can be searched at once.
_APART = "\n\0\n"
# A shorter secret, or one that is a plain word, is hidden only where a rule finds it.
_LEAST_CHARS = 8
_LEAST_PART_CHARS = 10
_NO_PLAIN_WORD = re.compile(r"[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z][!#$%^&*+]\w|\d{12}")
_PART = re.compile(rf"[\w+/=-]{{{_LEAST_PART_CHARS},}}")
_LEAST_LIKENESS = 80
_LINES_AT_ONCE = 200


class Credentials:
    """The secrets of the records that were read so far."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        """Of `rules`, those for credentials are added to ours."""
        self._own_rules = [rule for rule in rules if rule.kind == CREDENTIAL]
        # By their first characters.
        self._secrets: dict[str, set[str]] = {}
        self._all = ""

    def found_in(self, text: str) -> list[Span]:
        lowered = text.lower()
        rules = (*credential_rules(), *self._own_rules)
        return [span for rule in rules for span in rule.secrets(text, lowered)]

    def learn(self, conversation: Conversation) -> None:
        events = [event for event in conversation.events if event.kind != "instructions"]
        commands = (call.command for event in events for call in event.calls if call.command)
        self._learn(_APART.join((*(event.text for event in events), *commands)))

    def panes_of(self, screens: Iterable["Screen"]) -> Panes:
        """Learns the secrets that they show, too."""
        return {
            (each.path, each.time): Pane(
                each.panel,
                tuple(self._shown_in(each)),
                tuple((line.box, line.text) for line in each.lines if line.region == "conversation"),
            )
            for each in screens
        }

    def _shown_in(self, screen: "Screen") -> list[Box]:
        """The box of each word that shows a secret, or looks like a misreading of a known one."""
        words = [(word, index) for line in screen.lines for index, word in enumerate(line.words)]
        boxes = [word.box for word, _ in words if self._resembles_one(word.text)]
        # A secret may have been wrapped in its middle, or at the space before it.
        for wrap in ("\n", ""):
            texts = [(" " if index else wrap) + word.text for word, index in words]
            text, starts = "".join(texts), list(accumulate(map(len, texts), initial=0))
            for start, end in (*self.found_in(text), *self._known_in(text)):
                for (word, _), first, last in zip(words, starts, starts[1:], strict=False):
                    if first < end and start < last:
                        boxes.append(word.box)
                        self._add(text[max(first, start) : min(last, end)].strip())
        return list(dict.fromkeys(boxes))

    def hidden_in(self, result: T) -> T:
        """`result`, with `[credential]` for each secret in any of its texts."""
        texts: dict[str, None] = {}
        changed: set[str] = set()
        for value in values_in(result):
            if isinstance(value, str):
                texts[value] = None
            elif isinstance(value, Change):
                changed.update(self._secrets_changed_in(value))
        whole = _APART.join(texts)
        ruled = self._learn(whole)
        if not (ruled or changed or self._secrets):
            return result
        quoted = re.compile("|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in changed) or "(?!)")
        spans = [*ruled, *self._known_in(whole), *(match.span() for match in quoted.finditer(whole))]
        hidden = dict(_hide_each(texts, spans))
        return with_texts(result, lambda text: hidden.get(text, text)) if hidden else result

    def _secrets_changed_in(self, change: Change) -> Iterator[str]:
        """Even a plain word is a secret, if the words around the change say so."""
        for words in (change.before, change.after):
            text = f"{change.leading} {words} {change.trailing}"
            yield from (text[start:end] for start, end in self.found_in(text) if end - start > 3)

    def _learn(self, text: str) -> list[Span]:
        spans = self.found_in(text)
        for start, end in spans:
            self._add(text[start:end])
        return spans

    def _add(self, secret: str) -> None:
        if len(secret) >= _LEAST_CHARS and _NO_PLAIN_WORD.search(secret):
            alike = self._secrets.setdefault(secret[:_LEAST_CHARS], set())
            self._all += f"{secret}\n" * (secret not in alike)
            alike.add(secret)

    def _known_in(self, text: str) -> Iterator[Span]:
        """Each known secret, even if a quote cuts it short, and each word that is a part of one."""
        if not self._secrets:
            return
        for start in (at for at in range(len(text)) if text[at : at + _LEAST_CHARS] in self._secrets):
            for secret in self._secrets[text[start : start + _LEAST_CHARS]]:
                pairs = zip(secret, text[start : start + len(secret)], strict=False)
                end = start + len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
                if end - start == len(secret) or text[end : end + 1] in ("", "\n", "…"):
                    yield start, end
        for word in _PART.finditer(text):
            if _NO_PLAIN_WORD.search(word[0]) and word[0] in self._all:
                yield word.span()

    def _resembles_one(self, word: str) -> bool:
        if not (self._secrets and len(word) >= _LEAST_PART_CHARS and _NO_PLAIN_WORD.search(word)):
            return False
        from rapidfuzz import fuzz, process

        secrets = self._all.splitlines()
        return bool(
            process.extractOne(word, secrets, scorer=fuzz.partial_ratio, score_cutoff=_LEAST_LIKENESS)
        )


def without_credentials(result: T) -> T:
    """Any result, run or message, fit to show. A document brings the secrets of its records along."""
    return (getattr(result, "credentials", None) or Credentials()).hidden_in(result)


def first_credential_line(path: str) -> int | None:
    """The number of the first line of a log that holds a credential, anywhere in its records."""
    credentials, done = Credentials(), 0
    with suppress(InputError), open_lines(path) as lines:
        while texts := [_unescaped(line) for line in islice(lines, _LINES_AT_ONCE)]:
            if spans := credentials.found_in(_APART.join(texts)):
                ends = accumulate(len(text) + len(_APART) for text in texts)
                return done + 1 + sum(end <= min(spans)[0] for end in ends)
            done += len(texts)
    return None


def _unescaped(line: bytes) -> str:
    return flatten(record) if line.startswith(b"{") and (record := record_in(line)) else line.decode()


def _hide_each(texts: Iterable[str], spans: Iterable[Span]) -> Iterator[tuple[str, str]]:
    """Each text that has a secret, with its hidden form. `spans` are in the texts as joined by `_APART`."""
    waiting, offset = sorted(spans, reverse=True), 0
    for text in texts:
        pieces: list[str] = []
        at = 0
        while waiting and waiting[-1][0] < offset + len(text):
            start, end = (place - offset for place in waiting.pop())
            if start > at or not pieces:
                pieces += [text[at : max(start, 0)], HIDDEN]
            at = max(at, end)
        if pieces:
            yield text, "".join(pieces) + text[at:]
        offset += len(text) + len(_APART)
