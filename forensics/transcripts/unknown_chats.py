"""Notices text that is some app's export of a chat, though no reader knows it."""

import re
from collections.abc import Iterable

from forensics.transcripts.builder import NumberedLine

_PERSON = r"user(?: input| message| prompt| query)?|human|you(?: asked)?|me|prompt"
_AGENT = (
    r"assistant|ai|agent|bot|model|response|answer|chat ?gpt|gpt-?\d[\w.-]*|claude(?: code)?"
    r"|gemini|grok|codex|(?:github )?copilot|cursor|cascade|windsurf|cline|roo|kiro"
    r"|deepseek|qwen|perplexity|planner response"
)


def _label(names: str) -> re.Pattern[str]:
    """A speaker's name as a heading, in bold or in brackets on a line of its own, or before a colon."""
    name = rf"(?:message \d+ - )?(?:{names})(?: said)?(?: ?\([^()]*\)| \[[^\]]*\]| \d+| [-–—·] .{{0,40}})?"
    return re.compile(rf"(?:\[[\d:/ TZ.-]+\] )?(?:\W{{0,12}}|_\*\*){name}(?:[*_]*:(?:\W.*)?|[\W_]*)", re.I)


_PERSON_LABEL, _AGENT_LABEL = _label(_PERSON), _label(_AGENT)
# In notes, these begin a field far more often than a turn.
_FIELD = re.compile(r"\W*(?:prompt|agent|model|response|answer)\W*: *\W*\w|\s*[-*+|] ", re.IGNORECASE)
_BANNER = re.compile(r"# aider chat started at |\W*>_ OpenAI Codex \(v|=== MESSAGE \d+ - \w+ ===|✦ \w")


def first_sign_of_export(lines: Iterable[NumberedLine]) -> int | None:
    """The line of an app's banner, or of a person's turn that an agent's follows."""
    person = None
    for number, text in lines:
        if _BANNER.match(text):
            return number
        if _FIELD.match(text):
            continue
        if person is None and _PERSON_LABEL.fullmatch(text):
            person = number
        elif person and _AGENT_LABEL.fullmatch(text):
            return person
    return None
