"""The text of screenshots, for the terminal and for .txt files."""

from typing import TYPE_CHECKING

from forensics.documents.ocr import OcrResult
from forensics.model.screen import Screen

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {"prompt": "cyan", "row": "dim", "tool_output": "dim", "timer": "dim"}


def text_of(screen: Screen) -> str:
    return "".join(f"{line.text}\n" for line in screen.conversation_lines)


def show(console: "Console", result: OcrResult) -> None:
    from forensics.report.terminal.parts import literal

    for screen in result.images:
        facts = [fact for fact in (screen.model_label, screen.context_meter) if fact]
        console.print(
            literal(screen.path, "bold") + literal(f"  ({', '.join(facts)})" * bool(facts)), soft_wrap=True
        )
        for line in screen.conversation_lines:
            flaws = literal(f"  [{', '.join(line.flaws)}]" * bool(line.flaws), "yellow")
            console.print(literal(line.text, _STYLES.get(line.role or "", "")) + flaws, soft_wrap=True)
        console.print()
    if result.written:
        console.print(
            literal(f"Wrote {len(result.written)} files, the first being {result.written[0]}"), soft_wrap=True
        )
