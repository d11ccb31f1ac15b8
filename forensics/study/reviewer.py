"""The points at which a person's decisions enter the reading of a study."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from forensics.findings.figures import Figure
from forensics.model.change import Comparison
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import Group


class Reviewer(Protocol):
    def see(self, screens: Iterable[Screen]) -> None:
        """Is shown each screenshot and frame, before anything else."""

    def regroup(
        self, groups: Sequence[Group], unpaired: Sequence[Problem], shots: Sequence[Shot]
    ) -> tuple[list[Group], list[Problem], list[Problem]]:
        """The runs, the captures that are still unpaired, and those that were set aside."""

    def judge(self, comparison: Comparison, before: Sequence[str], after: Sequence[str]) -> Comparison:
        """`before` and `after` are the paths of the two records."""

    def was_read(self, figure: Figure) -> bool:
        """Whether a person has answered about its pixels. It must be the only figure in its box."""

    def read_figure(self, figure: Figure, *, ends_a_card: bool) -> str | None:
        """What a person read there, if one has. Of a card's last line, they also say that the view ended."""
