"""The wording that apps put on screen. It backs up what the pixels show, and comes from `patterns/`."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import regex

from forensics import limits
from forensics.errors import InputError

Label = Literal[
    "timer",
    "dim_timer",
    "turn_timer",
    "row",
    "web_row",
    "command_row",
    "action",
    "tool_verb",
    "language",
    "placeholder",
    "model",
    "context_meter",
    "tray",
    "bare_tray",
    "status",
    "approval",
    "tabs",
]
"""patterns/labels.toml says what each is."""

SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}


@dataclass(frozen=True)
class Labels:
    # Each label's name with one of its patterns. They stay text here, so they can be hashed and pickled.
    patterns: tuple[tuple[str, str], ...]

    def find(self, label: Label, text: str) -> regex.Match[str] | None:
        try:
            matches = (each.search(text, timeout=limits.RULE_SECONDS) for each in _compiled(self, label))
            return next(filter(None, matches), None)
        except TimeoutError:
            raise InputError(
                f"a rule for the label {label} ran for too long. Simplify its pattern."
            ) from None

    def has(self, label: Label, text: str) -> bool:
        return self.find(label, text) is not None

    def timer_seconds(self, text: str, *, is_dim: bool = False) -> float | None:
        """The seconds in a row such as `Worked for 3m 7s`, or None if the text is no timer."""
        match = self.find("timer", text) or (self.find("dim_timer", text) if is_dim else None)
        if match is None:
            return None
        parts = match.groupdict()
        return sum(float(parts.get(unit) or 0) * seconds for unit, seconds in SECONDS_IN.items())

    def is_row(self, text: str) -> bool:
        """Whether its wording alone shows it to be the app's own."""
        return self.has("row", text) or self.has("timer", text)


@cache
def _compiled(labels: Labels, label: Label) -> list[regex.Pattern[str]]:
    return [regex.compile(pattern) for name, pattern in labels.patterns if name == label]
