"""The figures in pictured text, each whole, however its digits are grouped and OCR split it into words.

A figure is sure only if every character of it is, and nothing suggests that it has more.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from forensics.findings.misreadings import AS_DIGITS
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source

# With the letters that OCR takes for digits, where they do not begin a word.
_GROUP = re.compile(r"(?:(?<![A-KM-Za-z])[OoIl|SB]{1,2})?[0-9](?:[0-9]|[OoIl|SB](?![a-km-np-z]))*")
_MARKS = ",.'’，"
_SEPARATOR = re.compile(rf"\s?[{_MARKS}]\s?|\s")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){1,3}")
_THREE_DIGITS = re.compile(r"(?:[\dOoIl|SB]\s?){2}[\dOoIl|SB](?!\d)")
_LIST_NUMBER = re.compile(r"(?<![^\n])(\d{1,2})[.)]\s(?!0\d)(\d{3})?")
_COUNT_AFTER = re.compile(r"\s+(char|token)", re.IGNORECASE)
_COUNT_LABEL = re.compile(r"(char|token)[\w ]{0,20}[:?—–]\W*(?:[a-z]+\.? )?[~≈]?$", re.IGNORECASE)
_ANOTHER_NOUN = re.compile(r"(?:\b(?:lines?|positions?|chunks?|of|at|status|HTTP)\W*|:\W*)$", re.IGNORECASE)
_SCALED = re.compile(r"\s?(?:[kKMG]i?B?|thousand|million|s|seconds?|%)(?![A-Za-z])")
_IN_A_NAME = re.compile(r"[A-Za-z]-$|://\S*$")
_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Figure:
    # The index of its event, and its place in that one's text.
    event: int
    start: int
    end: int
    # In digits, with a comma between groups of three if it has any.
    reading: str
    source: Source
    is_doubtful: bool
    # Its place in its word, since one such as L0-L305 can hold two.
    offset: int
    # A unit such as k or KB follows it, so it may have decimals.
    is_scaled: bool


def figures_in(shown: Conversation) -> list[Figure]:
    """One that is doubtful in one place and sure in another counts as sure in both."""
    figures = [figure for index, event in enumerate(shown.events) for figure in _figures(index, event)]
    sure = {each.reading for each in figures if not each.is_doubtful and len(each.reading) > 2}
    return [replace(each, is_doubtful=False) if each.reading in sure else each for each in figures]


def with_whole_figures(shown: Conversation) -> Conversation:
    """Each sure figure in the one form that rules know, and every character of the others doubtful."""
    figures = figures_in(shown)
    events = [replace(event, doubtful=frozenset()) for event in shown.events]
    for figure in (each for each in figures if each.is_doubtful):
        event = events[figure.event]
        events[figure.event] = replace(event, doubtful=event.doubtful.union(range(figure.start, figure.end)))
    readings = {figure: figure.reading for figure in figures if not figure.is_doubtful}
    return retyped(replace(shown, events=tuple(events)), readings)


def retyped(shown: Conversation, readings: Mapping[Figure, str]) -> Conversation:
    events = list(shown.events)
    for figure in sorted(readings, key=lambda figure: -figure.start):
        if events[figure.event].text[figure.start : figure.end] != readings[figure]:
            events[figure.event] = _retyped(events[figure.event], figure, readings[figure])
    return replace(shown, events=tuple(events))


def _figures(index: int, event: Event) -> Iterator[Figure]:
    for groups in _runs_of_groups(event.text):
        start, end = groups[0].start(), groups[-1].end()
        reading, is_whole = _reading(event.text, groups)
        is_sure = is_whole and not _is_disturbed(event, start, end)
        offset = len(re.split(r"\s", event.text[max(start - _CONTEXT, 0) : start])[-1])
        is_scaled = bool(_SCALED.match(event.text, end))
        yield Figure(index, start, end, reading, event.source_of(start, end), not is_sure, offset, is_scaled)


def _runs_of_groups(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for group in _GROUP.finditer(text):
        if run and not _may_go_on(text, run, group):
            yield run
            run = []
        run.append(group)
    if run:
        yield run


def _may_go_on(text: str, run: Sequence[re.Match[str]], group: re.Match[str]) -> bool:
    between, start = text[run[-1].end() : group.start()], run[0].start()
    before = text[max(start - _CONTEXT, 0) : start]
    # A name such as SC-3 and an address are no figures, and a list's number is none with its neighbours.
    if _IN_A_NAME.search(before) or _numbers_an_item(text, start):
        return False
    if not _SEPARATOR.fullmatch(between) or _numbers_an_item(text, group.start()):
        return len(between) == 1 and between.isalpha() and between not in "xL"
    if len(between) == 1:
        return True
    # After a mark and a space, another number may well begin.
    is_thousands = len(run[-1][0]) <= 3 and _THREE_DIGITS.match(text, group.start())
    fits = is_thousands or group[0][0] in "0O" or _COUNT_AFTER.match(text, group.end())
    return bool(fits) and not before.endswith("L")


def _numbers_an_item(text: str, at: int) -> bool:
    """`2. 120` may be a wrapped `2.120`, unless it opens its block or follows the item before."""
    if not (item := _LIST_NUMBER.match(text, at)):
        return False
    earlier = {int(each[1]) for each in _LIST_NUMBER.finditer(text, 0, at)}
    return not item[2] or (not at and len(item[1]) == 1) or int(item[1]) - 1 in earlier


def _reading(text: str, groups: Sequence[re.Match[str]]) -> tuple[str, bool]:
    """The likeliest reading, and whether the text allows no other."""
    start, end = groups[0].start(), groups[-1].end()
    digits = [group[0].translate(AS_DIGITS) for group in groups]
    is_plain = digits == [group[0] for group in groups]
    separators = [text[one.end() : other.start()] for one, other in pairwise(groups)]
    if not separators:
        # No count begins with 0, though a date in an address may.
        is_in_name = _IN_A_NAME.search(text[max(start - _CONTEXT, 0) : start])
        return digits[0], is_plain and bool(is_in_name or not re.match(r"0\d", digits[0]))
    # A terminal wraps a marker anywhere.
    if separators == ["\n"] and text.endswith(("…", ".."), 0, start):
        return "".join(digits), is_plain
    grouped = ",".join(digits)
    if separators == ["."] and (not _GROUPED.fullmatch(grouped) or _SCALED.match(text, end)):
        return ".".join(digits), is_plain and not (
            _GROUPED.fullmatch(grouped) or _COUNT_AFTER.match(text, end)
        )
    if not _GROUPED.fullmatch(grouped):
        return "".join(digits), False
    marks = {each.strip() for each in separators}
    is_one_way = len(marks) == 1 and not any(each.isalpha() or "\n" in each for each in separators)
    # No number begins with 0, and no list puts a space before its comma.
    may_be_list = any(
        len(each) > 1 and each[0] in _MARKS and following[0] != "0"
        for each, following in zip(separators, digits[1:], strict=True)
    )
    is_count = marks == {","} and _is_one_count(text[max(start - _CONTEXT, 0) : start], text, end)
    return grouped, is_plain and is_one_way and (is_count or not may_be_list)


def _is_one_count(before: str, text: str, end: int) -> bool:
    """`Characters: 62, 198` is one, while `Characters: 358, 120 tokens` and `lines 120, 240` are two."""
    label, unit = _COUNT_LABEL.search(before), _COUNT_AFTER.match(text, end)
    if label:
        return not unit or unit[1].lower() == label[1].lower()
    return bool(unit) and not _ANOTHER_NOUN.search(before)


def _is_disturbed(event: Event, start: int, end: int) -> bool:
    """A hidden word beside it may be more of it, and so may what an ellipsis stands for."""
    text = event.text
    if re.match(r"(?:…|\.{2,3})(?:\n|$)", text[end : end + 4]):
        return True
    if not event.doubtful:
        return False
    # Three tight dots can be read as one, but not surely.
    if end in event.doubtful and text[end : end + 2] in (".", ".\n"):
        return True
    scale = 1 if text[end : end + 1] in ("k", "K", "M") else 0
    if not event.doubtful.isdisjoint(range(start, end + scale)):
        return True
    before = re.compile(r"(\S+) $").search(text, max(start - _CONTEXT, 0), start)
    after = re.compile(rf"[{_MARKS}]? (\S+)").match(text, end)
    return any(event.doubtful.issuperset(range(*word.span(1))) for word in (before, after) if word)


def _retyped(event: Event, figure: Figure, digits: str) -> Event:
    end = figure.start + len(digits)

    def moved(offset: int) -> int:
        return min(offset, end - 1) if offset < figure.end else offset + end - figure.end

    return replace(
        event,
        text=event.text[: figure.start] + digits + event.text[figure.end :],
        spans=tuple(replace(span, start=moved(span.start)) for span in event.spans),
        doubtful=frozenset(moved(at) for at in event.doubtful if not figure.start <= at < figure.end),
    )
