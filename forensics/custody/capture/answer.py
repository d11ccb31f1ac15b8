"""Which part of an answer the stills show, and where to scroll for the rest."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from forensics.custody.capture.stills import Still, words_of
from forensics.model.conversation import Conversation

_NEVER_DRAWN = re.compile(r"\]\([^)\s]*\)|\ue200[^\ue201]*\ue201|^[ \t]*(?:```|~~~).*", re.MULTILINE)
_ITEM = re.compile(r"[#* ]{0,6}(\d{1,2})[.)]\**\s")
_SHORTEST_MATCH = 3
# A list's number may be drawn and not read.
_SLACK_WORDS = 1
_QUOTED_WORDS = 6


class Answer:
    """The last thing that the agent said in a log."""

    def __init__(self, log: Conversation) -> None:
        last = max((event.turn for event in log.events if event.kind == "prompt"), default=0)
        said = [event for event in log.events if event.kind == "prose" and event.turn >= last]
        text = "\n".join(event.text for event in [event for event in said if event.final] or said[-1:])
        self._words: list[str] = []
        # For each word, how a person finds its line.
        self._places: list[str] = []
        for line in _NEVER_DRAWN.sub(" ", text).splitlines():
            item, words = _ITEM.match(line), words_of(line)
            opening = " ".join(re.sub(r"[*`#|\[\]]|^\s*-", " ", line).split()[:_QUOTED_WORDS])
            is_indented = line[:1].isspace() and self._places
            place = f"item {item[1]}" if item else self._places[-1] if is_indented else f"“{opening}”"
            self._words += words
            self._places += [place] * len(words)
        self._spans: dict[Still, range] = {}

    def span(self, still: Still) -> range:
        """The words whose place the still shows, whatever it shows there."""
        if still not in self._spans:
            shown = [w for line in still.whole_lines if line.role != "prompt" for w in words_of(line.text)]
            blocks = SequenceMatcher(None, shown, self._words, autojunk=False).get_matching_blocks()
            firm = [each for each in blocks if each.size >= min(_SHORTEST_MATCH, len(self._words) or 1)]
            self._spans[still] = (
                range(
                    max(firm[0].b - firm[0].a, 0), min(firm[-1].b + len(shown) - firm[-1].a, len(self._words))
                )
                if firm
                else range(0)
            )
        return self._spans[still]

    def where_unseen(self, stills: Sequence[Still]) -> str | None:
        """Such as "scroll up to item 2", from where the last still is. None if all has been seen."""
        reached = 0
        for span in sorted(filter(None, map(self.span, stills)), key=lambda span: span.start):
            if span.start > reached + _SLACK_WORDS:
                break
            reached = max(reached, span.stop)
        if len(self._words) - reached <= (_SLACK_WORDS if reached else 0):
            return None
        way = "up" if stills and reached < self.span(stills[-1]).start else "down"
        return f"scroll {way} to {self._places[reached] if reached else 'the start of the answer'}"
