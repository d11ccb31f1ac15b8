"""What a report may show of a screenshot or a frame."""

from collections.abc import Mapping
from dataclasses import dataclass

from forensics.model.source import Box

Still = tuple[str, float | None]
"""A screenshot's path, or a recording's with the second of one frame."""


@dataclass(frozen=True, slots=True)
class Pane:
    # Where the conversation is, or None if none was found.
    box: Box | None
    # The words that show a credential.
    secrets: tuple[Box, ...] = ()
    # The place and the text of each line.
    lines: tuple[tuple[Box, str], ...] = ()


Panes = Mapping[Still, Pane]
