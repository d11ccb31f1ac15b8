"""Makes a function a command, with its help from its docstring."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from forensics.cli.running import failing_cleanly

_EXAMPLES = "Example:"


def command(function: Callable[..., None]) -> click.Command:
    """The docstring's first paragraph describes the command in the list of commands.

    It ends in "Example:" and indented command lines.
    """

    @wraps(function)
    def run(**arguments: Any) -> None:
        with failing_cleanly(arguments.get("as_json", False)):
            function(**arguments)

    description, heading, examples = (inspect.getdoc(function) or "").partition(_EXAMPLES)
    return click.command(
        help=description.strip(),
        # Given no short help, Click cuts the description to one line.
        short_help=description.partition("\n\n")[0],
        # \b keeps the lines from being wrapped.
        epilog=f"\b\n{heading}{examples}" if heading else None,
    )(run)
