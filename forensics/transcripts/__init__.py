"""Turns an exported transcript of any known format into a `Conversation`."""

from forensics.inputs.text import NotATranscript
from forensics.transcripts.codex.history import inherited_lines
from forensics.transcripts.reading import read_transcript

__all__ = ["NotATranscript", "inherited_lines", "read_transcript"]
