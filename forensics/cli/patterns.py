"""`forensics patterns`."""

from forensics.cli import options
from forensics.cli.running import run


def patterns(patterns: options.PatternsDir = None, as_json: options.AsJson = False) -> None:
    """List the rules that findings come from, and check each against its examples.

    Example:
      forensics patterns --patterns my-rules
    """
    from forensics.api.patterns import check_patterns
    from forensics.report.terminal.patterns import show

    run(lambda progress: check_patterns(patterns), show, as_json)
