"""Reaches every piece of free text in a result, however deep it lies."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

# Fields that hold our own vocabulary and identifiers, which a user called "low" or "web" must not alter.
_VOCABULARY = frozenset(
    {"kind", "basis", "verdict", "method", "retrieval_path", "truncated", "cutpoint_basis", "level", "sha256"}
    | {"id", "proof", "failed", "answer", "topic", "decision", "unreviewed_verdict"}
    | {"session_id", "hashes"}
)
_LEAVES = (str, int, float, bytes, type(None))


def values_in(result: object) -> Iterator[object]:
    """Each text, and each record that holds some."""
    waiting = [result]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, _LEAVES):
            continue
        elif isinstance(value, tuple | list | set | frozenset):
            waiting += value
        elif names := _field_names(type(value)):  # type: ignore[arg-type]
            yield value
            waiting += [item for name in names if _is_free(name, item := getattr(value, name))]
        elif isinstance(value, Mapping):
            waiting += value.values()


def with_texts(result: T, change: Callable[[str], str]) -> T:
    """A copy in which `change` was applied to each text."""
    changed: T = _changed(result, change)
    return changed


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, _LEAVES):
        return change(value) if isinstance(value, str) else value
    if isinstance(value, Mapping):
        return {key: _changed(item, change) for key, item in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return getattr(value, "_make", type(value))(_changed(item, change) for item in value)
    held = ((name, getattr(value, name)) for name in _field_names(type(value)))  # type: ignore[arg-type]
    free = {name: _changed(item, change) for name, item in held if _is_free(name, item)}
    return replace(value, **free) if free else value


def _is_free(name: str, item: object) -> bool:
    # A change's `decision` is one of our words, but a question's is a record with a person's note.
    return item is not None and (name not in _VOCABULARY or is_dataclass(item))


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(member.name for member in fields(kind)) if is_dataclass(kind) else ()
