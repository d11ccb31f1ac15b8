"""Makes a function a command: its help from its docstring, and the options that read images from one list."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from forensics.cli.options import read_options
from forensics.cli.running import failing_cleanly
from forensics.recognition.options import ReadOptions

_EXAMPLES = "Example:"
_READING = inspect.signature(read_options).parameters


def add_command(app: typer.Typer, function: Callable[..., None]) -> None:
    """A parameter of the type ReadOptions stands for the parameters of `read_options`.

    The docstring's first paragraph describes the command in the list of commands. It ends in "Example:" and
    indented command lines.
    """
    declared = inspect.signature(function).parameters.values()
    reading = next((each.name for each in declared if each.annotation is ReadOptions), None)

    @wraps(function)
    def command(**arguments: Any) -> None:
        with failing_cleanly(arguments.get("as_json", False)):
            if reading:
                arguments[reading] = read_options(**{name: arguments.pop(name) for name in _READING})
            function(**arguments)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for each in declared
        for parameter in (_READING.values() if each.name == reading else [each])
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    description, heading, examples = (inspect.getdoc(function) or "").partition(_EXAMPLES)
    app.command(
        help=description.strip(),
        # Given no short help, Typer cuts the description to one line.
        short_help=description.partition("\n\n")[0],
        # \b keeps the lines from being wrapped.
        epilog=f"\b\n{heading}{examples}" if heading else None,
    )(command)
