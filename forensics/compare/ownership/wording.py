"""What a line's wording says about whose it is."""

import re
from collections.abc import Sequence

from forensics.compare.tokens.token import Side, Token, key_of, text_of

SENTENCE_WORDS = 6
# Fewer letters stand by chance in any tool's output.
_DISTINCT_LETTERS = 12
_SENTENCE_END = re.compile(r"[^.][.?!:。：][\"”)]?$")
_PLAIN_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:['’-][^\W\d_]+)*\W*")


def is_known_row(tokens: Sequence[Token], side: Side, other: Side) -> bool:
    """Whether a rule knows its wording, or it repeats a call or an output that the other record logs."""
    text, key = text_of(tokens), key_of(tokens)
    if side.labels.is_row(text) or side.labels.has("approval", text):
        return True
    return side.medium != "log" and len(key) >= _DISTINCT_LETTERS and other.logs_tool_text(key)


def is_label(tokens: Sequence[Token], side: Side, other: Side) -> bool:
    """For a line of a paste, of which nothing is known but its wording."""
    return is_known_row(tokens, side, other) or not (tokens[0].is_numbering or is_sentence(tokens, side))


def is_sentence(tokens: Sequence[Token], side: Side) -> bool:
    text = text_of(tokens)
    plain_share = sum(bool(_PLAIN_WORD.fullmatch(token.text)) for token in tokens) / len(tokens)
    if _SENTENCE_END.search(text):
        return plain_share >= 0.5
    return plain_share >= 0.75 and len(tokens) >= SENTENCE_WORDS and not side.labels.has("action", text)
