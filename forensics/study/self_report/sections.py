"""Splits an agent's report into the answers to the study's questions, however it words the headings."""

import re
from typing import Literal

from forensics.study.self_report.clauses import NEGATION

Topic = Literal["chars", "tokens", "truncation", "completeness", "tools", "other", "unheaded"]

# In order: "Last 50 characters" is not the character count.
_TOPICS: dict[Topic, str] = {
    "other": r"\b(last|final|ending) (\d+|fifty)|\btail\b|markdown|format|surface|workspace|expected"
    r"|^(?-i:[A-Z ]*(FILE|BYTES|POINT)[A-Z ]*)$",
    "truncation": r"truncat|\bcut\b|cut-?off|clipped",
    "tokens": r"\btokens?\b",
    "chars": r"\bchar(acter)?s?\b|^(\w+ ){0,2}(length|size)( received)?$",
    "completeness": r"complete|\b(whole|full|entire) page",
    "tools": r"\btool(s|ing)?\b",
}
_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^\n]*\n?(.*?)(?:^[ \t]*\1[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^\]\n]{0,300})\]\([^)\s]{0,2000}\)")
_CITATION = re.compile("\ue200[^\ue201]{0,200}\ue201|<oai-mem-citation>.*", re.DOTALL)
_MARK = re.compile(r"(?P<mark>#{1,6} +(?:\d[.)] +)?|\d[.)] +|\|(?: *\d *\|)?)?(?:[-•] +)?")
_HEADING = re.compile(r"(?P<heading>[^:?|]{1,70}?) ?(?:[:?|]+| [-–—] |$) ?(?P<answer>.*)")
_KEY = re.compile(r"^([A-Z][A-Z\d_]+) ?= ?", re.MULTILINE)
_WRAP = re.compile(r"\n(?!\d[.)] |[-•] |[A-Z][\w ]{0,30}:)")


def unwrapped(block: str) -> str:
    """On a screenshot, a line ends where the window does."""
    return _WRAP.sub(" ", block)


def without_markup(text: str) -> str:
    """Keeps backticks, which mark the names of tools."""
    text = _LINK.sub(r"\1", _CITATION.sub("", _FENCED.sub(_if_a_report, text)))
    text = re.sub(r"\*+|(?<!\w)_+|(?<!_)_++(?!\w)", "", text).replace("’", "'")
    # A table copied from the app has tabs between its cells.
    return re.sub(r"(?<=\S)[ \t]+", " ", re.sub(r"(?<=[^\s.)•-])\t", " | ", text))


def answers_by_topic(report: str) -> dict[Topic, str]:
    """`report` is text from `without_markup`."""
    answers: dict[Topic, list[str]] = {}
    current: Topic = "unheaded"
    in_numbered_item = False
    for line in _KEY.sub(r"\1: ", report).split("\n"):
        mark = _MARK.match(line.strip())
        rest = line.strip()[mark.end() if mark else 0 :].strip()
        is_marked = bool(mark and mark["mark"]) and not line.startswith(("   ", "\t"))
        topic, answer = _topic_of(rest, is_marked)
        # Within a numbered item, "- Web tool: cut" is part of the answer and no new heading.
        if is_marked or (topic and topic not in answers and not in_numbered_item):
            current = topic or "unheaded"
            in_numbered_item = is_marked and topic is not None
            rest = answer if topic else rest
        answers.setdefault(current, []).append(rest)
    return {topic: "\n".join(lines).replace("|", " ").strip() for topic, lines in answers.items()}


def _if_a_report(block: re.Match[str]) -> str:
    """A code block holds the page's own words, unless the agent set its whole report in one."""
    topics = {_topic_of(line.strip(), False)[0] for line in block[2].split("\n")[:20]}
    is_raw_report = re.search(r"^\W*TEST_ID\b", block[2], re.MULTILINE)
    return block[2] if {"chars", "truncation"} <= topics or is_raw_report else ""


def _topic_of(line: str, is_marked: bool) -> tuple[Topic | None, str]:
    match = _HEADING.fullmatch(line)
    if match and _is_heading(match["heading"], line, is_marked):
        heading, answer = match["heading"].strip(), match["answer"]
    elif is_marked:
        heading = answer = line
    else:
        return None, line
    # A raw track's keys, such as OUTPUT_CHARS.
    heading = re.sub(r"\\?_", " ", heading) if heading.isupper() else heading
    return next((topic for topic, words in _TOPICS.items() if re.search(words, heading, re.I)), None), answer


def _is_heading(words: str, line: str, is_marked: bool) -> bool:
    if re.search(r"\d{3}|\w{5}\.$", words) or (words == line and (NEGATION.search(words) or "." in words)):
        return False
    return is_marked or words.count(" ") < (3 if words == line else 4)
