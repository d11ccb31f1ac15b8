"""Hides home folders and user names in a result, before any view is drawn from it."""

import getpass
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

T = TypeVar("T")
_HIDDEN = "[user]"
# Scripts and JSON add backslashes, and links spell slashes in hex.
_SLASH = r"(?:[\\/]+|(?i:%2F|%5C))"
# The name may hold spaces where a further slash closes it.
_NAME = rf"(?P<name>\[user\]|[\w.@'-]+(?:(?: |%20)[\w.'-]+){{1,2}}(?={_SLASH})|[\w.@-]*\w(?:~\d)?)"
_HOMES = tuple(
    re.compile(spelling)
    for spelling in (
        # Windows, with its drive as cmd, a link, Git Bash, Cygwin or WSL writes it.
        rf"(?:\b[A-Za-z](?::|%3[Aa])|(?<![\w.])(?:/mnt|/cygdrive)?/[A-Za-z]){_SLASH}"
        rf"(?i:Users|Documents and Settings){_SLASH}{_NAME}",
        # WSL and other machines, seen from Windows.
        rf"(?:\\\\|//(?=wsl))(?:[\w.$-]+{_SLASH}){{1,3}}?(?:Users|home){_SLASH}{_NAME}",
        # macOS and Linux, wherever the disk is mounted. A web address's /home/ is nobody's.
        r"(?<![\w.~\]-])(?<!:/)(?:/Volumes/[^/\n]+|(?:/[\w.$@-]+){0,4}?)"
        rf"\\?/(?:Users|home)\\?/{_NAME}",
        rf"(?:%2[Ff]|(?<![\w.])\\+)(?:Users|home){_SLASH}{_NAME}",
        rf"(?<![^\W_])Users{_SLASH}{_NAME}(?={_SLASH})",
        # A project's path as a folder's name, in the stores of Claude Code and Cursor.
        r"(?:(?<![\w-])(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)|(?<=[\\/])(?:[A-Za-z]-)?Users"
        r"|(?<=projects[\\/])home)-(?P<name>\[user\]|\w+)",
        # The shell's ~name. In prose a tilde means "about", so a slash must follow or a command go before.
        r"(?<![\w~/])~(?!L\d)(?P<name>\[user\]|[A-Za-z_][\w.-]*(?=/))",
        r"(?:(?<=\bcd )|(?<=\bls )|(?<=\becho ))~(?P<name>[a-z_][\w-]*)",
    )
)
_MAY_HOLD_HOME = re.compile(r"users|home|settings|~", re.IGNORECASE)
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,}\b")
# These name nobody, and to hide them would only garble prose.
_NOBODY = frozenset({"root", "user", "users", "shared", "public", "default", "admin", "runner", "home"})
# Fields that hold our own vocabulary, which a user called "low" or "web" must not alter.
_VOCABULARY = frozenset(
    {"kind", "basis", "verdict", "method", "retrieval_path", "truncated", "cutpoint_basis", "level", "sha256"}
    | {"id", "proof", "failed", "answer", "topic", "decision", "unreviewed_verdict"}
)


def redacted(result: T) -> T:
    """A copy with `~` for each home folder, and `[user]` for each mail address and each home's owner."""
    names = _local_names()

    def shorten(home: re.Match[str]) -> str:
        names.add(unquote(home["name"]))
        return "~"

    def without_homes(text: str) -> str:
        for spelling in _HOMES if _MAY_HOLD_HOME.search(text) else ():
            text = spelling.sub(shorten, text)
        return text

    # This pass only learns the names.
    _map_text(result, without_homes)
    person = _any_of(names - {_HIDDEN})

    def hide(text: str) -> str:
        # Names first: only they show where one ends in -Users-mary-jane-project.
        return without_homes(person.sub(_HIDDEN, _MAIL_ADDRESS.sub(_HIDDEN, text)))

    hidden: T = _map_text(result, hide)
    return hidden


def _any_of(names: set[str]) -> re.Pattern[str]:
    """Matches each name as a whole word, whichever marks join its parts."""
    people = (name for name in names if len(name) > 1 and name.casefold() not in _NOBODY)
    parts = filter(None, (re.findall(r"[^\W_]+", name) for name in sorted(people, key=len, reverse=True)))
    anyone = "|".join(r"(?:[ ._'@~-]+|%20)".join(words) for words in parts) or "(?!)"
    return re.compile(rf"(?:(?<![^\W_])|(?<=%2F)|(?<=%5C))(?:{anyone})(?![^\W_])", re.IGNORECASE)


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
    if type(value) in (tuple, list, set, frozenset):
        return type(value)(_map_text(item, change) for item in value)
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(_map_text(item, change) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        held = {member.name: getattr(value, member.name) for member in fields(value)}
        # A change's `decision` is one of our words, but a question's is a record with a person's note.
        free = (name for name, item in held.items() if name not in _VOCABULARY or is_dataclass(item))
        return replace(value, **{name: _map_text(held[name], change) for name in free})
    return value
