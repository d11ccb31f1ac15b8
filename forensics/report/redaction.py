"""Hides home folders and user names in a result, before any view is drawn from it."""

import getpass
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
# The name may hold spaces where a further separator closes it. Scripts double their backslashes.
_HOME = re.compile(
    r"(?:(?<![\w.])(?:/mnt/[a-z]|/var|/Volumes/[^/\n]+|/System/Volumes/Data)?/(?:Users|home)/"
    r"|\b[A-Za-z]:[\\/]+(?i:Users)[\\/]+)"
    r"(?P<name>[\w.@'-]+(?: [\w.'-]+){1,2}(?=[\\/])|[\w.@-]*\w)"
)
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}\b")
# These name nobody, and to hide them would only garble prose.
_NOBODY = frozenset({"root", "user", "users", "shared", "public", "default", "admin", "runner", "home"})
# Fields that hold our own vocabulary, which a user called "low" or "web" must not alter.
_VOCABULARY = frozenset(
    {"kind", "basis", "verdict", "method", "retrieval_path", "truncated", "cutpoint_basis", "level", "sha256"}
)


def redacted(result: T) -> T:
    """A copy with `~` for each home folder, and `[user]` for each mail address and each home's owner."""
    names = _local_names()

    def learn(text: str) -> str:
        names.update(home["name"] for home in _HOME.finditer(text))
        return text

    _map_text(result, learn)
    people = sorted((name for name in names if len(name) > 1 and name.casefold() not in _NOBODY), key=len)
    anyone = "|".join(map(re.escape, reversed(people))) or "(?!)"
    person = re.compile(rf"(?:(?<![^\W_])|(?<=%2F))(?:{anyone})(?![^\W_])", re.IGNORECASE)

    def hide(text: str) -> str:
        return person.sub("[user]", _MAIL_ADDRESS.sub("[user]", _HOME.sub("~", text)))

    hidden: T = _map_text(result, hide)
    return hidden


def _local_names() -> set[str]:
    names = set()
    with suppress(KeyError, OSError, RuntimeError, ImportError):
        names.add(Path.home().name)
        names.add(getpass.getuser())
    return names


def _map_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {key: _map_text(item, change) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_map_text(item, change) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        names = (member.name for member in fields(value) if member.name not in _VOCABULARY)
        return replace(value, **{name: _map_text(getattr(value, name), change) for name in names})
    return value
