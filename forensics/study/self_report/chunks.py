"""How many chunks were read, and how many there were, by an agent's report or a researcher's note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forensics.study.self_report.clauses import NEGATION, sentences

_N = r"(?<![\w.~])(\d{1,4})(?![\d%]|[.,]\d\d\d|\.\d)"
_WORDS = {"once": 1, "twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_TIMES = rf"(?:{_N}|\b({'|'.join(_WORDS)})\b)"
_TOOL = r"view_content_chunk"
_READ = r"\b(?:re-?)?(?:read|view(?:ed|ing)|fetched|retrieved|sampl(?:ed?|es|ing)|inspected|opened|pulled)"
_CHUNKS = r"(?:(?:total|content|separate|numbered|indexed|available) )?(?:chunks|(?:chunk )?positions)\b"
# "13(38)" gives a chunk's bytes in brackets.
_ONE = (
    r"\d{1,4}(?![\w%]|\.\d| ?(?:chars|characters|bytes|tokens|times|chunks|calls|of|out of)\b)"
    r"(?: ?\([^)]{1,20}\))?"
)
_RANGE = r" ?(?:[-–]|\.\.|to|through) ?"
_LIST = rf"(?P<list>{_ONE}(?:(?:,? and |, ?|{_RANGE}){_ONE})*)"
_MOST_CHUNKS = 10_000


def _compiled(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


_PART_OF_ALL = _compiled(
    rf"{_N} ?(?:(?:out )?of (?:the |its |all )?|/ ?){_N} {_CHUNKS}",
    rf"\b(?:chunks(?: \w+)?[:,]? (?:only )?){_N} ?(?:(?:out )?of |/ ?){_N}",
    rf"{_N} chunks (?:out )?of (?:the )?{_N}",
    rf"\bchunks, only {_N} (?:out )?of {_N}",
)
_ALL = _compiled(rf"(?:{_READ}|paginated|analy[sz]ed)(?: through)? all (?:of )?(?:the )?{_N} {_CHUNKS}")
_ALL += _compiled(rf"\ball {_N} chunks (?:were )?(?:\w+ly )?(?:read|viewed|fetched|retrieved)")
_LISTED = _compiled(
    rf"{_READ} (?:\w+ ){{0,2}}?(?:chunks?|positions?)(?: at)?(?: positions?)?[: ]+{_LIST}",
    rf"(?:{_TOOL}|{_READ})(?:(?!index|list|truncat|notice|\bsaw\b|return|{_TOOL})[^;]){{0,45}}?"
    rf"\b(?:positions?|(?<=[a-z] )chunks?)[:= ]+{_LIST}",
    rf"\b(?:chunks?|positions?) {_LIST} (?:was|were) (?:\w+ly )?(?:read|viewed|fetched|retrieved)\b",
)
_CALLS = _compiled(
    rf"{_TOOL}\W{{0,3}}(?:(?:was|were|tool|then|called|invoked|used|run|only|exactly)\W+){{0,3}}"
    rf"(?:[x×] ?(\d{{1,4}})\b|{_TIMES}(?: ?[x×](?!\w)| times| calls|(?<=ce)))",
    rf"{_TIMES} ?(?:[x×]|(?:\w+ )?calls (?:to|of)) {_TOOL}",
    rf"{_TIMES} {_TOOL} calls",
    rf"{_READ} (?:only |just )?{_TIMES} (?:of the )?chunks\b",
    rf"\b(?:chunks (?:read|viewed|fetched|retrieved)\W+|{_READ} chunks ){_N}(?!{_RANGE}\d|,? and \d|, ?\d)",
    rf"{_N} chunks (?:were )?(?:read|viewed|fetched|retrieved)\b",
)
_TOTALS = _compiled(
    r"\b(?:index|manifest|outline|list(?:s|ed|ing)?|return(?:s|ed)|split|divided|broke|into|has|had"
    r"|identified|notice[sd]|reports?|delivered|there (?:are|were)|all|total of|structure)\b"
    rf"(?: [a-z]+){{0,3}}?[ :(]+(?<!only ){_N} {_CHUNKS}",
    rf"\b(?:total chunks|chunks? (?:total|count|listed|available))\W+{_N}",
    rf"\b(?:first|last|one|some|none|most|few|half|each) of (?:the |its )?{_N} {_CHUNKS}",
    rf"{_N}(?:-chunk (?:index|document|page)| (?:total chunks|chunks(?: in)? total))",
)
_INDEX_RANGE = _compiled(rf"\b(?:index|list(?:s|ed)|saw)\b[^.;,]{{0,25}}?\b0{_RANGE}(\d{{1,4}})\b")
_NONE_READ = re.compile(
    rf"(?:\bnot|n't|\bnever) (?:call|invoke|use)\w* (?:\w+ (?:or|and) )?{_TOOL}(?! (?:for|on|again))"
    rf"|{_TOOL}(?: (?:and|or) \w+)?\W+(?:but )?(?:was |were )?(?:not|never|wasn't) (?:called|invoked|used)",
    re.IGNORECASE,
)
_NOT_DONE = re.compile(
    r"\b(?:would|could|should|requires?|needs?|without|rather than|instead of|thought about|if)\b[^,;]*$",
    re.I,
)


class Chunks(NamedTuple):
    read: int | None = None
    total: int | None = None


def chunks_in(text: str) -> Chunks:
    """`text` has no Markdown but backticks. Statements that disagree give no figure."""
    if "chunk" not in text.lower():
        return Chunks()
    text = re.sub(r"(?i)(?<![a-z_])(chunks|total)_(?=[a-z])", r"\1 ", text)
    parts = [part for part in sentences(text.replace("`", "")) if re.search("(?i)chunk|position", part)]
    shares = [_numbers(match) for match in _done(_PART_OF_ALL, parts) if "truncat" not in _clause(match)]
    shares += [_numbers(match) * 2 for match in _done(_ALL, parts)]
    totals = {total for _, total in shares}
    totals = totals or {_numbers(match)[0] for match in _matches(_TOTALS, parts)}
    totals = totals or {_numbers(match)[0] + 1 for match in _matches(_INDEX_RANGE, parts)}
    listed = {at for match in _done(_LISTED, parts) for at in _positions(match["list"])}
    calls = {_numbers(match)[0] for match in _done(_CALLS, parts)}
    # A list may give only some of the chunks, and a count of calls may hold a second reading of one.
    counts = {read for read, _ in shares} or calls or {len(listed)} - {0}
    counts = counts or {0 for part in parts if _NONE_READ.search(part)}
    read, total = (each.pop() if len(each) == 1 else None for each in (counts, totals))
    if listed and (len(listed) == total or len(listed) > (read or 0)) and not shares:
        read = len(listed)
    return Chunks(read, total) if not (read and total) or read <= total else Chunks(None, total)


def _matches(patterns: list[re.Pattern[str]], parts: list[str]) -> Iterator[re.Match[str]]:
    return (match for pattern in patterns for part in parts for match in pattern.finditer(part))


def _done(patterns: list[re.Pattern[str]], parts: list[str]) -> Iterator[re.Match[str]]:
    """Without what is denied, or only thought of."""
    for match in _matches(patterns, parts):
        before = re.split(r"[,;:]| but | and ", match.string[: match.start()])[-1]
        if not (NEGATION.search(before) or _NOT_DONE.search(before) or NEGATION.search(match[0])):
            yield match


def _clause(match: re.Match[str]) -> str:
    text = match.string
    return text[: match.start()].rpartition(",")[2] + text[match.end() :].partition(",")[0]


def _numbers(match: re.Match[str]) -> list[int]:
    return [_WORDS.get(each.lower()) or int(each) for each in match.groups() if each]


def _positions(listed: str) -> Iterator[int]:
    for first, last in re.findall(rf"(\d+)(?:{_RANGE}(\d+))?", re.sub(r"\([^)]*\)", "", listed)):
        yield from range(int(first), min(int(last or first) + 1, _MOST_CHUNKS))
