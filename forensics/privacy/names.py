"""Hides home folders and user names in a result, before any view is drawn from it."""

import getpass
import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, unquote

from forensics.privacy.texts import values_in, with_texts

T = TypeVar("T")
_HIDDEN = "[user]"
# Scripts and JSON add backslashes, and links spell slashes in hex.
_SLASH = r"(?:[\\/]+|(?i:%2F|%5C))"
# macOS stores an accent apart from its letter, and links spell it in hex.
_LETTER = r"(?:[\w\u0300-\u036f]|%[89A-Fa-f][\dA-Fa-f])"
_WORD = rf"(?:{_LETTER}|[.@'-])"
# The name may hold spaces where a further slash closes it.
_NAME_TO_SLASH = rf"\[user\]|{_WORD}+(?:(?: |%20){_WORD}+){{1,2}}(?={_SLASH})"
_ONE_WORD = rf"(?:{_LETTER}|[.@-])*{_LETTER}(?:~\d)?"
_NAME = rf"(?P<name>{_NAME_TO_SLASH}|{_ONE_WORD})"
# Windows names a home for the whole person, so the capitalised words that follow belong to it.
_SURNAME = rf"(?: (?:de|la|del|da|van|von|der))* (?![a-z\d_]){_LETTER}(?:{_LETTER}|['-])*{_LETTER}"
_FULL_NAME = rf"(?P<name>{_NAME_TO_SLASH}|(?![a-z]){_ONE_WORD}(?:{_SURNAME}){{1,3}}|{_ONE_WORD})"
_HOMES = tuple(
    re.compile(spelling)
    for spelling in (
        # Windows, with its drive as cmd, a link, Git Bash, Cygwin or WSL writes it.
        rf"(?:\b[A-Za-z](?::|%3[Aa])|(?<![\w.])(?:/mnt|/cygdrive)?/[A-Za-z]){_SLASH}"
        rf"(?i:Users|Documents and Settings){_SLASH}{_FULL_NAME}",
        # WSL and other machines, seen from Windows.
        rf"(?:\\\\|//(?=wsl))(?:[\w.$-]+{_SLASH}){{1,3}}?(?:Users|home){_SLASH}{_NAME}",
        # macOS and Linux, wherever the disk is mounted. A web address's /home/ is nobody's.
        r"(?<![\w.~\]-])(?<!:/)(?:/Volumes/[^/\n]+|(?:/[\w.$@-]+){0,8}?)"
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
_LEAST_PART_LETTERS = 3
_LEAST_SURNAME_LETTERS = 6


def redacted(result: T, folders: Iterable[str | None] = ()) -> T:
    """A copy with `~` for each home folder, and `[user]` for each mail address and each home's owner."""
    return with_texts(result, name_hider(result, folders))


def name_hider(result: object, folders: Iterable[str | None] = ()) -> Callable[[str], str]:
    """A function that redacts any text, with the names that `result` gives away.

    `folders` are further paths that may name an owner, such as where each run worked.
    """
    texts = {value for value in values_in(result) if isinstance(value, str)}
    # The slash shows where a name with spaces ends.
    texts.update(f"{folder}/" for folder in folders if folder)
    names = _local_names()

    def shorten(home: re.Match[str]) -> str:
        names.add(unquote(home["name"]))
        return "~"

    def without_homes(text: str) -> str:
        for spelling in _HOMES if _MAY_HOLD_HOME.search(text) else ():
            text = spelling.sub(shorten, text)
        return text

    # This pass only learns the names.
    for text in texts:
        without_homes(text)
    person = _any_of(names - {_HIDDEN})

    def hide(text: str) -> str:
        # Names first: only they show where one ends in -Users-mary-jane-project.
        return without_homes(person.sub(_HIDDEN, _MAIL_ADDRESS.sub(_HIDDEN, text)))

    return cache(hide)


def _any_of(names: set[str]) -> re.Pattern[str]:
    """Matches each name, and each first name or surname in it, whichever marks join its parts."""
    people = {name for name in names if len(name) > 1 and name.casefold() not in _NOBODY}
    parts = (part for name in people for part in re.split(r"[ .]", name) if part.casefold() not in _NOBODY)
    people |= {part for part in parts if len(part) >= _LEAST_PART_LETTERS}
    spellings = sorted({each for name in people for each in _spellings(name)}, key=len, reverse=True)
    words = filter(None, (re.findall(r"[^ ._'@~-]+", name) for name in spellings))
    joined = (r"(?:[ ._'@~-]+|%20)".join(map(re.escape, each)) for each in words)
    # A login is often an initial and the surname.
    anyone = "|".join("[a-z]?" * (len(name) >= _LEAST_SURNAME_LETTERS) + name for name in joined) or "(?!)"
    # A Mac is named "Adas-MacBook" by itself.
    ending = r"(?![^\W\d_])|(?=s-(?:i?Mac|MBP))"
    return re.compile(rf"(?:(?<![^\W_])|(?<=%2F)|(?<=%5C))(?:{anyone})(?:{ending})", re.IGNORECASE)


def _spellings(name: str) -> set[str]:
    """As macOS stores it, without its accents, in a link, and in JSON."""
    composed, decomposed = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    plain = "".join(char for char in decomposed if not unicodedata.combining(char))
    return {composed, decomposed, plain, quote(composed, " @'"), json.dumps(composed)[1:-1]}


def _local_names() -> set[str]:
    names = set()
    with suppress(KeyError, OSError, RuntimeError, ImportError):
        names.add(Path.home().name)
        names.add(getpass.getuser())
    return names
