"""One record of a run, a transcript or some screenshots, with its findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from forensics.findings import Finder, Rules, Tokenizer, find
from forensics.model import Conversation, Finding
from forensics.sources import InputFile
from forensics.transcripts import read_transcript

if TYPE_CHECKING:
    from forensics.screens.screen import Screen


@dataclass(frozen=True, slots=True)
class Record:
    conversation: Conversation
    findings: tuple[Finding, ...]


def read_record(file: InputFile, rules: Rules, tokenizer: Tokenizer | None = None) -> Record:
    """Finds while it reads, so a huge log's tool output is all examined though not all kept.

    Raises `NotATranscript` for a file of another kind, and `InputError` for one that cannot be read.
    """
    finder = Finder(rules, tokenizer)
    conversation = read_transcript(file, finder)
    return Record(conversation, tuple(finder.finish(conversation)))


def screens_record(screens: Sequence["Screen"], rules: Rules) -> Record:
    """Of screenshots that show one conversation."""
    from forensics.screens.stitch import stitch

    conversation = stitch(screens)
    return Record(conversation, tuple(find(conversation, rules)))
