"""First use: every command, present or future, explains itself in full and gives an example that parses."""

import shlex

import pytest
from click.testing import CliRunner

from forensics.cli import app

COMMANDS = app.commands


def help_of(*arguments):
    shown = CliRunner().invoke(app, [*arguments, "-h"])
    assert shown.exit_code == 0
    return " ".join(shown.output.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_the_list_of_commands_describes_each_in_full(name):
    description = " ".join(COMMANDS[name].help.partition("\n\n")[0].split())
    assert description.endswith(".")
    # A line may break after a hyphen.
    assert f"{name}{description}".replace(" ", "") in help_of().replace(" ", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_that_parse(name):
    examples = (COMMANDS[name].epilog or "").partition("Example:")[2].strip().splitlines()
    assert examples, 'end the docstring with "Example:" and indented command lines'
    for example in examples:
        program, command, *arguments = shlex.split(example, comments=True)
        assert (program, command) == ("forensics", name)
        COMMANDS[name].make_context(name, arguments, parent=app.make_context("forensics", [name]))
        assert " ".join(example.split()) in help_of(name)
