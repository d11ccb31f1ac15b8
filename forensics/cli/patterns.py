"""`forensics patterns`."""

from pathlib import Path

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run


@command
@options.patterns
@options.as_json
def patterns(patterns: Path | None, as_json: bool) -> None:
    """List the rules that findings come from, and check each against its examples.

    Example:
      forensics patterns --patterns my-rules
    """
    from forensics.api.patterns import check_patterns
    from forensics.report.terminal.patterns import show

    run(lambda progress: check_patterns(patterns), show, as_json)
