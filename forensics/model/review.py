"""What the tool asks a person, and what they answered."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from forensics.model.change import Change
from forensics.model.source import Box, Source

Topic = Literal["edit", "unclear", "run", "capture", "number"]
"""An `edit` or an `unclear` change; a `run` that is inconclusive as a whole; a `capture` that fits no
transcript; a `number` with a digit that OCR doubted."""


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


@dataclass(frozen=True, slots=True)
class Picture:
    """Pixels to look at: the source's box, or else all of its screenshot or frame."""

    source: Source
    # Where the conversation is.
    panel: Box | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """A run that a capture may be of. `answer` chooses it, and `path` is one of its files."""

    answer: str
    path: str
    reason: str
    # The numbers that both show.
    shared: tuple[str, ...] = field(default=(), metadata={"private": True})
    # What stands for a run that has no transcript.
    picture: Picture | None = field(default=None, metadata={"private": True})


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
    # Of a number: its place, and how it was read.
    source: Source | None = None
    reading: str | None = None
    # Of a capture: the likeliest runs, best first.
    choices: tuple[Choice, ...] = ()
    # None while the question is open.
    decision: Decision | None = None

    @property
    def marked(self) -> Source | None:
        """The pixels that it is about, unless it is about whole files."""
        return next((picture.source for picture in self.pictures if picture.source.box), None)

    @property
    def likeness(self) -> tuple[object, ...]:
        """Equal where the very same question is posed at several places."""
        if self.change:
            return self.topic, self.change.before, self.change.after, self.change.failed
        return self.topic, self.reading, self.reasons, self.id if self.topic == "capture" else None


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
    # The command that opens these questions.
    command: str | None = field(default=None, metadata={"private": True})

    @property
    def open(self) -> list[Question]:
        return [question for question in self.questions if not question.decision]

    @property
    def decided(self) -> list[Question]:
        return [question for question in self.questions if question.decision]
