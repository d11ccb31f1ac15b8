"""The prompts of `results --ask`. They go to stderr, so that `--json` still prints one document."""

import sys
from contextlib import suppress

from forensics.merge.questions import Draft, Question
from forensics.report.terminal.parts import literal, new_console, one_line
from forensics.report.terminal.results import show_cells

_KEYS = (
    "Enter takes the suggestion, + adds your words to it, and - leaves the cell blank. Ctrl-C writes nothing."
)
_LONGEST_INLINE_CHARS = 50


class Interview:
    def __init__(self) -> None:
        self._console = new_console(stderr=True)
        self._has_ended = False
        # Without it, a terminal cannot move the cursor, and macOS takes no line of over 1,024 bytes.
        with suppress(ImportError):
            import readline  # noqa: F401

    def ask(self, draft: Draft) -> dict[str, str]:
        """At the end of the input, what was answered so far stands and no more is asked."""
        answers: dict[str, str] = {}
        if self._has_ended:
            return answers
        self._console.print(one_line(f"line {draft.line}: {draft.run}", "bold"))
        show_cells(self._console, draft.cells)
        self._console.print(literal(_KEYS, "dim"))
        try:
            for question in draft.questions:
                answers[question.column] = self._answer(question)
        except EOFError:
            self._has_ended = True
        self._console.print()
        return answers

    def _answer(self, question: Question) -> str:
        label = one_line(question.column).plain
        if len(question.default) > _LONGEST_INLINE_CHARS:
            self._console.print(one_line(f"{label}, suggested: {question.default}", "cyan"))
        elif question.default:
            label += f" [{one_line(question.default).plain}]"
        while True:
            typed = _read(f"{label}: ").strip()
            if typed.startswith("+"):
                typed = f"{question.default} {typed[1:].strip()}".strip()
            answer = "" if typed == "-" else typed or question.default
            if not (question.takes_number and answer and not answer.isdecimal()):
                return answer
            self._console.print("Give a whole number, in digits alone.", style="yellow")


def _read(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    # readline must draw the prompt itself, or it rubs it out. It draws on stdout.
    if sys.stdin.isatty() and sys.stdout.isatty():
        return input(prompt)
    print(prompt, end="", file=sys.stderr, flush=True)
    return input()
