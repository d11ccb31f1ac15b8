"""The command line: arguments in, one call, exit code out. Heavy imports wait until a command runs."""

import typer

from forensics.cli.audit import audit
from forensics.cli.command import add_command
from forensics.cli.diff import diff
from forensics.cli.doctor import doctor
from forensics.cli.extract import extract
from forensics.cli.ocr import ocr
from forensics.cli.patterns import patterns
from forensics.cli.results import results
from forensics.cli.review import review
from forensics.cli.running import run_program
from forensics.cli.seal import seal
from forensics.cli.verify import verify
from forensics.cli.watch import watch
from forensics.version import VERSION

app = typer.Typer(
    help="Hold screenshots of AI agent chats against their transcripts.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Each command has an example: forensics COMMAND -h",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (ocr, extract, diff, audit, review, results, seal, verify, watch, patterns, doctor):
    add_command(app, command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"forensics {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    pass


def main() -> None:
    run_program(lambda: app(prog_name="forensics"))
