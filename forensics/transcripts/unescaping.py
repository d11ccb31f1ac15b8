"""Gives back the text inside tool output that was printed as JSON."""

import re

from forensics.transcripts.values import unpacked

_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|([nrt"\\/]))')
_LETTERS = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPED_VIEW = re.compile(r'\\nL\d+(?:@P[\d-]+)?:|\(\{\\+"ref_id\\')
_LAYERS = 3


def flatten(value: object) -> str:
    """A JSON value as `key: value` lines. Text of several lines stands bare, after its object's fields."""
    lines: list[str] = []
    waiting: list[tuple[str, object]] = [("", value)]
    while waiting:
        label, item = waiting.pop()
        if isinstance(item, dict):
            fields = sorted(item.items(), key=lambda field: isinstance(field[1], str) and "\n" in field[1])
            waiting += [(f"{key}:", inner) for key, inner in reversed(fields)]
        elif isinstance(item, list):
            waiting += [(label, inner) for inner in reversed(item)]
        elif item is not None:
            text = str(item)
            lines.append(label + ("\n" if "\n" in text else " ") + text if label else text)
    return "\n".join(lines)


def decode_output(text: str) -> str:
    """Decodes printed shell results and web views. Other JSON is a command's own output, and stays."""
    if "\\" not in text and not text.startswith("{") and '"exit_code":' not in text:
        return text
    return "\n".join(map(_decode_line, text.split("\n"))) if _holds_envelope(text) else text


def _holds_envelope(text: str) -> bool:
    may_hold_view = "\\nL" in text or "ref_id" in text
    return '"output":' in text or (may_hold_view and _ESCAPED_VIEW.search(text) is not None)


def _decode_line(line: str) -> str:
    if not _holds_envelope(line):
        return line
    value = unpacked(line)
    if value is not line:
        line = flatten(value)
    # A script may print only a slice of the JSON, put a label before it, or encode it twice.
    for _ in range(_LAYERS):
        if not _ESCAPED_VIEW.search(line):
            break
        line = _ESCAPE.sub(_unescape, line)
    return line


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16)) if match[1] else _LETTERS.get(match[2], match[2])
