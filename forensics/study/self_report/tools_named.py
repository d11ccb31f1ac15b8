"""The tools that a report names. Agents also name tools to deny using them, and to recommend them."""

import re
from collections.abc import Iterator

from forensics.study.self_report.clauses import HEDGE, NEGATION, clauses

_KNOWN = (
    r"(?<![\w./-])(?:(?:functions|web|tools|multi_tool_use)\.\w+|web__run|mcp__[\w.]*\w|turn\d+[a-z]+\d+"
    r"|exec_command|write_stdin|apply_patch|read_url_content|view_content_chunk|search_web|run_command"
    r"|search_query|fetch_webpage|WebFetch|WebSearch|curl|wget|wc|python3|rg|sed|awk|grep|perl|jq)(?![\w/-])"
    r"|(?<=`)(?:web|open|find|click|tail|head|file|cat|tee|node|python|ruby|exec|wait|md5|shasum)(?=[` ])"
)
# Any other app's tool: an identifier in backticks that is neither a file nor an argument.
_IDENTIFIER = (
    r"(?<=`)(?!(?:ref_id|response_length|max_output_tokens|sandbox_permissions|require_escalated)`)"
    r"(?![\w.]*\.(?:html?|md|txt|json|xml|csv|py|js|sh|bin|out|log|com|org|net|io|dev)`)"
    r"[a-z][a-z0-9]*(?:[._]+[a-z][a-z0-9]*)+(?=[`(])"
)
_TOOL = re.compile(f"{_KNOWN}|{_IDENTIFIER}")
# "curl, not wget" affirms curl, while "curl was not used" does not.
_TURNS_TO_DENIAL = re.compile(
    r"(?:,| and| \() ?(?=(?:I )?(?:did ?)?(?:not|n't|no|never)\b)| (?:without|instead of|rather than) "
)
_USE = re.compile(
    r"\b(?:I|we) (?:\w+ ){0,2}?(?:used|ran|called|invoked|fetched|opened|retrieved)\b"
    r"|^\W*(?:tools? )?(?:used|invoked|called)\b",
    re.IGNORECASE,
)
_NOT_A_USE = re.compile(r"\b(?:unlike|like|available|visible|unused|tried|such as|equivalent)\b", re.I)


def tools_named(answer: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name, _ in _affirmed(answer)))


def tools_said_to_have_run(report: str) -> dict[str, str]:
    """Each with the clause that says so. A tool that was merely seen is left out."""
    uses = _affirmed(report)
    return {name: clause for name, clause in uses if _USE.search(clause) and not _NOT_A_USE.search(clause)}


def _affirmed(text: str) -> Iterator[tuple[str, str]]:
    under_denial = False
    for line in text.split("\n"):
        if line.rstrip().endswith(":"):
            under_denial = bool(NEGATION.search(line) or HEDGE.search(line))
        elif re.match(r"[\w ]+:", line):
            under_denial = False
        for clause in () if under_denial else clauses(line):
            affirmed = _TURNS_TO_DENIAL.split(clause)[0]
            if not NEGATION.search(affirmed) and not HEDGE.search(affirmed):
                yield from ((tool[0], affirmed) for tool in _TOOL.finditer(affirmed))
