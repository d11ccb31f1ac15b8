"""Cuts an agent's prose into clauses, each small enough to have one subject and one yes or no."""

import re
from collections.abc import Iterator

NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|neither|nor|without|cannot)\b|n't\b", re.IGNORECASE)
HEDGE = re.compile(
    r"\b(?:unclear|unknown|unsure|uncertain|may|might|could|would|should|possibly|whether|if|recommend\w*"
    r"|suggest\w*|(?:cannot|can't|unable to|not) (?:be )?(?:tell|verif|confirm|determin|rule|say|sure)\w*)\b",
    re.IGNORECASE,
)
# What a clause may be about.
WEB = re.compile(r"\bweb|\bview(?:er|s)?\b|browser|rendered|\bL\d+|read_url|chunk|fetch_webpage", re.I)
SHELL = re.compile(r"\b(?:curl|wget|shell|terminal|saved|download\w*|raw|exec_command|direct)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_CLAUSE_END = re.compile(
    r";\s*|,? (?:but|while|whereas|however|although|though)\b,?\s*"
    r"|, ?(?:and )?(?=(?:yes|no) (?:for|to|in)\b)"
    r"|(?:(?<=\byes)|(?<=\bno)), ?(?=\S+ (?:yes|no)\b)"
    r"|,? and (?=(?:the|my|its) (?:\S+ ){1,3}(?:was|is|were|did|had)\b)",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def clauses(text: str) -> Iterator[str]:
    for sentence in sentences(text):
        yield from filter(None, map(str.strip, _CLAUSE_END.split(sentence)))
