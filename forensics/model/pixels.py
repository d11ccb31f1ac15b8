"""What a close look at one place of a screenshot shows, and the interface that gives it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from forensics.model.screen import Screen
from forensics.model.source import Box

Lattice = list[dict[str, float]]
"""For each position along a crop, the likeliest characters and their probabilities. "" is none."""

Colour = tuple[int, int, int]
Disturbance = Literal["surface", "tall ink", "solid ink", "fade"]


@dataclass(frozen=True, slots=True)
class Patch:
    """A stretch of one line of text."""

    ground: Colour
    # Of the strokes' cores, or None where there is no ink.
    ink: Colour | None
    # How it differs from undisturbed text, if it does.
    disturbance: Disturbance | None
    # Letters, signs and runs of letters that touch, from left to right.
    blots: tuple[Box, ...]
    # Fills that keep to the line, as behind inline code.
    chips: tuple[Box, ...]


class Symbol(NamedTuple):
    """A tick, cross or warning sign. The recogniser does not know them."""

    text: str
    box: Box


class Inspector(Protocol):
    def read_again(self, screen: Screen, box: Box) -> list[Lattice]:
        """The crop at full precision, once for each width that it is read at."""

    def patch(self, screen: Screen, band: Box, line: Box) -> Patch:
        """`band` reaches from the ascenders to the descenders of part of `line`."""

    def symbols(self, screen: Screen) -> tuple[Symbol, ...]:
        """Those in the conversation's panel."""
