"""What the tool asks a person, and what they answered."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from forensics.model.change import Change, Phrase
from forensics.model.source import Box, Problem, Source

Topic = Literal["edit", "unclear", "run", "capture", "number"]
"""An `edit` or an `unclear` change; a `run` that is inconclusive as a whole; a `capture` that fits no
transcript; a `number` with a digit that OCR doubted."""
Action = Literal["answer", "change", "undo", "note"]
"""An `answer` to an open question; a `change` of an answer; an `undo` of either; a `note` alone."""

_LONGEST_QUOTE_CHARS = 70


@dataclass(frozen=True, slots=True)
class Evidence:
    """A file that a question is about. A decision gives only the last folder of its path."""

    path: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    topic: Topic
    asked: str
    answer: str
    note: str | None
    time: datetime
    files: tuple[Evidence, ...]
    # The pixels that it was about, and in a recording the second of their frame.
    box: Box | None = None
    second: float | None = None
    action: Action = field(default="change", metadata={"private": True})


@dataclass(frozen=True, slots=True)
class Picture:
    """Pixels to look at: the source's box, or else all of its screenshot or frame."""

    source: Source
    # Where the conversation is.
    panel: Box | None = None
    # Where something lies over its text.
    covers: tuple[Box, ...] = ()


@dataclass(frozen=True, slots=True)
class Choice:
    """A run that a capture may be of. `answer` chooses it, and `path` is one of its files."""

    answer: str
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    topic: Topic
    asked: str
    files: tuple[Evidence, ...]
    # Why the tool could not decide.
    reasons: tuple[str, ...] = ()
    change: Change | None = field(default=None, metadata={"private": True})
    pictures: tuple[Picture, ...] = field(default=(), metadata={"private": True})
    # Of a change that a recording shows being made: the frame before, and the frame after.
    frames: tuple[Picture, ...] = field(default=(), metadata={"private": True})
    # Of a run: what was compared, and what was not.
    phrases: tuple[Phrase, ...] = field(default=(), metadata={"private": True})
    # Of a number: its place, and how it was read.
    source: Source | None = None
    reading: str | None = None
    may_have_decimals: bool = field(default=False, metadata={"private": True})
    # Of a capture: the likeliest runs, best first, and the words that were read in its pictures.
    choices: tuple[Choice, ...] = ()
    words: tuple[tuple[str, Source], ...] = field(default=(), metadata={"private": True})
    # The ids under which an earlier release or another engine asked it.
    other_ids: tuple[str, ...] = field(default=(), metadata={"private": True})
    # None while the question is open.
    decision: Decision | None = None

    @property
    def marked(self) -> Source | None:
        """The pixels that it is about, unless it is about whole files."""
        return next((picture.source for picture in self.pictures if picture.source.box), None)

    @property
    def is_about_hidden_text(self) -> bool:
        return bool(self.change and self.change.failed == "visible" and self.pictures)

    @property
    def heading(self) -> str:
        """What the page and every list ask. It is `asked`, but short, and quotes no guess at hidden text."""
        if not (change := self.change):
            return self.asked
        before, after = (quoted(words, _LONGEST_QUOTE_CHARS) for words in (change.before, change.after))
        if not self.is_about_hidden_text:
            return asks_about_change(before, after)
        if len(self.pictures) > 1:
            return "Text is partly hidden here. Can you still see an edit?"
        recorded = after if self.marked == change.before_source else before
        return f"The transcript has {recorded} where the screen is partly hidden. Can you still see an edit?"

    @property
    def likeness(self) -> tuple[object, ...]:
        """Equal where the very same question is posed at several places."""
        if self.change:
            return self.topic, self.change.before, self.change.after, self.change.failed
        return self.topic, self.reading, self.reasons, self.id if self.topic == "capture" else None


def asks_about_change(before: str, after: str) -> str:
    return f"Is it an edit: {before} before, and {after} after?"


def quoted(words: str, most_chars: int | None = None) -> str:
    text = " ".join(words.split())
    if most_chars and len(text) > most_chars:
        text = f"{text[: most_chars - 1]}…"
    return f"“{text}”" if words else "nothing"


@dataclass(frozen=True, slots=True)
class LapsedDecision:
    """A decision that no longer applies."""

    decision: Decision
    reason: str
    # The files that were read and that it was about, changed or not.
    paths: tuple[str, ...] = field(default=(), metadata={"private": True})


@dataclass(frozen=True, slots=True)
class Review:
    # The decisions file, if there is one.
    file: Evidence | None = None
    # The most serious first.
    questions: tuple[Question, ...] = ()
    lapsed: tuple[LapsedDecision, ...] = ()
    # How many decisions are about other files altogether.
    unrelated: int = 0
    # Other decisions files that hold answers about these very files.
    unseen: tuple[Problem, ...] = field(default=(), metadata={"private": True})
    # The command that opens these questions.
    command: str | None = field(default=None, metadata={"private": True})

    @property
    def open(self) -> list[Question]:
        return [question for question in self.questions if not question.decision]

    @property
    def decided(self) -> list[Question]:
        return [question for question in self.questions if question.decision]
