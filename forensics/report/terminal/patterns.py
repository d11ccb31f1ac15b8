"""The terminal view of `patterns`."""

from rich.console import Console
from rich.table import Column, Table

from forensics.documents.patterns import PatternsResult
from forensics.report.terminal.parts import literal


def show(console: Console, result: PatternsResult) -> None:
    table = Table(
        Column("Rule", no_wrap=True), Column("Kind", no_wrap=True), "Meaning", box=None, pad_edge=False
    )
    for rule in result.rules:
        table.add_row(
            literal(rule.id, "" if rule.passed else "bold red"), literal(rule.kind), literal(rule.meaning)
        )
    console.print(table)
    failed = sum(not rule.passed for rule in result.rules)
    outcome = f"{failed} failed" if failed else "all passed"
    examples = sum(rule.examples for rule in result.rules)
    console.print(f"\n{len(result.rules)} rules were run on their {examples} examples: {outcome}.")
