"""What prose looks like in one screenshot. Every other role is known by how it departs from that."""

import re
from dataclasses import dataclass
from statistics import fmean, median

from forensics.labels import Labels
from forensics.model.source import Box
from forensics.screens.meaning.style import StyledRow

DATA = re.compile(r"""[{\[]\s*"|":\s*["\d\[{]|^\$ |^└ """)

# Rows and timers have at most about 0.65 of the contrast of prose, and thin prose at least 0.8.
_DIM_SHARE = 0.72
_BRIGHT_SHARE = 0.85
# Where a capture holds no prose to compare with, this is the least that prose has in any theme.
_DIMMEST_PROSE_LEVELS = 135
_OTHER_HUE_LEVELS = 45
_OTHER_GROUND_LEVELS = 110
_PROSE_RANK_SHARE = 0.88
_MOST_VOTES = 8
_FEWEST_TERMINAL_ROWS = 3
_TERMINAL_SHARE = 0.85
_LINE_PITCH_EMS = 1.9


@dataclass(frozen=True)
class Norm:
    strength: float
    tint: tuple[float, float]
    ground: float
    is_terminal: bool
    column: Box
    em: float
    labels: Labels

    def is_coloured(self, row: StyledRow) -> bool:
        return (
            max(abs(own - usual) for own, usual in zip(_tint(row), self.tint, strict=True))
            > _OTHER_HUE_LEVELS
        )

    def is_inverted(self, row: StyledRow) -> bool:
        """Dark on light in a dark theme, or the reverse: words in a picture or on a tooltip."""
        return abs(row.ground - self.ground) > _OTHER_GROUND_LEVELS

    def begins_bright(self, row: StyledRow) -> bool:
        return row.words[0].style.contrast > _BRIGHT_SHARE * self.strength

    def is_dim(self, row: StyledRow) -> bool:
        # A link is darker than prose too, but by its hue.
        return row.strength < _DIM_SHARE * self.strength and not self.is_coloured(row)


def _tint(row: StyledRow) -> tuple[float, float]:
    red, green, blue = row.style.ink
    return red - green, blue - green


def norm_of(rows: list[StyledRow], panel: Box, em: float, labels: Labels) -> Norm:
    votes = sorted((row for row in rows for _ in row.words[:_MOST_VOTES]), key=lambda row: row.strength)
    usual = votes[int(_PROSE_RANK_SHARE * (len(votes) - 1))]
    bare = [row for row in rows if not (row.frame or row.cell) and row.is_monospace is not None]
    column = rows[0].box.union(*(row.outer_frame or row.box for row in rows)).clipped(panel)
    is_terminal = (
        len(bare) >= _FEWEST_TERMINAL_ROWS
        and fmean(bool(row.is_monospace) for row in bare for _ in row.words) > _TERMINAL_SHARE
        and not any(row.frame and row.frame.left > column.middle_x for row in rows if not row.cell)
    )
    return Norm(
        max(usual.strength, _DIMMEST_PROSE_LEVELS),
        _tint(usual),
        median(row.ground for row in votes),
        is_terminal,
        column,
        em,
        labels,
    )


def follows_closely(above: StyledRow, row: StyledRow, em: float) -> bool:
    return 0 < row.box.middle_y - above.box.middle_y < _LINE_PITCH_EMS * em and row.frame == above.frame
