"""Places in the inputs, and what went wrong at one."""

from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in the file's own pixels. Right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle_y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        return other.clipped(self) == other

    def holds_middle_of(self, other: "Box") -> bool:
        return self.left <= other.middle_x <= self.right and self.top <= other.middle_y <= self.bottom

    def shared_width(self, other: "Box") -> int:
        """Negative when the boxes are apart, by the size of the gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> int:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def overlaps(self, other: "Box") -> bool:
        return self.shared_width(other) > 0 and self.shared_height(other) > 0

    def union(self, *others: "Box") -> "Box":
        lefts, tops, rights, bottoms = zip(self, *others, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, across: int, down: int) -> "Box":
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def clipped(self, bounds: "Box") -> "Box":
        return Box(
            max(self.left, bounds.left),
            max(self.top, bounds.top),
            min(self.right, bounds.right),
            min(self.bottom, bounds.bottom),
        )


@dataclass(frozen=True, slots=True)
class Source:
    """Where something stands in an input: a line from 1, a box in an image, or a JSON pointer."""

    path: str
    line: int | None = None
    box: Box | None = None
    pointer: str | None = None
    # In a recording, the second of the frame that `box` refers to.
    time: float | None = None


def clock_time(seconds: float) -> str:
    """A second of a recording as a player shows it: `0:14.2`, `51:03.0`."""
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something unreadable, ambiguous or unpaired. As a note, it is only worth knowing."""

    path: str
    message: str
    line: int | None = None
