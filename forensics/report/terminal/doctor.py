"""The terminal view of `forensics doctor`."""

from collections.abc import Mapping

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from forensics.documents.doctor import DoctorResult, Status
from forensics.report.terminal.parts import literal

_STYLES: Mapping[Status, str] = {"ok": "green", "absent": "yellow", "broken": "bold red"}


def show(console: Console, result: DoctorResult) -> None:
    table = Table.grid(Column(style="bold"), Column(), Column(overflow="fold"), padding=(0, 2))
    for check in result.checks:
        table.add_row(check.name, Text(check.status, _STYLES[check.status]), literal(check.found))
        if check.remedy:
            table.add_row("", "", literal(check.remedy, "cyan"))
    console.print(table)
    # Outside the table, so that it can be copied as one line.
    for command in (check.details["command"] for check in result.checks if "command" in check.details):
        console.print(literal(str(command)), soft_wrap=True)
