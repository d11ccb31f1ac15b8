"""What the terminal views of `audit` and `results` share."""

from rich.console import Console
from rich.text import Text

from forensics.documents.study import StudyDocument
from forensics.plurals import counted
from forensics.report.terminal.parts import one_line

_FILES_LISTED = 5


def show_passed_over(console: Console, result: StudyDocument) -> None:
    if not result.passed_over:
        return
    console.print(Text(f"Passed over {counted(len(result.passed_over), 'file')}:", "dim"))
    for file in result.passed_over[:_FILES_LISTED]:
        console.print(one_line(f"   {file.path} {file.message}", "dim"), soft_wrap=True)
    if len(result.passed_over) > _FILES_LISTED:
        console.print(Text("   and more. --json lists them all.", "dim"))
    console.print()
