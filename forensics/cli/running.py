"""Turns an operation's outcome, whatever it is, into output and an exit code. Only an edit exits 1."""

import io
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, NoReturn, TextIO, TypeVar

import click

from forensics.documents.base import Document, Exit
from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.model.source import Problem

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress as Bar
    from rich.progress import TaskID

D = TypeVar("D", bound=Document)
INTERRUPTED = 130
_NO_STDOUT = "the output cannot be written ({}). Free some space, or send it elsewhere."


class _Outcome(SystemExit):
    """An exit code that a result document gave. Python, Click and rich all exit 1 for faults of their own."""


def run(
    operation: Callable[[Progress], D],
    show: Callable[["Console", D], None],
    as_json: bool,
    *,
    prompts: bool = False,
) -> NoReturn:
    """If the operation `prompts` the user, no progress bar is drawn over its questions."""
    _run(operation, lambda document: show(_console(), document), as_json, prompts=prompts)


def run_to_lines(
    operation: Callable[[Progress], D], lines: Callable[[D], Iterable[str]], as_json: bool
) -> NoReturn:
    """For a view that needs no layout."""

    def show(document: D) -> None:
        click.echo("\n".join(lines(document)), color=False if os.environ.get("NO_COLOR") else None)

    _run(operation, show, as_json, prompts=False)


def _run(
    operation: Callable[[Progress], D], show: Callable[[D], None], as_json: bool, *, prompts: bool
) -> NoReturn:
    with failing_cleanly(as_json):
        with _progress_bar(shown=not prompts) as progress:
            document = operation(progress)
        _emit(document, show, as_json)
    raise _Outcome(int(document.exit_code))


@contextmanager
def failing_cleanly(as_json: bool) -> Iterator[None]:
    """An error becomes a document with one problem, and exit 2."""
    try:
        yield
    except click.BadParameter:
        raise
    except KeyboardInterrupt:
        _say("Interrupted. Screenshots already read are cached.")
        raise _Outcome(INTERRUPTED) from None
    except Exception as error:
        if os.environ.get("FORENSICS_DEBUG"):
            _say(traceback.format_exc())
        _emit(Document(problems=(_problem_for(error),), failed=True), lambda *_: None, as_json)
        raise _Outcome(int(Exit.COULD_NOT_RUN)) from None


def run_program(program: Callable[[], object]) -> NoReturn:
    """Runs the whole command line, its parser and its help included."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        _say("problem: " + _NO_STDOUT.format("stdout is closed"))
        sys.exit(Exit.COULD_NOT_RUN)
    code: object = Exit.DONE
    try:
        program()
    except SystemExit as stop:
        is_meant = isinstance(stop, _Outcome) or (isinstance(stop.code, int | None) and stop.code != 1)
        code = stop.code if is_meant else Exit.COULD_NOT_RUN
    except Exception as error:
        is_output = isinstance(error, OSError)
        _say("problem: " + (_NO_STDOUT.format(error) if is_output else _problem_for(error).message))
        code = Exit.COULD_NOT_RUN
    # Python would flush them again as it ends, and change the code if that failed.
    if not _flushed(sys.stdout):
        code = Exit.COULD_NOT_RUN
    _flushed(sys.stderr)
    raise SystemExit(code)


def _problem_for(error: Exception) -> Problem:
    if isinstance(error, ForensicsError):
        return Problem(error.path or "", error.message)
    remedy = "This is a bug in forensics. Run again with FORENSICS_DEBUG=1 and report the output."
    return Problem("", f"{type(error).__name__}: {error}. {remedy}")


def _emit(document: D, show: Callable[[D], None], as_json: bool) -> None:
    try:
        if as_json:
            print(document.to_json())
        elif not document.failed:
            show(_fit_to_show(document))
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit):
        # The reader has left, as `head` does, and the outcome stands. rich reports that by exiting.
        _discard(sys.stdout)
    except OSError as error:
        _discard(sys.stdout)
        _say("problem: " + _NO_STDOUT.format(error.strerror or error))
        raise _Outcome(int(Exit.COULD_NOT_RUN)) from None
    if document.notes or document.problems:
        messages = Document(
            problems=document.problems, notes=document.notes, credentials=document.credentials
        )
        _show_messages(_fit_to_show(messages))


def _fit_to_show(document: D) -> D:
    from forensics.privacy.credentials import without_credentials

    return without_credentials(document)


def _console(*, stderr: bool = False) -> "Console":
    """Loads rich, which a clean run with --json never needs."""
    from forensics.report.terminal.parts import new_console

    return new_console(stderr=stderr)


def _show_messages(document: Document) -> None:
    from forensics.report.terminal.parts import show_problems

    with suppress(OSError, SystemExit):
        messages = _console(stderr=True)
        show_problems(messages, document.notes, "note", "dim")
        show_problems(messages, document.problems, "problem", "bold yellow")


def _say(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr)


def _flushed(stream: TextIO) -> bool:
    try:
        stream.flush()
    except OSError:
        _discard(stream)
        return False
    return True


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _progress_bar(*, shown: bool = True) -> Iterator[Progress]:
    """It appears with the first stage that has more than one step."""
    with ExitStack() as stack:

        @cache
        def started() -> "tuple[Bar, TaskID]":
            from rich.progress import MofNCompleteColumn
            from rich.progress import Progress as Bar

            columns = (*Bar.get_default_columns(), MofNCompleteColumn())
            bar = stack.enter_context(Bar(*columns, console=_console(stderr=True), transient=True))
            return bar, bar.add_task("")

        def report(stage: str, done: int, total: int) -> None:
            if shown and (total > 1 or started.cache_info().currsize) and sys.stderr.isatty():
                bar, task = started()
                bar.update(task, description=stage, completed=done, total=total)

        yield report
