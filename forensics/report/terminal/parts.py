"""Pieces that every terminal view uses. Text from inputs reaches the terminal only through `inert`."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from forensics.model.source import Problem, Source, clock_time

# Control codes, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """`text` with whatever a terminal would act on spelled out as an escape."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), text)


def literal(text: object, style: str = "") -> Text:
    """A rich `Text` that shows `text` as it is, with no markup."""
    return Text(inert(str(text)), style=style)


def one_line(text: str, style: str = "") -> Text:
    """So that an input cannot draw a line of its own, such as a verdict."""
    return literal(text.replace("\n", " "), style)


def single_spaced(text: str, style: str = "") -> Text:
    """As `one_line`, for quoted words, whose own spacing does not matter."""
    return literal(" ".join(text.split()), style)


def new_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def place(source: Source) -> str:
    """`run.jsonl:41`, `shot.png [10, 20, 90, 38]` or `chat.json#/requests/0`."""
    if source.box is not None:
        moment = "" if source.time is None else f" at {clock_time(source.time)}"
        return f"{source.path}{moment} {list(source.box)}"
    if source.pointer is not None and source.line is None:
        return f"{source.path}#{source.pointer}"
    return source.path if source.line is None else f"{source.path}:{source.line}"


def show_problems(console: Console, problems: Iterable[Problem], label: str, style: str) -> None:
    for problem in problems:
        where = f"{place(Source(problem.path, problem.line))}: " if problem.path else ""
        console.print(Text.assemble((f"{label}: ", style), literal(where + problem.message)), soft_wrap=True)
