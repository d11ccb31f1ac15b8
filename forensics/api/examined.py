"""One record of a run, a transcript or some screenshots, with its findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from forensics.findings import Finder, Rules, Tokenizer, find
from forensics.inputs.files import InputFile
from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.transcripts import read_transcript

if TYPE_CHECKING:
    from forensics.model.screen import Screen


@dataclass(frozen=True, slots=True)
class Examined:
    conversation: Conversation
    findings: tuple[Finding, ...]


def examine_transcript(file: InputFile, rules: Rules, tokenizer: Tokenizer | None = None) -> Examined:
    """Finds while it reads, so a huge log's tool output is all examined though not all kept.

    Raises `NotATranscript` for a file of another kind, and `InputError` for one that cannot be read.
    """
    finder = Finder(rules, tokenizer)
    conversation = read_transcript(file, finder)
    return Examined(conversation, tuple(finder.finish(conversation)))


def without_parents_turns(
    record: Examined, parent: InputFile, rules: Rules, tokenizer: Tokenizer
) -> Examined:
    """A sub-agent's log, without its copy of what `parent` has itself."""
    from forensics.transcripts.sub_agents import without_copy

    own = without_copy(record.conversation, read_transcript(parent))
    return Examined(own, tuple(find(own, rules, tokenizer)))


def examine_screens(screens: Sequence["Screen"], rules: Rules) -> Examined:
    """Of screenshots that show one conversation."""
    from forensics.findings.figures import with_whole_figures
    from forensics.screens.stitching.stitch import stitch

    conversation = with_whole_figures(stitch(screens))
    return Examined(conversation, tuple(find(conversation, rules)))
