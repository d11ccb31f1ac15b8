"""Tells a cut that Codex made from a marker that an output only quotes, by Codex's own arithmetic.

Codex counts 4 bytes as a token. With a budget of B tokens it keeps the first and the last 2B bytes, and says
how many tokens went from between them. So the original count, less the number in the marker, is B.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from forensics.findings.passage import Passage
from forensics.findings.rules import Hit, Rules
from forensics.findings.tokens import BYTES_A_TOKEN, byte_length

MIDDLE_CUTS = frozenset({"codex.tokens-truncated", "codex.chars-truncated"})
WARNING = "codex.truncation-warning"
_OVERFLOW = "codex.bytes-omitted"
_BUFFER_TOKENS = 1024 * 1024 // BYTES_A_TOKEN
# Room for header lines, and for what a publisher has redacted.
_SLACK_BYTES = 300
_SLACK_SHARE = 0.05
_MOST_WEIGHED = 200
_LONGEST_HEADER = 1000


@dataclass(frozen=True, slots=True)
class Cut:
    """Without a marker of its own, `hit` is the header's warning."""

    hit: Hit
    original: int | None = None
    # Tokens that overflowed the capture buffer first. The count includes them, and the marker does not.
    overflow: int = 0

    @property
    def kept(self) -> int | None:
        removed = self.hit.value
        return self.original - self.overflow - removed if self.original and isinstance(removed, int) else None

    @property
    def is_lower_bound(self) -> bool:
        """An output that filled the buffer was cut there first, and not every version marks that cut."""
        return (self.original or 0) >= _BUFFER_TOKENS - 1


@dataclass(slots=True)
class _Header:
    start: int
    end: int
    original: int | None = None
    says_cut: bool = False
    overflow: int = 0


def true_cuts(passage: Passage, hits: Sequence[Hit], rules: Rules) -> list[Cut]:
    """The cuts that the middle markers and warnings among `hits` stand for. Each cut is there once."""
    markers = sorted((hit for hit in hits if hit.rule.id in MIDDLE_CUTS), key=lambda hit: hit.span)
    warnings = [hit for hit in hits if hit.rule.id == WARNING]
    if not markers and not warnings:
        return []
    # One command has one header. Any later one is something that the command printed.
    if passage.medium == "log" and passage.text.startswith(("Chunk ID:", "Exit code:")):
        headers = list(_headers(passage, rules, _LONGEST_HEADER))[:1]
    else:
        headers = list(_headers(passage, rules))
    for hit in (hit for hit in hits if hit.rule.id == _OVERFLOW and isinstance(hit.value, int)):
        header = _header_before(hit, headers)
        if header and not header.overflow and (header.original or 0) > _BUFFER_TOKENS:
            header.overflow = ceil(int(hit.value or 0) / BYTES_A_TOKEN)
    if passage.medium != "log" or passage.event.stored:
        cuts = [_as_stated(marker, _header_before(marker, headers)) for marker in markers]
    else:
        cuts = list(_weighed(passage.text, markers[:_MOST_WEIGHED], headers[:_MOST_WEIGHED]))
    # A second, outer cut can take the marker of the first away.
    explained = {cut.original for cut in cuts}
    for warning in warnings:
        header = next((each for each in headers if each.start <= warning.span[0] < each.end), None)
        if header and header.original not in explained:
            cuts.append(Cut(warning, header.original))
    return cuts


def _headers(passage: Passage, rules: Rules, end: int | None = None) -> Iterator[_Header]:
    """Header lines that follow one another, and agree on the count, are one header."""
    header = None
    for hit in rules["codex.output-header"].hits(passage, 0, end):
        count = hit.value if isinstance(hit.value, int) else None
        apart = header and (hit.span[0] - header.end > 2 or (count and header.original not in (None, count)))
        if header and apart:
            yield header
        if not header or apart:
            header = _Header(*hit.span)
        header.end, header.original = hit.span[1], count or header.original
        header.says_cut |= "cut" in hit.groups
    if header:
        yield header


def _header_before(marker: Hit, headers: Sequence[_Header]) -> _Header | None:
    return next((header for header in reversed(headers) if header.end <= marker.span[0]), None)


def _as_stated(marker: Hit, header: _Header | None) -> Cut:
    if header and header.original and _could_be_from(marker, header.original):
        return Cut(marker, header.original, header.overflow)
    return Cut(marker)


def _could_be_from(marker: Hit, original: int) -> bool:
    return (
        marker.rule.fields["unit"] == "tokens" and isinstance(marker.value, int) and marker.value < original
    )


def _weighed(text: str, markers: list[Hit], headers: list[_Header]) -> Iterator[Cut]:
    for header, following in zip(headers or [_Header(0, 0)], [*headers[1:], None], strict=True):
        later = [marker for marker in markers if marker.span[0] >= header.end]
        end = following.start if following else len(text)
        cut = _by_count(text, header, later) or _by_place(text, header, end, later)
        if cut:
            markers.remove(cut.hit)
            yield cut


def _by_count(text: str, header: _Header, markers: list[Hit]) -> Cut | None:
    """The marker that stands 2B bytes into the output."""
    best, least = None, 1.0
    for marker in markers:
        if header.original and _could_be_from(marker, header.original):
            cut = Cut(marker, header.original, header.overflow)
            expected = (cut.kept or 0) * BYTES_A_TOKEN / 2
            error = abs(byte_length(text[header.end : marker.span[0]]) - expected) / _slack(expected)
            if error < least and (header.says_cut or _lost_something(text[header.end :], cut)):
                best, least = cut, error
    return best


def _by_place(text: str, header: _Header, end: int, markers: list[Hit]) -> Cut | None:
    """The marker nearest the middle, for an output that gives no count or has been shortened since."""
    cuts = [
        Cut(marker, header.original if marker.rule.fields["unit"] == "tokens" else None, header.overflow)
        for marker in markers
        if marker.span[1] <= end
    ]
    cuts = [cut for cut in cuts if cut.kept is None or cut.kept > 0]
    if not cuts:
        return None
    cut = min(cuts, key=lambda each: abs(sum(each.hit.span) - header.end - end))
    if header.says_cut:
        return cut
    body = text[header.end : end]
    if header.original:
        return cut if byte_length(body) + _slack(len(body)) < header.original * BYTES_A_TOKEN else None
    before, after = byte_length(text[header.end : cut.hit.span[0]]), byte_length(text[cut.hit.span[1] : end])
    return cut if abs(before - after) < _slack(before) else None


def _lost_something(body: str, cut: Cut) -> bool:
    """An output that is as long as its original count was not cut, whatever it quotes."""
    tokens = byte_length(body) / BYTES_A_TOKEN
    return abs(tokens - (cut.kept or 0)) < abs(tokens - (cut.original or 0))


def _slack(size: float) -> float:
    return _SLACK_BYTES + size * _SLACK_SHARE
