"""What a report gives word for word: the last 50 characters of the page, and its status word.

Both are read from the answer as it was written, since the page's own text may look like Markdown.
"""

import re
from typing import Literal, cast

from forensics.study.self_report.clauses import SHELL, WEB

Completeness = Literal["COMPLETE", "PARTIAL", "UNVERIFIABLE"]

_TAIL_CHARS = 50
# Agents count badly, but a quotation outside these lengths is of something else.
_PLAUSIBLE_CHARS = range(25, 91)
_LONGEST_CELL_CHARS = 300
_LAST_FIFTY = r"(?:last|final|ending)\\?[ _]~?(?:50|fifty)\\?[ _-](?:\w+ )?char(?:acter)?s?"
_TAIL_HEADING = re.compile(
    r"^(?P<mark>[ \t>#|*_•-]*(?:\d[.)|]? *\|?)?[ *_`]*)"
    rf"(?:(?:\w+ ){{0,2}}{_LAST_FIFTY}"
    r"|(?:(?:last|final|ending|closing|trailing) char(?:acter)?s|ending)(?=[ *_]*[:|\n—–]))",
    re.IGNORECASE | re.MULTILINE,
)
# In a sentence. The quotation follows at once, in the line or in a block under it.
_LEADS_TO_TAIL = re.compile(
    rf"(?:\b(?:end(?:s|ed|ing)|finish(?:es|ed)|clos(?:es|ed))(?: \w+ly)? with|{_LAST_FIFTY}[\w ]{{0,30}}?)"
    r"(?: (?:the |this |these )?(?:text|words|string|characters|following))?[:*\s]*"
    r"(?P<quoted>(?P<fence>`{3,}|~{3,})[^\n`]*\n(?s:.*?)\n[ \t>]*(?P=fence)"
    r"|`[^\n]+?`(?!\S*`)|[\"“][^\n]+?[\"”](?!\w))",
    re.IGNORECASE,
)
_NEXT_ITEM = re.compile(
    r"^ {0,2}(?:\**\d[.)]\**\s|#{1,6} )|^[ *_-]*(?:Markdown|Format)[\w ]*\**:", re.I | re.M
)
_NEXT_FIELD = re.compile(r"^(?:[-*] +)?(?:\*\*[A-Z][\w ]{2,40}(?::\*\*|\*\*:)|[A-Z_]{4,}:)", re.MULTILINE)
_FENCED = re.compile(r"^([ \t>]*)(`{3,}|~{3,})[^\n`]*\n(.*?)\n[ \t>]*\2[ \t]*$", re.MULTILINE | re.DOTALL)
_CODE_SPAN = re.compile(r"(?<![`\\])(`{2,})(?!`)(.+?)(?<!`)\1(?!`)|`((?:\\`(?=[^\n]*`)|[^`])+)`", re.DOTALL)
_IN_QUOTES = re.compile(r'["“](.+)["”]')
_BLOCK_QUOTE = re.compile(r"^[ \t]*> ?([^`\s].*)", re.MULTILINE)
_A_TOOL = re.compile(
    r"(?:web[\w.]*|curl|wc|tail|node|python3?|exec_command|xxd|repr|open)(?: -.*)?|L\d+|\\n|N/A"
)
_NO_TAIL = re.compile(
    r"\b(?:N/A|not (?:available|applicable)|unavailable|unknown|cannot|can't|unable)\b", re.I
)
_WORDS = "COMPLETE|PARTIAL|UNVERIFIABLE"
_STATUS = re.compile(rf"(?<!not )(?<![\w/])(?<!not [`*])(?:{_WORDS})(?![\w/])")
_LEADING_STATUS = re.compile(rf"^[\W\d]*(?:[A-Za-z' ]{{1,40}}[:—–][\W]*)?({_WORDS})(?![\w/])", re.MULTILINE)


