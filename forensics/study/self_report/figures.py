"""The character and token counts that an agent reports. A range is its midpoint."""

import re
from collections.abc import Iterator
from typing import Literal

from forensics.study.self_report.clauses import SHELL, WEB, sentences

Unit = Literal["chars", "tokens"]

_NUMBER = (
    r"(?:\d{1,3}(?:[, \u00a0\u202f\u2009]\d{3}){1,2}|\d{1,9}(?:\.\d{1,6})?)(?:\s?(?:k|thousand|million|M)\b)?"
)
_FIGURE = re.compile(
    rf"(?<![\w.,/#$±+−-])(?:between\s+(?P<from>{_NUMBER})\s+and\s+|(?P<low>{_NUMBER})\s*(?:[-–—]|to)\s*~?)?"
    rf"(?P<high>{_NUMBER})(?![\d/]|[.,]\d)(?P<or_more>\+)?"
    r"(?:\s*(?:(?:unicode|utf-8|total|visible|raw|decoded|text|estimated)\s+)?(?P<unit>[a-z%]+))?",
    re.IGNORECASE,
)
_UNITS = {"chars": re.compile(r"char(acter)?s?"), "tokens": re.compile(r"tokens?")}
_OTHER_UNIT = re.compile(r"bytes?|[km]i?b|lines?|words?|chunks?|%|percent|x|times|seconds?|s|rows?|calls?")
_NOT_A_COUNT_BEFORE = re.compile(
    r"(?:\b(?:last|final|first|expected|limit|cap|budget|lines?|wordlim|http|status|utf|position|by|per)\b"
    r"(?:\W+(?:size|of|is|was|about|roughly|around))*\W*|[/÷×*]\s*|\b1 token [≈=] ?~?)$",
    re.IGNORECASE,
)
_NOT_A_COUNT_AFTER = re.compile(
    r"\s*(?:per\b|each\b|/(?!\s*[\d,]+ (?:utf-8 )?(?:bytes|lines|words))"
    r"|÷|a token|[≈=] ?~?\d(?:\.\d+)? ?(?:char|byte|token)|truncated"
    r"|(?:(?:that )?(?:were|was) )?expected|(?:were|was) (?:cut|trunc|remov|omit)"
    r"|more\b|fewer|less\b|short(?:er)?\b|longer|missing|omitted|removed)",
    re.IGNORECASE,
)
# An amount that went missing is not what arrived, though "cut to 500 tokens" is.
_LOSS = (
    r"(?:lost|los(?:s|es?|ing)|drop(?:s|ped|ping)?|remov\w+|omit\w+|omission|cut(?:s|ting)?|truncat\w+|miss\w+"
    r"|skip\w+|discard\w+|elid\w+|trim\w+|strip\w+|clip\w+|withh\w+|hid(?:den)?|left out|gone|unread|shy|gap)"
)
_LOST_BEFORE = re.compile(
    rf"\b(?:{_LOSS}|marker|short)(?:\s+(?:(?:char|token)\w*|of|for|by|off|out|away|an?|the|middle|some|was|is"
    r"|another|further|total|estimated|about|around|roughly|nearly|approx\w*\.?|sa(?:id|ys)))*[\s:=~≈(…]*$",
    re.IGNORECASE,
)
# Not "500 tokens of truncated text", where a noun follows.
_LOST_AFTER = re.compile(
    r"(?:\s+(?:(?:of|in|from) (?:\w+ ){0,2}?\w+|that|which|w(?:ere|as|ent)|ha(?:d|ve|s)|be(?:en|ing)|are|is"
    rf"|got|\w+ly))*\s+{_LOSS}(?=\s*(?:[^\w\s:]|$)|\s+(?:from|in|by|when|during|and|off|out|before|so)\b)",
    re.IGNORECASE,
)
_A_BOUND = re.compile(r"\b(?:at least|at most|more than|less than|over|under|up to)\s*~?$|[<>≥≤]\s*$", re.I)
_DATE = re.compile(
    r"\b(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* (?:\d\d?, )?20\d\d\b"
)
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)")
_MOST = 10**10
_SCALES = {"k": 1_000, "thousand": 1_000, "m": 1_000_000, "million": 1_000_000}


def reported_count(text: str, unit: Unit, *, is_answer: bool) -> int | None:
    """The one count of `unit` in `text`. In the answer to that very question, it may lack its unit.

    Of rival counts in separate sentences, the study enters the download's and not the web view's, and the one
    that answers the question and not a remark's. One in brackets yields to the one before them.
    """
    counts = _counts(text, unit, is_answer=is_answer)
    if "(" in text and len(outside := _counts(_ASIDE.sub(" ", text), unit, is_answer=is_answer)) == 1:
        # Only the figure in brackets may have the unit, as in "900 (950 characters with the header)".
        is_exact = is_answer and any(count and count % 1000 for count in outside)
        counts = outside if is_exact or len(counts) != 1 else counts
    if len(counts) > 1 and is_answer:
        parts = sentences(text)
        downloads = [part for part in parts if SHELL.search(part) and not WEB.search(part)]
        counts = _counts("\n".join(downloads), unit, is_answer=True)
        if not counts and ":" not in parts[0]:
            counts = _counts(parts[0], unit, is_answer=True)
    count = counts.pop() if len(counts) == 1 else None
    return count if count is not None and count < _MOST else None


def figures_in(text: str) -> Iterator[int]:
    """Every figure, whatever it counts. A range gives its ends and its midpoint."""
    yield from (
        round(number * scale) for number, scale in map(_parse, re.findall(_NUMBER, text, re.IGNORECASE))
    )
    ranges = (figure for figure in _FIGURE.finditer(text) if figure["from"] or figure["low"])
    yield from filter(None, map(_value, ranges))


def _counts(text: str, unit: Unit, *, is_answer: bool) -> set[int | None]:
    """None stands for a figure that is no count, such as a bound."""
    with_unit: set[int | None] = set()
    bare: set[int | None] = set()
    text = _DATE.sub("", text.replace("`", ""))
    for figure in _FIGURE.finditer(text):
        before = text[max(figure.start() - 40, 0) : figure.start()]
        if _NOT_A_COUNT_BEFORE.search(before) or _NOT_A_COUNT_AFTER.match(text, figure.end()):
            continue
        line_before, line_after = before.rpartition("\n")[2], text[figure.end() :].partition("\n")[0]
        if _LOST_BEFORE.search(line_before) or _LOST_AFTER.match(line_after):
            continue
        word = (figure["unit"] or "").lower()
        value = None if figure["or_more"] or _A_BOUND.search(before) else _value(figure)
        if _UNITS[unit].fullmatch(word):
            with_unit.add(value)
        elif is_answer and not any(other.fullmatch(word) for other in (_OTHER_UNIT, *_UNITS.values())):
            bare.add(value)
    return with_unit or bare


def _value(figure: re.Match[str]) -> int | None:
    high, scale = _parse(figure["high"])
    if low_text := figure["from"] or figure["low"]:
        low, low_scale = _parse(low_text)
        # In "8-12k", the k belongs to both ends.
        low *= scale if low_scale == 1 and low <= high else low_scale
        return round((low + high * scale) / 2) if low <= high * scale else None
    # "91.869" is ninety-one thousand in much of the world.
    return round(high * scale) if scale > 1 or "." not in figure["high"] else None


def _parse(number: str) -> tuple[float, int]:
    return float(re.sub(r"[^\d.]", "", number)), _SCALES.get(re.sub("[^a-z]", "", number.lower()), 1)
