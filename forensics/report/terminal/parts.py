"""Pieces that every terminal view uses. Text from inputs reaches the terminal only through `inert`."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from forensics.model.source import Problem, Source
from forensics.report.text import inert, place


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


def show_problems(console: Console, problems: Iterable[Problem], label: str, style: str) -> None:
    for problem in problems:
        where = f"{place(Source(problem.path, problem.line))}: " if problem.path else ""
        console.print(Text.assemble((f"{label}: ", style), literal(where + problem.message)), soft_wrap=True)
