"""Measures how a screenshot sets its text, so that the width of words that it does not show can be told."""

from itertools import pairwise
from statistics import median

from forensics.model.screen import Screen
from forensics.model.source import Box

# In font sizes.
_USUAL_PITCH_EM = 1.45
_USUAL_SPACE_EM = 0.3
_MONOSPACE_ADVANCE_EM = 0.6
_USUAL_ADVANCE_EM = 0.52
# Of an ordinary small letter's width.
_ADVANCES = (
    dict.fromkeys("iljI.,:;'|!’", 0.5) | dict.fromkeys("ftr()[]/- ", 0.7) | dict.fromkeys("mwMW%@", 1.5)
)
_FEWEST_WRAPPED_LINES = 4


class Typography:
    """In the screenshot's pixels."""

    def __init__(self, screen: Screen) -> None:
        self.em = em = screen.text_size or 1.0
        lines = screen.conversation_lines
        words = [word for line in lines for word in line.words if not word.hidden and word.text.isascii()]
        gaps = [b.box.left - a.box.right for line in lines for a, b in pairwise(line.words)]
        wrapped = [(a, b) for a, b in pairwise(lines) if a.block == b.block and b.baseline - a.baseline > em]
        self.space = median(gaps) if len(gaps) > 4 else _USUAL_SPACE_EM * em
        self.pitch = median([b.baseline - a.baseline for a, b in wrapped] or [_USUAL_PITCH_EM * em])
        self.left = min((line.box.left for line in lines if line.role == "prose"), default=0)
        panel = screen.panel or Box(0, 0, screen.width, screen.height)
        widest = max(line.box.right for line in lines)
        margin = panel.right - min(max(self.left - panel.left, 0), round(em))
        # Lines that wrap show the right margin better than the pane does.
        is_shown = sum(a.box.right > widest - 5 * em for a, _ in wrapped) >= _FEWEST_WRAPPED_LINES
        self.right = widest + em / 2 if is_shown else max(widest, margin)
        self._is_monospace = 2 * sum(word.style.is_monospace for word in words) > len(words)
        usual = [
            word for word in words if word.style.is_monospace == self._is_monospace and len(word.text) > 2
        ]
        fallback = (_MONOSPACE_ADVANCE_EM if self._is_monospace else _USUAL_ADVANCE_EM) * em
        self._scale = median([word.box.width / self._advance(word.text) for word in usual] or [fallback])

    def width(self, text: str) -> float:
        return self._scale * self._advance(text)

    def _advance(self, text: str) -> float:
        wide = sum(char > "\u2600" for char in text)
        if self._is_monospace:
            return len(text) + wide
        return wide + sum(_ADVANCES.get(char, 1.2 if char.isupper() else 1.0) for char in text)
