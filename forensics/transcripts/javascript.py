"""Finds the tool calls in a code-mode script and reads their arguments. Nothing is ever run.

A value that is no literal becomes `COMPUTED`, and the rest of its object is still read. A `const` is followed
if it is bound once, to a literal, and left alone.
"""

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from tree_sitter import Node, Parser, Query

COMPUTED: Final = ...
# Constants that hold constants could nest and multiply without bound.
_DEEPEST = 40
_MOST_VALUES = 10_000
_ESCAPE = re.compile(
    r"\\(?:u\{(10[0-9a-f]{4}|[0-9a-f]{1,5})\}|u([0-9a-f]{4})|x([0-9a-f]{2})|(.))", re.I | re.S
)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_TOOL = re.compile(r"""tools(?:\s*\??\.\s*([\w$]+)|\[["'`]([^"'`]+)["'`]\])""")
# A `use` of a name may bind it anew, or change what it holds.
_NAMES = """
(lexical_declaration "const" (variable_declarator name: (identifier) value: (_)) @constant)
(variable_declarator name: (identifier) @use)
(formal_parameters (identifier) @use)
(arrow_function parameter: (identifier) @use)
(assignment_pattern left: (identifier) @use)
(array_pattern (identifier) @use)
(pair_pattern value: (identifier) @use)
(shorthand_property_identifier_pattern) @use
(for_in_statement left: (identifier) @use)
(member_expression object: (identifier) @use)
(subscript_expression object: (identifier) @use)
(ERROR (identifier) @use)
"""


def tool_calls(script: str) -> list[tuple[str, Any]]:
    """The name and first argument of each `tools.NAME(...)`, in the order written."""
    source = script.encode()
    root = _parser().parse(source).root_node
    literals, found = _Literals(root), []
    # Going straight to each mention is far quicker than walking a tree.
    for mention in re.finditer(rb"\btools\b", source):
        name = root.descendant_for_byte_range(*mention.span())
        callee = name.parent if name and name.type == "identifier" else None
        if callee and (tool := _TOOL.fullmatch(_text(callee))) and (after := callee.next_sibling):
            if after.type == "arguments":
                given = _children(after)
                found.append((tool[1] or tool[2], literals.read(given[0]) if given else {}))
            elif _text(after).startswith("("):
                # The script is cut off or broken here.
                found.append((tool[1] or tool[2], COMPUTED))
    return found


def is_computed(value: object) -> bool:
    """True if any part of `value` is unknown."""
    if isinstance(value, dict):
        return any(map(is_computed, value.values()))
    return any(map(is_computed, value)) if isinstance(value, list) else value is COMPUTED


@cache
def _parser() -> "Parser":
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_javascript.language()))


@cache
def _names_query() -> "Query":
    from tree_sitter import Query

    language = _parser().language
    assert language is not None
    return Query(language, _NAMES)


class _Literals:
    def __init__(self, root: "Node") -> None:
        self._root = root
        self._constants: dict[str, Node | None] | None = None
        self._room = 0

    def read(self, node: "Node") -> Any:
        self._room = _MOST_VALUES
        return self._value(node, 0)

    def _value(self, node: "Node | None", depth: int) -> Any:
        self._room -= 1
        if node is None or node.has_error or depth > _DEEPEST or self._room < 0:
            return COMPUTED
        match node.type:
            case "object":
                return dict(self._field(child, depth + 1) for child in _children(node))
            case "array":
                return [self._value(child, depth + 1) for child in _children(node)]
            case "string" | "template_string":
                return _string(node)
            case "number":
                return _number(_text(node))
            case "identifier" | "shorthand_property_identifier":
                return self._value(self._constant(_text(node)), depth + 1)
            case "binary_expression":
                return self._sum(node, depth + 1)
        return _WORDS.get(node.type, COMPUTED)

    def _field(self, node: "Node", depth: int) -> tuple[str, Any]:
        key = node.child_by_field_name("key")
        if key is None:
            return _text(node), self._value(node, depth)
        return _text(key).strip("\"'"), self._value(node.child_by_field_name("value"), depth)

    def _sum(self, node: "Node", depth: int) -> Any:
        left, right = (self._value(node.child_by_field_name(side), depth) for side in ("left", "right"))
        operator = node.child_by_field_name("operator")
        joins = operator and operator.type == "+" and isinstance(left, str) and isinstance(right, str)
        return left + right if joins and len(left) < 1_000_000 else COMPUTED

    def _constant(self, name: str) -> "Node | None":
        if self._constants is None:
            from tree_sitter import QueryCursor

            captured = QueryCursor(_names_query()).captures(self._root)
            uses = Counter(map(_text, captured.get("use", ())))
            declared = {_text(each.children[0]): each for each in captured.get("constant", ())}
            self._constants = {
                key: each.child_by_field_name("value") for key, each in declared.items() if uses[key] == 1
            }
        return self._constants.get(name)


def _children(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _number(text: str) -> Any:
    digits = text.replace("_", "")
    return int(float(digits)) if re.fullmatch(r"\d{1,15}(?:\.\d*)?", digits) else COMPUTED


def _string(node: "Node") -> Any:
    if node.type == "template_string" and any(part.type == "template_substitution" for part in node.children):
        return COMPUTED
    text = _ESCAPE.sub(_unescape, _text(node)[1:-1])
    # An emoji is escaped as two halves.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(int(digits, 16)) if digits else _LETTERS.get(match[4], match[4])
