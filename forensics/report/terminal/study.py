"""What the terminal views of `audit` and `results` share."""

from rich.console import Console
from rich.text import Text

from forensics.documents.study import StudyDocument
from forensics.report.run_names import counted
from forensics.report.terminal.parts import literal

_FILES_LISTED = 5


def one_line(text: str, style: str = "") -> Text:
    """So that an input cannot draw a line of its own."""
    return literal(text.replace("\n", " "), style)


def show_passed_over(console: Console, result: StudyDocument) -> None:
    if not result.passed_over:
        return
    console.print(Text(f"Passed over {counted(len(result.passed_over), 'file')}:", "dim"))
    for file in result.passed_over[:_FILES_LISTED]:
        console.print(one_line(f"   {file.path} {file.message}", "dim"), soft_wrap=True)
    if len(result.passed_over) > _FILES_LISTED:
        console.print(Text("   and more. --json lists them all.", "dim"))
    console.print()
