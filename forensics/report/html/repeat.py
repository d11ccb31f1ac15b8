"""The command on an evidence page that repeats its diff."""

import os
import shlex
import subprocess
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from forensics.documents.diff import DiffResult

_READING_OPTIONS = ("--engine", "--region", "--model-dir", "--patterns")
_AUDIT_FOLDER = "results/repeat"


def command_for(result: DiffResult, hide: Callable[[str], str]) -> str | None:
    """`hide` is applied to each path. None if no command can be given just these files."""
    if not (words := _arguments(result)):
        return None
    # The review's command has the options that the pictures were read with.
    given = dict(pairwise(shlex.split(result.review.command or "")))
    words += [word for option in _READING_OPTIONS if option in given for word in (option, given[option])]
    words += ["--decisions", result.review.file.path] if result.review.file else []
    command = " ".join(_quoted(hide(word)) for word in ("forensics", *words))
    if all(Path(path).is_absolute() for path in (*result.before, *result.after)):
        return command
    return f"cd {_quoted(hide(_working_folder()))}\n{command}"


def _arguments(result: DiffResult) -> list[str] | None:
    before, after = _argument_for(result.before), _argument_for(result.after)
    if before and after:
        return ["diff", before, after]
    files = (*result.before, *result.after)
    if len(result.after) == 1 and (folder := _argument_for(files)):
        return ["diff", folder]
    # Screenshots that share a folder with other runs' must be named one by one, and only an audit takes that.
    pictured = {path for path, _ in result.panes}
    if pictured and pictured.isdisjoint(result.after):
        return ["audit", *files, "--out", _AUDIT_FOLDER]
    return None


def _argument_for(paths: tuple[str, ...]) -> str | None:
    """The one file, or the folder that holds just these."""
    if len(paths) < 2:
        return next(iter(paths), None)
    folder = Path(paths[0]).parent
    try:
        held = {child for child in folder.iterdir() if not child.name.startswith(".")}
    except OSError:
        return None
    return str(folder) if held == set(map(Path, paths)) else None


def _working_folder() -> str:
    here, home = Path.cwd(), Path("~").expanduser()
    return str("~" / here.relative_to(home) if here.is_relative_to(home) else here)


def _quoted(word: str) -> str:
    """A shell expands `~` only outside quotes."""
    if os.name == "nt":
        return subprocess.list2cmdline([word])
    return (
        word if word == "~" else f"~/{shlex.quote(word[2:])}" if word.startswith("~/") else shlex.quote(word)
    )
