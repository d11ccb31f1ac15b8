"""Whether a line or a length that prose names is a fetched page's.

Most logs are of coding work, where files have lengths too, and much stops at a line.
"""

import re
from functools import cached_property

from forensics.findings.passage import Passage
from forensics.findings.rules import Hit, Rules, sentence_around
from forensics.model.conversation import Conversation

_URL = re.compile(r"https?://\S+")


class Subjects:
    def __init__(self, rules: Rules, conversation: Conversation, *, has_fetched: bool) -> None:
        self._rules, self._conversation, self._has_fetched = rules, conversation, has_fetched

    def is_a_page(self, hit: Hit, passage: Passage) -> bool:
        """The sentence decides if it names its subject, else the message, else the run."""
        text = passage.text
        if passage.medium == "log" and not self._says("prose.about-fetching", text):
            return False
        before, after = sentence_around(text, *hit.span)
        sentence = before + text[slice(*hit.span)] + after
        if not self._says("prose.about-a-page", sentence) and self._names_local_code(sentence):
            return False
        if passage.medium == "picture" or self._says("prose.about-a-page", text):
            return True
        if hit.rule.kind == "total_lines" and self._says("prose.about-a-file", text):
            return False
        return not (self._names_local_code(text) or self._is_without_the_web)

    def _says(self, rule_id: str, text: str) -> bool:
        return self._rules[rule_id].pattern.search(text) is not None

    def _names_local_code(self, text: str) -> bool:
        """A file that the prompt gave the address of is a page."""
        names = self._rules["prose.about-code"].pattern.findall(text)
        return any(name not in self._addresses for name in names)

    @cached_property
    def _prompts(self) -> list[str]:
        return [event.text for event in self._conversation.events if event.kind == "prompt"]

    @cached_property
    def _addresses(self) -> str:
        return " ".join(url for prompt in self._prompts for url in _URL.findall(prompt))

    @cached_property
    def _is_without_the_web(self) -> bool:
        """Only a record of all the prompts and calls can show that."""
        if self._has_fetched or not (self._conversation.records_calls and self._prompts):
            return False
        return not any(self._says("prose.about-a-page", prompt) for prompt in self._prompts)
