"""What was read from one screen recording."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from forensics.model.screen import Line, Screen


@dataclass(frozen=True, slots=True)
class Recording:
    path: str
    sha256: str
    seconds: float
    # Each line that came to rest, once, in the conversation's order.
    lines: tuple[Line, ...] = ()
    # The key frames, which between them show every one of those lines.
    frames: tuple[Screen, ...] = field(default=(), metadata={"private": True})
    # Why not all of it could be read, if so.
    fault: str | None = field(default=None, metadata={"private": True})


def lines_of(frames: Iterable[Screen]) -> list[Line]:
    """The conversation that key frames of one recording show between them."""
    chosen = {line.order: line for frame in frames for line in frame.lines if line.order is not None}
    return [chosen[order] for order in sorted(chosen)]


def stretches_of(screens: Iterable[Screen]) -> list[list[Screen]]:
    """The key frames among `screens`, by recording and stretch."""
    stretches: dict[tuple[str, int], list[Screen]] = {}
    for screen in screens:
        if screen.stretch is not None:
            stretches.setdefault((screen.path, screen.stretch), []).append(screen)
    return list(stretches.values())
