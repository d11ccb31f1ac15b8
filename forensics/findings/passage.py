"""A tidied copy of an event's text for rules to read, with the way back to the original words."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Literal

import regex

from forensics.model.conversation import Event
from forensics.model.finding import Basis, Finding

Medium = Literal["log", "paste", "picture"]
"""A log is whole and exact. A paste may be an excerpt. A picture is also wrapped, and may be misread."""
Match = regex.Match[str]

_LONGEST_QUOTE = 300
_DECORATION = regex.compile(
    r"[*`]+|_(?<!\w_)_*+(?=\w)|_(?<=[^\W_]_)_*+(?!\w)|\\(?=[\[\]_~*.])|\ue200[^\ue201]{0,200}\ue201"
)
_TYPOGRAPHY = dict(zip("‘’“”\u00a0\u202f\u2009\u2011−", "''\"\"   --", strict=True))
_NEW_ITEM = r"[ \t]*(?:\n|[-+•|#>]|\d+[.)]\s)"
_SOFT_BREAK = regex.compile(rf"\n(?:(?<=[a-z,~:] ?\n)(?!{_NEW_ITEM})|(?<!\n\n)(?=[ \t]*[a-z]))")
_WRAP = regex.compile(rf"(?<!\n)\n(?!{_NEW_ITEM})")


def shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


class Passage:
    def __init__(self, event: Event, medium: Medium) -> None:
        self.event = event
        self.medium = medium
        self.text = event.text
        self.basis: Basis = "claimed" if event.kind in ("prose", "reasoning") else "observed"
        # For each rewrite, every replacement's new start and end, then its old start and end.
        self._rewrites: list[list[tuple[int, int, int, int]]] = []
        self._stretches: dict[str, list[tuple[int, int]]] = {}

    def rewrite(self, pattern: regex.Pattern[str], replacement: Callable[[Match], str]) -> None:
        moves: list[tuple[int, int, int, int]] = []

        def replace(match: Match) -> str:
            new = replacement(match)
            if len(new) != len(match[0]):
                start = match.start() + (moves[-1][1] - moves[-1][3] if moves else 0)
                moves.append((start, start + len(new), *match.span()))
            return new

        self.text = pattern.sub(replace, self.text)
        self._rewrites.append(moves)

    def straighten_quotes(self) -> None:
        for typographic, plain in _TYPOGRAPHY.items():
            self.text = self.text.replace(typographic, plain)

    def read_as_prose(self) -> None:
        """Drops Markdown's marks, and joins the lines of a sentence."""
        self.straighten_quotes()
        self.rewrite(_DECORATION, lambda match: "")
        self.text = (_WRAP if self.medium == "picture" else _SOFT_BREAK).sub(" ", self.text)

    def around(self, pattern: regex.Pattern[str], reach: int, seconds: float | None) -> list[tuple[int, int]]:
        """The stretches of text within `reach` characters of a match. Rules share them."""
        if pattern.pattern not in self._stretches:
            stretches: list[tuple[int, int]] = []
            for match in pattern.finditer(self.text, timeout=seconds):
                start = max(match.start() - reach, 0)
                if stretches and start <= stretches[-1][1]:
                    start = stretches.pop()[0]
                stretches.append((start, match.end() + reach))
            self._stretches[pattern.pattern] = stretches
        return self._stretches[pattern.pattern]

    def finding(
        self, kind: str, value: int | str | None, span: tuple[int, int], /, **details: object
    ) -> Finding:
        """Details that are None are left out."""
        start, end = self._original(span[0]), self._original(max(span[1] - 1, span[0])) + 1
        if self.medium == "picture" and self._has_doubtful_digit(span):
            details["doubtful"] = True
        if self.event.withdrawn:
            details["withdrawn"] = True
        known = {name: detail for name, detail in details.items() if detail is not None}
        quote = shorten(self.event.text[start:end].strip())
        return Finding(kind, value, self.basis, quote, self.event.source_of(start, end), known)

    def _has_doubtful_digit(self, span: tuple[int, int]) -> bool:
        """One that OCR was unsure of, or read as a letter."""
        places = (self._original(at) for at in range(*span) if self.text[at].isdigit())
        return any(at in self.event.doubtful or not self.event.text[at].isdigit() for at in places)

    def _original(self, offset: int) -> int:
        for moves in reversed(self._rewrites):
            if at := bisect_right(moves, offset, key=lambda move: move[0]):
                start, end, old_start, old_end = moves[at - 1]
                offset = (
                    old_end + offset - end if offset >= end else min(old_start + offset - start, old_end - 1)
                )
        return offset
