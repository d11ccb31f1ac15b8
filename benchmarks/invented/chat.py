"""What was said and done in an invented run, whichever app shows it."""

import html
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Remark:
    """Commentary between tool calls, in Markdown."""

    text: str


@dataclass(frozen=True)
class Fetch:
    url: str
    last_line: int
    total_lines: int


@dataclass(frozen=True)
class Command:
    line: str
    output: str
    # Codex removes the middle of an output longer than this many tokens.
    token_budget: int = 10_000


@dataclass(frozen=True)
class ChunkRead:
    position: int
    text: str


@dataclass(frozen=True)
class FailedFetch:
    url: str


Step = Remark | Fetch | Command | ChunkRead | FailedFetch


@dataclass(frozen=True)
class Notice:
    """What an app says for itself beside an answer. No archive has it."""

    text: str
    style: Literal["dim", "centred", "banner", "coloured"]
    place: Literal["above", "below"]


@dataclass(frozen=True)
class Turn:
    prompt: str
    steps: tuple[Step, ...]
    answer: str
    # The timer on screen, which stops when the answer begins; None draws no timer.
    seconds: int | None
    streaming_seconds: float = 0.4
    # Drawn above the answer and absent from every archive, as when an app shows a report twice.
    extra_report: str | None = None
    notice: Notice | None = None


@dataclass(frozen=True)
class Chat:
    title: str
    turns: tuple[Turn, ...]
    session_id: str
    model: str = "gpt-5.5"
    effort: str = "medium"
    started: datetime = datetime(2026, 7, 14, 9, 30, tzinfo=UTC)

    def with_turn(self, index: int, **changes: object) -> "Chat":
        turns = list(self.turns)
        turns[index] = replace(turns[index], **changes)
        return replace(self, turns=tuple(turns))


def to_html(markdown: str) -> str:
    return _MARKDOWN.render(markdown)


def as_drawn(markdown: str) -> str:
    """The text that selecting and copying the drawn Markdown would give."""
    markup = re.sub(r"</t[dh]>\n(?=<t[dh])", "\t", to_html(markdown))
    return re.sub(r"\n{2,}", "\n", html.unescape(re.sub(r"<[^>]+>", "", markup))).strip()


def letters(markdown: str) -> str:
    """The drawn characters without spaces. `measure.js` counts a word's offset in these."""
    return "".join(as_drawn(markdown).split())


def duration(seconds: int) -> str:
    return f"{seconds // 60}m {seconds % 60}s" if seconds >= 60 else f"{seconds}s"
