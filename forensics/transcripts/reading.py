"""Tells a transcript's format by its content, and hands it to that format's reader."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from forensics.errors import InputError
from forensics.inputs.files import InputFile
from forensics.inputs.text import (
    NotATranscript,
    line_numbers,
    open_lines,
    parse_json,
    read_whole,
    split_text,
    without_half_characters,
)
from forensics.limits import MEBIBYTE
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.transcripts.builder import ConversationBuilder, Format, Watcher
from forensics.transcripts.formats import JSON_FORMATS, JSONL_FORMATS, TEXT_FORMATS, load
from forensics.transcripts.pasted import unwrapped
from forensics.transcripts.records import record_in, records_among_zeros, records_in
from forensics.transcripts.values import objects_of

_HEAD_LINES = 200
_JSON_START = re.compile(rb'\s*(?://.*\n\s*)*(?P<fence>```\w*\s+)?(?P<json>\{\s*["}]|\[\s*[\[{])')
_TRANSCRIPT_KEY = re.compile(rb'"(?:requests|steps|prompts|schema|payload)"')
_OTHER_DOCUMENTS = (
    (
        re.compile(rb"(?:\s*+#.*+)*+\s*+\[\[(?:run|rule)\]\]"),
        "is a manifest or a file of rules, not a transcript.",
    ),
    (
        re.compile(rb"(?i)\s*<(?:!doctype html|html|\?xml|svg)"),
        "is HTML or XML, not a transcript. Check the file.",
    ),
)
# What copying from a terminal or a web page leaves in a text.
_TERMINAL_CODES = re.compile(rb"\x1b\[[\d;]*m")
_NO_BREAK_SPACE = "\u00a0".encode()
_COLUMN_NAME = re.compile(r"[\w .()/%#-]{0,40}")


def read_transcript(file: InputFile, watcher: Watcher | None = None, *, inherit: bool = True) -> Conversation:
    """Raises `NotATranscript` for a file of another kind, and `InputError` for one that cannot be read.

    Without `inherit`, a Codex fork or revert gives only the turns in its own file.
    """
    guesses: list[str] = []
    conversation = _read(file, watcher, guesses.append, inherit=inherit)
    if not guesses:
        return conversation
    remedy = "If a quote looks garbled, save it as UTF-8."
    note = Problem(file.path, f"is not UTF-8, so its encoding was guessed: {guesses[0]}. {remedy}")
    return replace(conversation, guessed_encoding=guesses[0], notes=(*conversation.notes, note))


def _read(
    file: InputFile, watcher: Watcher | None, on_guess: Callable[[str], object], *, inherit: bool
) -> Conversation:
    with open_lines(file.path, on_guess) as stream:
        head = _head(stream)
        lines = chain(head, stream)
        filled = [line for line in head if line.strip(b"\0 \t\r\n")]
        records = [record for line in filled for record in records_among_zeros(line)]
        # A chat that quotes a log line is still a chat.
        if len(records) * 2 >= len(filled):
            for form in load(JSONL_FORMATS):
                if any(map(form.recognises, records)):
                    builder = ConversationBuilder(file.path, form, watcher, inherit=inherit)
                    form.read(records_in(lines, file.path, builder.damaged), builder)
                    return builder.finish()
        if len(records) > max(len(filled) // 2, 1):
            raise NotATranscript("holds JSON lines of no known transcript format. Check the file.", file.path)
        data = read_whole(lines, file.path).replace(b"\0", b"")
        form, content = _whole(data, file.path)
    builder = ConversationBuilder(file.path, form, watcher, line_numbers=line_numbers(data))
    form.read(content, builder)
    if form.signs:
        builder.check_consumed(content, form.signs)
    return builder.finish()


def _head(lines: Iterator[bytes]) -> list[bytes]:
    head: list[bytes] = []
    size = 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) >= _HEAD_LINES or (size > MEBIBYTE and len(head) > 2):
            break
    return head


def _whole(data: bytes, path: str) -> tuple[Format, Any]:
    for signature, message in _OTHER_DOCUMENTS:
        if signature.match(data):
            raise NotATranscript(message, path)
    if (document := _document(data, path)) is not None:
        for form in load(JSON_FORMATS):
            if form.recognises(document):
                return form, document
        raise NotATranscript("is JSON of no known transcript format. Check the file.", path)
    lines = split_text(_TERMINAL_CODES.sub(b"", data).replace(_NO_BREAK_SPACE, b" "), path)
    if not any(line.strip() for line in lines):
        raise InputError("the file is blank. Export or paste it again.", path)
    if (inner := unwrapped(lines)) and (form := _text_format(inner)).signs:
        return form, inner
    form = _text_format(lines)
    if form.name == "text" and _is_table(lines):
        raise NotATranscript("is a table, not a transcript. To fill it, use `forensics results --csv`.", path)
    return form, lines


def _text_format(lines: list[str]) -> Format:
    return next(form for form in load(TEXT_FORMATS) if form.recognises(lines))


def _document(data: bytes, path: str) -> Any:
    """None for text, which may begin with a call's arguments or be a web result printed as JSON."""
    start = _JSON_START.match(data)
    if not start or (b"[wordlim" in data and not _TRANSCRIPT_KEY.search(data)):
        return None
    body = without_half_characters(data[start.start("json") :])
    try:
        document = parse_json(body.rstrip().removesuffix(b"```") if start["fence"] else body)
    except ValueError as error:
        if start["fence"]:
            return None
        # Indented records each end with a brace at the start of a line.
        _refuse_if_reformatted(record_in(re.split(rb"(?<=\n\})", body, maxsplit=1)[0]), path)
        raise InputError(f"is damaged or incomplete JSON ({error}). Export it again.", path) from None
    _refuse_if_reformatted(document, path)
    # A note may well be one fenced block.
    if start["fence"] and not any(form.recognises(document) for form in load(JSON_FORMATS)):
        return None
    return document


def _refuse_if_reformatted(value: object, path: str) -> None:
    records = objects_of(value if isinstance(value, list) else [value])[:_HEAD_LINES]
    for form in load(JSONL_FORMATS):
        if any(map(form.recognises, records)):
            message = f"is a {form.name} log that no longer has one record a line. Use the app's own file."
            raise InputError(message, path)


def _is_table(lines: list[str]) -> bool:
    """A header of three or more short names, perhaps under a title, above rows about as wide."""
    for separator in ",;\t":
        try:
            rows = [row for row in csv.reader(lines[:30], delimiter=separator) if row]
        except csv.Error:
            continue
        for at, header in enumerate(rows[:3]):
            names = len(header) >= 3 and all(map(_COLUMN_NAME.fullmatch, header))
            spaced = sum(name.startswith(" ") for name in header) * 2 >= len(header)
            below = rows[at + 1 :]
            alike = sum(abs(len(row) - len(header)) <= len(header) // 3 for row in below)
            if names and not spaced and (alike * 2 > len(below) or (not below and len(header) > 5)):
                return True
    return False
