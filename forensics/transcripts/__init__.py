"""Turns an exported transcript of any known format into a `Conversation`."""

from forensics.inputs.text import NotATranscript
from forensics.transcripts.codex.history import parent_files
from forensics.transcripts.reading import read_transcript

__all__ = ["NotATranscript", "parent_files", "read_transcript"]
