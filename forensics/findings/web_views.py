"""What a block of web output proves: the lines seen, the page's length, and where the view stopped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from forensics.findings.passage import Passage
from forensics.findings.tokens import Meter
from forensics.findings.web_blocks import Block
from forensics.model.finding import Finding

# No page ends on these. A footer or a heading also lacks a full stop, so that alone shows nothing.
_DANGLING = re.compile(r"(?:[a-z]+ ){4}(?:the|an?|of|and|or|to|with|that|which|is|are|by|when|if|\w+,)\Z")
_IN_A_SENTENCE = re.compile(r"[a-z][.!?] [A-Z][^.!?|©]*(?: [a-z]+){4}\Z")
_LONG_PARAGRAPH_CHARS = 200


def view_findings(block: Block, passage: Passage, meter: Meter, *, seen_whole: bool) -> Iterator[Finding]:
    """Unless the view was `seen_whole`, its last visible line is not where the tool stopped."""
    url, total, lines = block.url, block.total, block.lines
    if wordlim := block.fields.get("web.wordlim"):
        yield passage.finding("wordlim", wordlim.value, wordlim.span, url=url, rule=wordlim.rule.id)
    if total is not None:
        stated = block.fields["web.total-lines"]
        yield passage.finding("total_lines", total, stated.span, url=url, rule=stated.rule.id)
    if block.failed or not lines:
        return
    size = {} if passage.medium == "picture" else meter.measure(passage.text[block.start : block.end])
    header = (block.start, block.header_end)
    if lines[-1] + 1 == total and passage.medium == "log" and _breaks_off(block, passage):
        size["breaks_off"] = True
    yield passage.finding(
        "web_view", len(lines), header, url=url, action=block.action, **extent(lines, total), **size
    )
    if seen_whole and block.action != "find" and total is not None and lines[-1] < total - 1:
        # A card may show less than it holds.
        doubtful = passage.medium == "picture" or None
        yield passage.finding(
            "cutpoint", lines[-1], block.last_label, first=lines[0], total=total, url=url, doubtful=doubtful
        )


def _breaks_off(block: Block, passage: Passage) -> bool:
    """Whether the view's last line ends in the middle of a sentence."""
    if passage.text[block.end : block.end + 2].strip("\n-"):
        return False  # The line goes on under no label.
    line = passage.text[block.last_label[1] : block.end].rstrip()
    tail = line[-2 * _LONG_PARAGRAPH_CHARS :]
    return bool(_DANGLING.search(tail) or (len(line) > _LONG_PARAGRAPH_CHARS and _IN_A_SENTENCE.search(tail)))


def extent(lines: Sequence[int], total: int | None) -> dict[str, object]:
    """Of line numbers in rising order."""
    unbroken = lines[-1] - lines[0] + 1 == len(lines)
    gaps = [] if unbroken else [(a + 1, b - 1) for a, b in pairwise(lines) if b > a + 1]
    share = round(min(len(lines) / total, 1), 4) if total else None
    return {"first": lines[0], "last": lines[-1], "gaps": gaps, "total": total, "share": share}
