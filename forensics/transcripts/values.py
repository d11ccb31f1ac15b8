"""Reads JSON values that may have any type. A value of the wrong type counts as absent."""

from datetime import UTC, datetime
from typing import Any

from forensics.inputs.text import TooDeep, parse_json, without_half_characters

JsonObject = dict[str, Any]
_LARGEST = 10**15


def object_of(value: object, *keys: str) -> JsonObject:
    """The object at the end of a path of keys."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def objects_of(value: object) -> list[JsonObject]:
    return [item for item in list_of(value) if isinstance(item, dict)]


def text_of(value: object) -> str:
    return value if isinstance(value, str) else ""


def first_text(record: JsonObject, *keys: str) -> str | None:
    for key in keys:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return None


def integer_of(value: object) -> int | None:
    """Protobuf JSON writes large integers as strings."""
    if isinstance(value, str):
        return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST:
        return int(value)
    return None


def seconds_of(milliseconds: object) -> float | None:
    count = integer_of(milliseconds)
    return None if count is None or count < 0 else count / 1000


def time_of(value: object) -> datetime | None:
    """From ISO 8601 or Unix milliseconds. A time with no zone is UTC."""
    try:
        if isinstance(value, str):
            time = datetime.fromisoformat(value)
            return time if time.tzinfo else time.replace(tzinfo=UTC)
        seconds = seconds_of(value)
        return datetime.fromtimestamp(seconds, UTC) if seconds else None
    except (ValueError, OverflowError, OSError):
        return None


def unpacked(value: object) -> Any:
    """What a string of JSON holds. Anything else comes back as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ('"', "{", "["):
        try:
            return parse_json(without_half_characters(value.encode()))
        except (ValueError, TooDeep):
            return value
    return value


def parts_text(content: object, separator: str = "\n") -> str:
    """The text of a message or result, which is a string, one part or a list of parts."""
    if isinstance(content, str):
        return content
    parts = content if isinstance(content, list) else [content]
    texts = (part if isinstance(part, str) else text_of(object_of(part).get("text")) for part in parts)
    return separator.join(text for text in texts if text)
