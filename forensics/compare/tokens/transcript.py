"""A transcript as the words that an app would draw from it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from forensics.compare.tokens.markdown import EXTRAS, STRUCK, DrawnLine, drawn_lines
from forensics.compare.tokens.screenshots import OTHER_SCRIPT
from forensics.compare.tokens.token import SPEECH, Extra, Side, Token, numbered, word_spans
from forensics.labels import Labels
from forensics.model.conversation import Conversation, Event
from forensics.normalise import SYMBOLS

_PICTOGRAPH = re.compile(f"(?![{SYMBOLS}])[\u2190-\u2bff\U0001f000-\U0001faff]")
_PLACEHOLDERS = dict.fromkeys(map(ord, (*EXTRAS, STRUCK)))
# The readers know Latin and CJK letters only.
_OTHER_SCRIPT = re.compile("(?=[^\\W\\d_])[\u0370-\u1dff\u1f00-\u1fff\ua000-\ud7ff\ufb50-\ufeff]")
_FORMULA = re.compile(r"\\[a-zA-Z]{2,}[{_^]|\$\$|\\(?:times|approx|cdot|div|[lg]eq?|sum|pi|left|right)\b")


def archived_side(conversation: Conversation, labels: Labels) -> Side:
    is_log = conversation.marks_speakers
    kinds = {*SPEECH, "reasoning", "timer"} | (set() if is_log else {"row", "tool_output"})
    tokens: list[Token] = []
    for message, event in enumerate(conversation.events):
        if event.kind in kinds:
            # What was rolled back may have been on screen before that. Like reasoning, it need not be.
            event = replace(event, kind="reasoning") if event.withdrawn else event
            first_unit = tokens[-1].unit + 1 if tokens else 0
            is_markdown = conversation.markdown and event.kind != "tool_output"
            tokens += _message_tokens(event, message, first_unit, is_log, is_markdown)
        if tokens and (event.kind == "gap" or (event.shortened and event.kind in kinds)):
            tokens[-1].extras_after += ("omission",)
    tool_texts = [
        text
        for event in conversation.events
        if event.kind not in SPEECH
        for text in (event.text, *(call.command or call.query or call.url or "" for call in event.calls))
    ]
    return Side(
        "log" if is_log else "paste",
        numbered(tokens),
        labels,
        conversation.format,
        tool_texts,
        conversation.records_calls,
    )


def _message_tokens(event: Event, message: int, unit: int, is_log: bool, is_markdown: bool) -> list[Token]:
    starts = list(accumulate((len(line) + 1 for line in event.text.split("\n")), initial=0))
    tokens: list[Token] = []
    waiting: tuple[Extra, ...] = ()
    # Apps show what the user typed with its entities as they are.
    text = (
        event.text.replace("&", "&amp;")
        if is_markdown and event.kind == "prompt" and "`" not in event.text
        else event.text
    )
    for line in drawn_lines(text, is_markdown=is_markdown):
        start = starts[min(line.number, len(starts) - 1)]
        blank = Token("", event.source_of(start, start + 1), event.kind, message, event.turn, unit)
        blank.unit += 0 if is_log else line.number
        blank.is_final = event.kind == "prose" and (bool(event.final) or not is_log)
        blank.table_row = None if line.table_row is None else (message << 20) + line.table_row
        for token in _line_tokens(line, blank):
            if token.key:
                token.extras_before += waiting
                tokens.append(token)
                waiting = ()
                continue
            # A line of signs or of a lone citation has no word of its own to carry it.
            waiting += token.extras_before
            if tokens:
                tokens[-1].text = f"{tokens[-1].text} {token.text}".strip()
                tokens[-1].extras_after += token.extras_before
    return tokens


def _line_tokens(line: DrawnLine, like: Token) -> Iterator[Token]:
    for place, (start, end, is_numbering) in enumerate(word_spans(line.text, has_markers=not line.is_code)):
        word = line.text[start:end]
        first_letter = next(
            (at for at, char in enumerate(word) if char.isalnum() or char in SYMBOLS), len(word)
        )
        yield Token(
            word.translate(_PLACEHOLDERS).strip(),
            like.source,
            like.kind,
            like.message,
            like.turn,
            like.unit,
            opens="" if place else "block" if line.opens_block else "line",
            is_final=like.is_final,
            is_numbering=is_numbering,
            is_code=line.is_code,
            is_struck=STRUCK in word or "~~" in word,
            is_item=line.is_item,
            table_row=like.table_row,
            extras_before=_extras_in(word[:first_letter]),
            extras_after=_extras_in(word[first_letter:]),
            hidden="folded or drawn as a picture" if line.is_optional else _unreadable(word, line),
        )


def _extras_in(text: str) -> tuple[Extra, ...]:
    if text.isascii():
        return ()
    return tuple(EXTRAS.get(char, "icon") for char in text if char in EXTRAS or _PICTOGRAPH.match(char))


def _unreadable(word: str, line: DrawnLine) -> str | None:
    if not line.is_code and _FORMULA.search(word) and ":\\" not in word:
        return "a formula"
    return OTHER_SCRIPT if not word.isascii() and _OTHER_SCRIPT.search(word) else None
