"""Finds the tool calls in a code-mode script and parses their arguments. Nothing is ever run.

JSON5 readers stop at the first variable. Here a value that is no literal becomes `COMPUTED`, and the rest of
the object is still read. A `const` is followed if it is bound once, to a literal, and left alone.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Final

import orjson

COMPUTED: Final = ...
_DEEPEST = 40
_LONGEST_PARAMETERS = 100
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)
    |("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?
    |(?<=[(,=:])/(?:[^/\\\n]|\\.){1,200}+/
    |[0-9][0-9_]*+(?:\.[0-9]++)?|[\w$]++|\.\.\.|=>|\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:u\{(10[0-9a-f]{4}|[0-9a-f]{1,5})\}|u([0-9a-f]{4})|x([0-9a-f]{2})|(.))", re.I | re.S
)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
_VALUE_ENDS = _CLOSERS | {",", ";", "", "const", "let", "var"}


def tool_calls(script: str) -> list[tuple[str, Any]]:
    """The name and first argument of each `tools.NAME(...)`, in the order written."""
    return _Parser([token for token in _TOKEN.findall(script) if token]).calls()


def is_computed(value: object) -> bool:
    """True if any part of `value` is unknown."""
    if isinstance(value, dict):
        return any(map(is_computed, value.values()))
    return any(map(is_computed, value)) if isinstance(value, list) else value is COMPUTED


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens
        self._at = 0
        self._constants: dict[str, Any] = {}
        self._ends = _bracket_ends(tokens)

    def calls(self) -> list[tuple[str, Any]]:
        tokens, found = self._tokens, []
        steady = self._steady_names()
        for index, token in enumerate(tokens):
            if token not in ("const", "tools"):
                continue
            after = [*tokens[index + 1 : index + 5], "", "", "", ""]
            if token == "const" and after[1] == "=" and after[0] in steady:
                self._at = index + 3
                self._constants[after[0]] = self._value(0)
            elif token == "tools" and (after[0], after[2]) == (".", "("):
                self._at = index + 4
                found.append((after[1], self._argument()))
            elif token == "tools" and (after[0], after[2], after[3]) == ("[", "]", "("):
                self._at = index + 5
                found.append((after[1].strip("\"'`"), self._argument()))
        return found

    def _steady_names(self) -> set[str]:
        """Names that are declared once, are no function's parameter, and whose members are never touched."""
        tokens = self._tokens
        declared = Counter(name for word, name in pairwise(tokens) if word in ("const", "let", "var"))
        unsteady = {name for name, following in pairwise(tokens) if following in (".", "[", "=>")}
        for start, end in self._parameter_lists():
            unsteady.update(tokens[start:end])
        return {name for name, count in declared.items() if count == 1} - unsteady

    def _parameter_lists(self) -> Iterator[tuple[int, int]]:
        tokens = self._tokens
        for start, end in self._ends.items():
            is_function = (
                tokens[end + 1 : end + 2] == ["=>"] or "function" in tokens[max(start - 2, 0) : start]
            )
            if tokens[start] == "(" and is_function:
                yield start, min(end, start + _LONGEST_PARAMETERS)

    def _argument(self) -> Any:
        return {} if self._peek() == ")" else self._value(0)

    def _peek(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    def _value(self, depth: int) -> Any:
        """Always stops on a token that ends a value."""
        value = self._operand(depth)
        while self._peek() == "+":
            self._at += 1
            other = self._operand(depth)
            joinable = isinstance(value, str) and isinstance(other, str) and len(value) < 1_000_000
            value = value + other if joinable else COMPUTED
        if self._peek() in _VALUE_ENDS:
            return value
        while self._peek() not in _VALUE_ENDS:
            self._at = self._ends.get(self._at, self._at) + 1
        return COMPUTED

    def _operand(self, depth: int) -> Any:
        token = self._peek()
        if token in _VALUE_ENDS or token == "(" or (token in _OPENERS and depth >= _DEEPEST):
            return COMPUTED
        if token in _OPENERS:
            end = self._ends[self._at]
            self._at += 1
            value = self._object(end, depth + 1) if token == "{" else self._array(end, depth + 1)
            self._at = end + 1
            return value
        self._at += 1
        return self._atom(token, depth)

    def _atom(self, token: str, depth: int) -> Any:
        if token[0] in "\"'`":
            return _string(token)
        if token[0] in "0123456789":
            return int(float(token.replace("_", ""))) if len(token) < 16 else COMPUTED
        value = _WORDS.get(token, self._constants.get(token, COMPUTED))
        # Constants that hold constants could nest without bound.
        return COMPUTED if isinstance(value, dict | list) and not _is_small(value, depth) else value

    def _array(self, end: int, depth: int) -> list[Any]:
        items = []
        while self._at < end:
            items.append(self._value(depth))
            self._at += 1
        return items

    def _object(self, end: int, depth: int) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        while self._at < end:
            token, after = self._peek(), self._tokens[self._at + 1 : self._at + 2]
            key = token.strip("\"'")
            if after == [":"]:
                self._at += 2
            fields[key] = self._value(depth)
            self._at += 1
        return fields


def _is_small(value: object, depth: int) -> bool:
    level, count = [value], 0
    for _ in range(depth, _DEEPEST):
        level = [
            inner
            for item in level
            if isinstance(item, dict | list)
            for inner in (item.values() if isinstance(item, dict) else item)
        ]
        count += len(level)
        if not level or count > 1000:
            break
    return not level


def _bracket_ends(tokens: list[str]) -> dict[int, int]:
    """For each opening bracket, where it closes: the end of the script if it never does."""
    ends, open_at = {}, []
    for index, token in enumerate(tokens):
        if token in _OPENERS:
            open_at.append(index)
        elif token in _CLOSERS and open_at:
            ends[open_at.pop()] = index
    return ends | dict.fromkeys(open_at, len(tokens))


def _string(token: str) -> Any:
    if len(token) < 2 or token[-1] != token[0] or (token[0] == "`" and "${" in token):
        return COMPUTED
    try:
        # Most strings are JSON too, and a patch can hold thousands of escapes.
        return orjson.loads(token)
    except orjson.JSONDecodeError:
        return _ESCAPE.sub(_unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(int(digits, 16)) if digits else _LETTERS.get(match[4], match[4])
