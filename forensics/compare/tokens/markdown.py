"""Renders a message to the lines that an app draws from it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from forensics.compare.tokens.token import Extra

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token as Node

# Private characters that hold the place of what an app may draw there, and one for a struck word.
ICON, CITATION, LANGUAGE, NUMBER, TARGET, STRUCK = map(chr, range(0xF8F0, 0xF8F6))
EXTRAS: Mapping[str, Extra] = {
    ICON: "icon",
    CITATION: "citation",
    LANGUAGE: "language",
    NUMBER: "number",
    TARGET: "target",
}

_NEVER_DRAWN = re.compile(
    r"(?<!`)<oai-mem-citation>(?:.*?</oai-mem-citation>|\n.*\Z)"
    r"|^::[a-z][\w-]*\{[^\n]*\}[ \t]*$|[\uf8f0-\uf8f5]",
    re.DOTALL | re.MULTILINE,
)
_MAYBE_DRAWN = re.compile(
    r"^ {0,3}(?:<details\b.*?</details>|<!--.*?-->|```mermaid.*?```)", re.DOTALL | re.MULTILINE
)
_CITATION = re.compile(
    r"\ue200[^\ue200\ue201\n]*\ue201|(?:file)?cite(?:\W?turn\d+[a-z]+\d+)+|【[^【】\n]{0,200}?(?:turn\d|†)[^【】\n]{0,200}】"
)
_FIRST_LETTER = re.compile(r"(?<!\S)(?=\S*\w)")
_TASK_BOX = re.compile(r"^\[[ xX]\](?= )")
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
# Emoji that Unicode counts as letters or digits.
_LETTER_EMOJI = re.compile("[0-9#*]\ufe0f?\u20e3|[ℹⓂ㊗㊙]\ufe0f?")


@dataclass(frozen=True, slots=True)
class DrawnLine:
    text: str
    # The line of the message that it comes from, counted from 0.
    number: int
    opens_block: bool = True
    is_code: bool = False
    is_item: bool = False
    table_row: int | None = None
    # An app may fold it, drop it or turn it into a picture.
    is_optional: bool = False


def drawn_lines(text: str, *, is_markdown: bool) -> Iterator[DrawnLine]:
    text = _CITATION.sub(CITATION, _NEVER_DRAWN.sub(lambda match: "\n" * match[0].count("\n"), text))
    text = _LETTER_EMOJI.sub(ICON, text)
    if not is_markdown:
        return (DrawnLine(line, number, is_item=True) for number, line in enumerate(text.split("\n")))
    optional: set[int] = set()
    for match in _MAYBE_DRAWN.finditer(text):
        first = text.count("\n", 0, match.start())
        optional.update(range(first, first + match[0].count("\n") + 1))
    return (replace(line, is_optional=True) if line.number in optional else line for line in _rendered(text))


def _rendered(text: str) -> Iterator[DrawnLine]:
    number, row, marker = 0, None, ""
    for node in _parser().parse(text):
        number = node.map[0] if node.map else number
        if node.type in ("tr_open", "tr_close"):
            row = number if node.nesting > 0 else None
        elif node.type == "list_item_open":
            marker = NUMBER if node.info else ""
        elif node.type == "inline":
            content, marker = marker + _inline_text(node.children or []), ""
            for offset, line in enumerate(content.split("\n")):
                yield DrawnLine(line, number + offset, not offset, is_item=node.level > 1, table_row=row)
        elif node.type in ("fence", "code_block"):
            for offset, line in enumerate((LANGUAGE + node.content).split("\n")):
                yield DrawnLine(line, number + offset + (node.type == "fence"), not offset, is_code=True)


def _inline_text(nodes: list["Node"]) -> str:
    fixed = {"softbreak": "\n", "hardbreak": "\n", "link_open": ICON, "link_close": TARGET, "image": CITATION}
    parts, is_struck = [], False
    for node in nodes:
        is_struck = node.type == "s_open" or (is_struck and node.type != "s_close")
        text = _BREAK.sub(" ", node.content) if node.type == "text" else node.content
        parts.append(fixed.get(node.type) or (_FIRST_LETTER.sub(STRUCK, text) if is_struck else text))
    # A link with no label is drawn as a chip.
    return _TASK_BOX.sub(ICON, "".join(parts).replace(ICON + TARGET, CITATION))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
    # Nothing is followed, and apps link to files and to schemes of their own.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser
