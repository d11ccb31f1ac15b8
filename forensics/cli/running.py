"""Runs one operation and turns its outcome, whatever it is, into output and an exit code."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer

from forensics.documents.base import Document, Exit
from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.model.source import Problem

if TYPE_CHECKING:
    from rich.console import Console

D = TypeVar("D", bound=Document)
INTERRUPTED = 130


def run(operation: Callable[[Progress], D], show: Callable[["Console", D], None], as_json: bool) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with _progress_bar() as progress:
            document = operation(progress)
        _emit(document, show, as_json)
        raise typer.Exit(document.exit_code)
    except typer.Exit:
        raise
    except KeyboardInterrupt:
        print("Interrupted. Screenshots already read are cached.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    except Exception as error:
        if os.environ.get("FORENSICS_DEBUG"):
            raise
        _emit(Document(problems=(_problem_for(error),), failed=True), lambda *_: None, as_json)
        raise typer.Exit(Exit.COULD_NOT_RUN) from None


def _problem_for(error: Exception) -> Problem:
    if isinstance(error, ForensicsError):
        return Problem(error.path or "", error.message)
    remedy = "This is a bug in forensics. Run again with FORENSICS_DEBUG=1 and report the output."
    return Problem("", f"{type(error).__name__}: {error}. {remedy}")


def _emit(document: D, show: Callable[["Console", D], None], as_json: bool) -> None:
    from forensics.report.terminal.parts import new_console, show_problems

    try:
        if as_json:
            print(document.to_json())
        elif not document.failed:
            show(new_console(), document)
        sys.stdout.flush()
        messages = new_console(stderr=True)
        show_problems(messages, document.notes, "note", "dim")
        show_problems(messages, document.problems, "problem", "bold yellow")
    except (BrokenPipeError, SystemExit):
        # The reader has left, as `head` does. rich exits 1 for that, which would read as "edit found".
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress as rich_progress

    from forensics.report.terminal.parts import new_console

    columns = (*rich_progress.Progress.get_default_columns(), rich_progress.MofNCompleteColumn())
    with rich_progress.Progress(*columns, console=new_console(stderr=True), transient=True) as bar:
        task = bar.add_task("", visible=False)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total, visible=True
        )
