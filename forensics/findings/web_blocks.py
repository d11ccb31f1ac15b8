"""Cuts the text that `web.run` returns into blocks: a header, then a page's labelled lines or an error."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import regex

from forensics.findings.passage import Passage
from forensics.findings.rules import Hit, Rules
from forensics.findings.shown_calls import ShownCalls, calls_at

# In the order that a header gives them.
_FIELDS = ("web.reference", "web.wordlim", "web.source", "web.total-lines")
_LONGEST_TITLE = 4000
_WRAPPED_HEADER = 300
_TITLE_URL = regex.compile(r"\((https?://\S+)\)\s*\Z")
# The standard module is the quicker for a pattern that matches on every line.
_LABEL = re.compile(r"L(?<=([\n ])L)(\d{1,9})(?:@P[\d-]+)?:")
_LABELLED = re.compile(r"\s*L\d+(?:@P[\d-]+)?:")
_RULE = "-" * 80


@dataclass(slots=True)
class Block:
    start: int
    header_end: int = 0
    end: int = 0
    fields: dict[str, Hit] = field(default_factory=dict)
    source: ShownCalls | None = None
    url: str | None = None
    failed: bool = False
    lines: list[int] = field(default_factory=list)
    last_label: tuple[int, int] = (0, 0)

    @property
    def reference(self) -> str | None:
        hit = self.fields.get("web.reference")
        return str(hit.value) if hit else None

    @property
    def action(self) -> str | None:
        return self.source.calls[0].action if self.source else None

    @property
    def is_unbroken(self) -> bool:
        return len(self.lines) > 1 and self.lines[-1] - self.lines[0] + 1 == len(self.lines)

    @property
    def total(self) -> int | None:
        """An error's `Total lines: 1` is not the page's length."""
        hit = self.fields.get("web.total-lines")
        return hit.value if hit and isinstance(hit.value, int) and not self.failed else None


def web_blocks(passage: Passage, rules: Rules) -> list[Block]:
    blocks = list(_headers(passage, rules))
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        limit = following.start if following else len(passage.text)
        rule = passage.text.find(_RULE, block.header_end, limit)
        # A page may have a rule of its own, and then its labels go on.
        _read_lines(block, passage.text, limit)
        if block.lines:
            rule = passage.text.find(_RULE, block.last_label[1], limit)
        block.end = limit if rule < 0 else rule
        if block.lines:
            line_end = passage.text.find("\n", block.last_label[1], block.end)
            block.end = block.end if line_end < 0 else line_end
        _read_title(block, passage, rules)
    return blocks


def page_at(offset: int, blocks: Sequence[Block]) -> Block | None:
    """The block in whose page `offset` lies. A search hit's snippet has no labels, and is page text too."""
    before = bisect_right(blocks, offset, key=lambda block: block.header_end)
    if not before or offset >= (block := blocks[before - 1]).end:
        return None
    return block if (block.lines or "search" in (block.reference or "")) and not block.failed else None


def sever(block: Block, passage: Passage, cuts: Sequence[int]) -> bool:
    """Ends a block at a cut inside it, if any. What follows may be of a page that lost its header."""
    end = next((at for at in cuts if block.header_end <= at < block.end), None)
    if end is not None:
        block.end, block.lines = end, []
        _read_lines(block, passage.text, end)
    return end is not None


def _headers(passage: Passage, rules: Rules) -> Iterator[Block]:
    text, block, last_rank = passage.text, None, 0
    line_start = searched = 0
    hits = [(hit.span, rank, hit) for rank, name in enumerate(_FIELDS) for hit in rules[name].hits(passage)]
    for (start, end), rank, hit in sorted(hits, key=lambda entry: entry[:2]):
        line_start, searched = text.rfind("\n", searched, start) + 1 or line_start, start
        if (block and start < block.header_end) or _LABELLED.match(text, line_start):
            continue
        same_line = block is not None and line_start <= block.header_end
        if block and same_line and (rank <= last_rank or _is_snippet(block, rank)):
            continue
        if not (block and (same_line or (rank > last_rank and _wraps(passage, block, start)))):
            if block:
                yield block
            block = Block(line_start)
        block.fields[hit.rule.id], block.header_end, last_rank = hit, end, rank
        if hit.rule.id == "web.source":
            block.source = calls_at(passage, hit.span, str(hit.value))
            block.header_end = block.source.span[1]
    if block:
        yield block


def _is_snippet(block: Block, rank: int) -> bool:
    """A search hit's text follows on its header's line, and may say anything."""
    return rank > _FIELDS.index("web.wordlim") and any(
        k in (block.reference or "") for k in ("search", "news")
    )


def _wraps(passage: Passage, block: Block, start: int) -> bool:
    near = passage.medium != "log" and start - block.header_end < _WRAPPED_HEADER
    return near and not _LABEL.search(passage.text, block.header_end, start)


def _read_lines(block: Block, text: str, limit: int) -> None:
    """A label begins a line, or follows a link on the same line. Anything else is the page's own text."""
    last, last_match = -1, None
    for match in _LABEL.finditer(text, block.header_end, limit):
        number = int(match[2])
        if number > last and (
            match[1] == "\n" or (last_match and (number == last + 1 or text[match.start() - 2] in "\ue201】"))
        ):
            block.lines.append(number)
            last, last_match = number, match
    if last_match:
        block.last_label = last_match.span()


def _read_title(block: Block, passage: Passage, rules: Rules) -> None:
    text, earliest = passage.text, max(block.start - _LONGEST_TITLE, 0)
    title_start = max(text.rfind("\n", earliest, max(block.start - 1, 0)) + 1, earliest)
    titled = _TITLE_URL.search(text, title_start, block.start)
    block.url = titled[1] if titled else block.source.calls[0].url if block.source else None
    error_title = any(rules["web.error-title"].hits(passage, title_start, block.start))
    one_line = block.total == 1 or (block.total is None and block.lines == [0])
    block.failed = error_title or (
        one_line and any(rules["web.failure"].hits(passage, block.header_end, block.end))
    )
