"""The text of screenshots and recordings, for the terminal and for .txt files."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from forensics.documents.ocr import OcrResult
from forensics.model.recording import Recording
from forensics.model.screen import Line, Screen
from forensics.model.source import clock_time

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {"prompt": "cyan", "row": "dim", "tool_output": "dim", "timer": "dim"}


def text_of(capture: Screen | Recording) -> str:
    if isinstance(capture, Recording):
        return "".join(f"{_arrival(line)}{line.text}{_departure(line)}\n" for line in capture.lines)
    return "".join(f"{line.text}\n" for line in capture.conversation_lines)


def _arrival(line: Line) -> str:
    return "" if line.appeared_at is None else f"{clock_time(line.appeared_at):>7}  "


def _departure(line: Line) -> str:
    return "" if line.vanished_at is None else f"  [vanished at {clock_time(line.vanished_at)}]"


def show(console: "Console", result: OcrResult) -> None:
    from forensics.report.terminal.parts import literal

    for screen in result.images:
        facts = [fact for fact in (screen.model_label, screen.context_meter) if fact]
        console.print(
            literal(screen.path, "bold") + literal(f"  ({', '.join(facts)})" * bool(facts)), soft_wrap=True
        )
        _show_lines(console, screen.conversation_lines)
    for recording in result.recordings:
        console.print(
            literal(recording.path, "bold") + literal(f"  ({clock_time(recording.seconds)})"), soft_wrap=True
        )
        _show_lines(console, recording.lines)
    if result.written:
        console.print(
            literal(f"Wrote {len(result.written)} files, the first being {result.written[0]}"), soft_wrap=True
        )


def _show_lines(console: "Console", lines: Iterable[Line]) -> None:
    from forensics.report.terminal.parts import literal

    for line in lines:
        marks = f"  [{', '.join(line.flaws)}]" * bool(line.flaws) + _departure(line)
        text = literal(line.text, _STYLES.get(line.role or "", ""))
        console.print(literal(_arrival(line), "dim") + text + literal(marks, "yellow"), soft_wrap=True)
    console.print()
