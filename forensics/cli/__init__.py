"""The command line: arguments in, one call, exit code out. Heavy imports wait until a command runs."""

import click

from forensics.cli.audit import audit
from forensics.cli.diff import diff
from forensics.cli.doctor import doctor
from forensics.cli.extract import extract
from forensics.cli.ocr import ocr
from forensics.cli.patterns import patterns
from forensics.cli.results import results
from forensics.cli.review import review
from forensics.cli.running import run_program
from forensics.cli.seal import seal
from forensics.cli.summary import summary
from forensics.cli.verify import verify
from forensics.cli.watch import watch
from forensics.version import VERSION


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=[ocr, extract, diff, audit, review, results, summary, seal, verify, watch, patterns, doctor],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Each command has an example: forensics COMMAND -h",
)
@click.version_option(VERSION, message="forensics %(version)s", help="Show the version.")
def app() -> None:
    """Hold screenshots of AI agent chats against their transcripts."""


def main() -> None:
    run_program(lambda: app(prog_name="forensics"))