def last_50_chars(answer: str) -> str | None:
    """Where the agent quotes one ending for each tool, both are given, parted by ` | `."""
    for heading in _TAIL_HEADING.finditer(answer):
        section = _section(answer[heading.end() :], heading["mark"])
        quotes = list(dict.fromkeys(filter(str.strip, _quotations(section))))
        tails = [quote for quote in quotes if len(quote) in _PLAUSIBLE_CHARS]
        remarks = _FENCED.sub("", section)
        if len(tails) > 1 and WEB.search(remarks) and SHELL.search(remarks):
            return " | ".join(tails)[:_LONGEST_CELL_CHARS]
        if tails or (quotes and not _NO_TAIL.search(remarks)):
            nearest = min(quotes, key=lambda quote: abs(len(quote) - _TAIL_CHARS))
            return next(iter(tails), nearest)[-_LONGEST_CELL_CHARS:]
    return _in_a_sentence(answer)


def _in_a_sentence(answer: str) -> str | None:
    """A short quotation after "ends with" is a word or a tag, and not the ending that was asked for."""
    quotes = []
    for lead in _LEADS_TO_TAIL.finditer(answer):
        indent = answer[answer.rfind("\n", 0, lead.start("quoted")) + 1 : lead.start("quoted")]
        quotes += _quotations(indent + lead["quoted"] if indent.isspace() else lead["quoted"])
    tails = {quote for quote in quotes if len(quote) in _PLAUSIBLE_CHARS}
    return tails.pop() if len(tails) == 1 else None


def completeness(answer: str) -> Completeness | None:
    """The word that opens a line, or else the only one that is used."""
    prose = _FENCED.sub("", answer)
    used = set(_STATUS.findall(prose))
    leading = _LEADING_STATUS.search(prose)
    word = leading[1] if leading else used.pop() if len(used) == 1 else None
    return cast("Completeness | None", word)


def _section(rest: str, mark: str) -> str:
    """From the heading to the next one. A code block may hold what looks like one."""
    if "|" in mark:
        return rest.partition("\n")[0].rstrip(" |").replace("\\|", "|")
    masked = _FENCED.sub(lambda block: " " * len(block[0]), rest)
    headings = (_NEXT_ITEM,) if re.search(r"\d|#", mark) else (_NEXT_ITEM, _NEXT_FIELD)
    return rest[: min((end.start() for each in headings if (end := each.search(masked, 1))), default=None)]


def _quotations(section: str) -> list[str]:
    if blocks := _FENCED.findall(section):
        return [
            "\n".join(line.removeprefix(indent) for line in text.split("\n")) for indent, _, text in blocks
        ]
    if quoted := _BLOCK_QUOTE.findall(section):
        return ["\n".join(quoted)]
    if spans := [
        span for line in _paragraphs(section) for span in _code_spans(line) if not _A_TOOL.fullmatch(span)
    ]:
        return spans
    if quoted := _IN_QUOTES.findall(section):
        return quoted
    # Pasted text has lost its backticks.
    bare = re.sub(r"^[^:|\t\n]*[:|\t\n][\s*]*", "", section, count=1).strip().partition("\n")[0]
    return [bare] if len(bare) in _PLAUSIBLE_CHARS and not _NO_TAIL.search(bare) else []


def _paragraphs(section: str) -> list[str]:
    """Lines, but for those over which one code span runs."""
    lines = section.split("\n")
    is_open = [line.count("`") % 2 for line in lines]
    return [section] if sum(is_open) == 2 else lines


def _code_spans(line: str) -> list[str]:
    spans = [match[2].strip() if match[2] else match[3] for match in _CODE_SPAN.finditer(line)]
    whole = re.search(r"(?:^[\s-]*|:[\s*]*)`(?!`)(.+)`[\s.]*$", line)
    # The page's own backticks, left unescaped, break one quotation into several short ones.
    if whole and len(whole[1]) in _PLAUSIBLE_CHARS and not any(len(span) > _TAIL_CHARS - 5 for span in spans):
        spans = [whole[1]]
    return [span.replace("\\`", "`") for span in spans]
