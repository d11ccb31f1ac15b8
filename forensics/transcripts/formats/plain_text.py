"""Pasted chats, notes and saved tool output: text with no fixed form.

Nothing says who wrote a line. Tool output is known by its own headers, the rest is taken as prose, and every
line ends up in an event. A call that is not shown is no evidence that none was made.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from forensics.model.conversation import EventKind
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.fences import outside_fences
from forensics.transcripts.formats import TEXT_FORMATS, load
from forensics.transcripts.sections import paragraph_end, timer_seconds
from forensics.transcripts.unescaping import decode_output
from forensics.transcripts.unknown_chats import first_sign_of_export
from forensics.transcripts.unread import undecorated

_HEAD_FIELD = re.compile(r"\s*(Agent|Model|Version|Prompt|Output):[ \t]*(.*)", re.IGNORECASE)
_EFFORT = re.compile(r"(.+?)[\s,(]+(Extra High|Light/Low|Light|Low|Medium|High|Ultra|Max)\)?", re.IGNORECASE)
_MODEL = re.compile(r"(?:GPT|Claude|Gemini|SWE|Kimi|GLM|Grok)\b.{0,40}|\d\.\d.{0,30}", re.IGNORECASE)
_TIMER = re.compile(r"[\s─]*Worked for ([\dhms ]{1,20}+)[\s─>›]*")
_MARKDOWN = re.compile(r"^#{1,6} \S|^\s*```|\*\*\S[^*\n]*\*\*|\]\(\w+:|`[^`\n]+`|^\|[ :|-]+\|$", re.MULTILINE)

_WEB_HEADER = re.compile(
    r"\W{0,2}(?:cite\W?)?turn\d+[a-z]+\d+\W{0,2} ?(?:\[wordlim|Published:|Crawled:|Content type:|Source:)"
    r"|\[wordlim:? ?\d+\] \w[\w ]+: |(?:Published|Crawled|Content type|Source): .*\}\);.* Total lines: \d+$"
)
_WEB_BODY = re.compile(r"L\d+(?:@P[\d-]+)?:|.*-{80}\s*$|No matching text found")
_SHELL_HEADER = re.compile(
    r"Chunk ID: [0-9a-f]+$|Exit code: -?\d+$|Wall time:? [\d.]+ seconds|Script (?:completed|failed)$"
    r"|Process (?:exited with code|running with session ID) |Original token count: \d+$|Output:$"
    r"|Warning: truncated output \(|Total output lines: \d+$"
)
_PARAGRAPH_OUTPUT = re.compile(
    r"Chunk content at position \d+:|Here is some relevant context from the web page |web\.run ?\(?\{"
)
_LINE_OUTPUT = re.compile(
    r"The article at \S+ contains the following chunks|- \[Position: \d+\]|headers:\{type:"
    r"|Note that \d+ bytes in this tool.s output|L\d+: Failed to fetch |[\s│└]*… \+\d+ lines"
    r"|(?:[A-Z]+: )?(?:Encountered error in step execution|error executing cascade step): "
)


def _read(texts: Sequence[str], builder: ConversationBuilder) -> None:
    builder.marks_speakers = False
    lines = [(n, part) for n, text in enumerate(texts, 1) for part in _decoded(text).split("\n")]
    # Editors indent what is pasted into them.
    bare = [text.strip() for _, text in lines]
    kinds = _kinds(bare)
    for at in (at for at, kind in enumerate(kinds) if kind == "tool_output"):
        lines[at] = (lines[at][0], lines[at][1].lstrip())
    _read_head(lines, kinds, builder)
    if not _report_if_known_export(lines, kinds, builder) and "prompt" not in kinds:
        _report_if_export(lines, kinds, builder)
    prose = "\n".join(text for (_, text), kind in zip(lines, kinds, strict=True) if kind == "prose")
    builder.markdown = len(_MARKDOWN.findall(prose)) >= 2
    for kind, group in groupby(zip(lines, kinds, strict=True), key=lambda pair: pair[1]):
        block = [line for line, _ in group]
        if kind != "timer":
            builder.say_lines(kind, block)
            continue
        for line in block:
            builder.say_lines(kind, [line], seconds=_timer_seconds(line[1]))
    builder.records_web_output = any(map(_WEB_HEADER.match, bare))


def _report_if_known_export(
    lines: list[NumberedLine], kinds: list[EventKind], builder: ConversationBuilder
) -> bool:
    """Fenced lines count too, since people paste a chat into a code block."""
    forms = [(form.name, form.signs.distinct) for form in load(TEXT_FORMATS) if form.signs]
    any_sign = re.compile("|".join(sign for _, sign in forms))
    for (number, text), kind in zip(lines, kinds, strict=True):
        if kind == "prose" and any_sign.search(bare := undecorated(text)):
            name = next(name for name, sign in forms if re.search(sign, bare))
            message = (
                f"this looks like part of a {name} export, but the file was read as plain text, so calls may "
                "be missed and prompts taken for the agent's claims. Save the export in a file of its own."
            )
            builder.problem(message, builder.source(number))
            return True
    return False


def _report_if_export(
    lines: list[NumberedLine], kinds: list[EventKind], builder: ConversationBuilder
) -> None:
    bare = outside_fences([text for _, text in lines])
    if number := first_sign_of_export(lines[at] for at in bare if kinds[at] == "prose"):
        message = (
            "looks like a chat export in a format that forensics does not know. It was read as plain text, "
            "so calls may be missed and prompts taken for the agent's claims. Use the app's own log."
        )
        builder.problem(message, builder.source(number))


def _decoded(line: str) -> str:
    return decode_output(line) if "[wordlim" in line else line


def _timer_seconds(line: str) -> int | None:
    found = _TIMER.fullmatch(line)
    return timer_seconds(found[1]) if found else None


def _kinds(lines: list[str]) -> list[EventKind]:
    kinds: list[EventKind] = ["prose"] * len(lines)
    at = 0
    while at < len(lines):
        start, end = _output_at(lines, at)
        kinds[start:end] = ["tool_output"] * (end - start)
        if start == end and _timer_seconds(lines[at]) is not None:
            kinds[at] = "timer"
        # A blank line does not part two pieces of output.
        elif start == end and at and kinds[at - 1] == "tool_output" and not lines[at].strip():
            kinds[at] = "tool_output"
        at = max(end, at + 1)
    return kinds


def _output_at(lines: list[str], at: int) -> tuple[int, int]:
    """The lines of tool output whose header is line `at`; none if it is no header."""
    line = lines[at]
    if _WEB_HEADER.match(line):
        titled = at > 0 and lines[at - 1].rstrip().endswith(")")
        return at - titled, _web_block_end(lines, at)
    if _SHELL_HEADER.match(line) and line != "Output:":
        body = at
        while body < len(lines) and (_SHELL_HEADER.match(lines[body]) or not lines[body].strip()):
            body += 1
        # A file that opens with the header is that one output.
        opens_file = at < 2 and not any(lines[:at])
        return at, len(lines) if opens_file else paragraph_end(lines, body)
    if _PARAGRAPH_OUTPUT.match(line):
        return at, paragraph_end(lines, at)
    return at, at + bool(_LINE_OUTPUT.match(line))


def _web_block_end(lines: list[str], header: int) -> int:
    """A view ends with its last labelled line. A search hit has no labels, and runs up to the next block."""
    end = header + 1
    for at in range(header + 1, len(lines)):
        if _WEB_HEADER.match(lines[at]):
            return end
        if _WEB_BODY.match(lines[at]):
            end = at + 1
    return len(lines) if re.search(r"turn\d+(?:search|news)", lines[header][:40]) else end


def _read_head(lines: list[NumberedLine], kinds: list[EventKind], builder: ConversationBuilder) -> None:
    """Reads the `Agent:`, `Version:`, `Prompt:` and `Output:` lines that researchers put above a paste."""
    fields: dict[str, tuple[int, str]] = {}
    for at, (_, text) in enumerate(lines):
        if found := _HEAD_FIELD.match(text):
            fields.setdefault(found[1].lower(), (at, found[2]))
    if not {"prompt", "output"} <= fields.keys() or not fields["prompt"][0] < min(fields["output"][0], 12):
        return
    prompt, output = fields["prompt"][0], fields["output"][0]
    kinds[:prompt] = ["instructions"] * prompt
    kinds[prompt:output] = ["prompt"] * (output - prompt)
    for at, rest in (fields["prompt"], fields["output"]):
        lines[at] = (lines[at][0], rest)
    named = [rest for name, (at, rest) in fields.items() if name in ("agent", "model") and at < prompt]
    bare = [text for _, text in lines[:prompt] if _MODEL.fullmatch(text.strip())]
    if label := next(iter(named + bare), "").strip():
        split = _EFFORT.fullmatch(label)
        builder.describe(model=split[1] if split else label, effort=split[2] if split else None)


PLAIN_TEXT = Format("text", lambda lines: True, _read, records_calls=False)
