"""A rollout writes each message two or three times. This keeps one, and notices when the copies differ."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal

from forensics.model.conversation import Anomaly
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder

Form = Literal["item", "event"]
"""An `item` is the model's copy and an `event` the interface's."""

_INJECTED = re.compile(r"\s*(?:# AGENTS\.md instructions|<(?:[a-z]+_[a-z_ ]+|skill|INSTRUCTIONS)[ >])")
_EDITOR_PREAMBLE = re.compile(r"\A\s*# .*?^## My request(?: for Codex)?:[ \t]*\n", re.DOTALL | re.MULTILINE)
_IMAGE_TAG = re.compile(r"^</?image\b[^>\n]*>\n?", re.MULTILINE)
# The interface's copy lacks these blocks.
_MODEL_ONLY = re.compile(r"<(oai-mem-citation|proposed_plan)>.*?(?:</\1>|\Z)", re.DOTALL)
_ID_TIME = re.compile(r"msg_[0-9a-f]{18}([0-9a-f]{8})")


@dataclass(slots=True)
class _Single:
    """A message whose other copy has not been met."""

    index: int
    form: Form
    wording: str


class Messages:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        self._prompts: list[_Single] = []
        self._answers: list[_Single] = []
        self._prompt_confirmed = False
        self._summary: str | None = None
        self._last_answer: int | None = None
        self._answer_began: datetime | None = None

    def is_new_prompt(self, text: str, form: Form) -> bool:
        return not _is_injected(text, form) and self._twin(self._prompts, form, _typed(text).strip()) is None

    def add_prompt(self, text: str, form: Form, source: Source) -> None:
        if _is_injected(text, form):
            self._builder.add("instructions", text, source)
            return
        text = _typed(text)
        self._prompt_confirmed |= form == "event"
        if twin := self._twin(self._prompts, form, text.strip()):
            self._prompts.remove(twin)
            first = self._builder.events[twin.index]
            self._builder.amend(twin.index, text=text if form == "event" else first.text, mirrors=(source,))
        elif text.strip():
            self._remember(self._prompts, form, text.strip())
            self._builder.add("prompt", text, source)

    def add_answer(
        self, text: str, form: Form, source: Source, phase: object, previous_time: datetime | None
    ) -> None:
        if not text.strip() or text == self._summary:
            return
        final = (
            True if phase in ("final_answer", "partial_answer") else False if phase == "commentary" else None
        )
        wording = _wording(text)
        twin = self._twin(self._answers, form, wording)
        # Commentary and an answer that differ are two messages, however close they stand.
        if twin and twin.wording != wording:
            twin = None if {final, self._builder.events[twin.index].final} == {True, False} else twin
        if twin is None:
            self._last_answer, self._answer_began = len(self._builder.events), previous_time
            self._remember(self._answers, form, wording)
            self._builder.add("prose", text, source, final=final)
            return
        self._answers.remove(twin)
        first = self._builder.events[twin.index]
        self._compare(twin.index, text, source)
        final = first.final if final is None else final
        if form == "item":
            self._builder.amend(twin.index, text=text, source=source, mirrors=(first.source,), final=final)
        else:
            self._builder.amend(twin.index, mirrors=(source,), final=final)

    def add_summary(self, text: str, source: Source) -> None:
        """What the model wrote for its own use at a compaction. The other copies do not say that it is."""
        self._summary = text
        if (twin := self._twin(self._answers, "item", _wording(text))) and twin.wording == _wording(text):
            self._answers.remove(twin)
            self._builder.amend(twin.index, kind="instructions", final=None)
            self._last_answer = None
        else:
            self._builder.add("instructions", text, source)

    def refine_start(self, message_id: str, now: datetime | None) -> None:
        """A message's id seems to hold the second it began. That is used only where the timestamps agree."""
        if (found := _ID_TIME.match(message_id)) and self._answer_began and now:
            began = datetime.fromtimestamp(int(found[1], 16), UTC)
            if began - self._answer_began >= timedelta(seconds=-2) and began <= now:
                self._answer_began = began

    def complete(self, last_message: str, source: Source) -> None:
        """Takes the third copy of the final answer, from the record that ends a turn."""
        builder, index = self._builder, self._last_answer
        if last_message == self._summary:
            return
        if last_message.strip() and index is None:
            builder.add("prose", last_message, source, final=True)
        elif last_message.strip() and index is not None and _wording(builder.events[index].text):
            self._compare(index, last_message, source)
            builder.amend(index, final=True, mirrors=(*builder.events[index].mirrors, source))

    def end_turn(self) -> None:
        builder, index = self._builder, self._last_answer
        started = builder.turns[-1].started if builder.turns else None
        if index is not None and builder.events[index].final and started and self._answer_began:
            builder.amend_turn(answer_after=max((self._answer_began - started).total_seconds(), 0.0))
        # A person typed only what the interface repeats.
        for single in self._prompts:
            if single.form == "item" and self._prompt_confirmed:
                builder.amend(single.index, kind="instructions")
        self._prompts, self._answers, self._prompt_confirmed, self._last_answer = [], [], False, None

    def _remember(self, singles: list[_Single], form: Form, wording: str) -> None:
        singles.append(_Single(len(self._builder.events), form, wording))
        del singles[:-20]

    def _twin(self, singles: list[_Single], form: Form, wording: str) -> _Single | None:
        """The other form's copy: one with the same words, or else the message just before."""
        others = [single for single in reversed(singles) if single.form != form]
        same = next((single for single in others if single.wording == wording), None)
        adjacent = (
            others and others[0].index == len(self._builder.events) - 1 and others[0].wording and wording
        )
        return same or (others[0] if adjacent else None)

    def _compare(self, index: int, text: str, source: Source) -> None:
        first = self._builder.events[index]
        if first.text != text and _wording(first.text) != _wording(text):
            message = f"lines {first.source.line} and {source.line} hold different copies of one message"
            anomaly = Anomaly("copies_differ", message, first.source, source, first.text, text)
            self._builder.anomalies.append(anomaly)


def _is_injected(text: str, form: Form) -> bool:
    return form == "item" and _INJECTED.match(text) is not None


def _typed(text: str) -> str:
    return _EDITOR_PREAMBLE.sub("", _IMAGE_TAG.sub("", text))


# The copies of a message follow one another.
@lru_cache(maxsize=4)
def _wording(text: str) -> str:
    return " ".join((_MODEL_ONLY.sub("", text) if "<" in text else text).split())
