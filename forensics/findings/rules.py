"""A rule, and the one matcher that runs rules on text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import regex

from forensics import limits
from forensics.errors import InputError
from forensics.findings.misreadings import repair
from forensics.findings.passage import Match, Medium, Passage
from forensics.labels import SECONDS_IN, Labels
from forensics.model.conversation import Event
from forensics.model.finding import Finding

Place = Literal["output", "fetch", "web", "prose", "row", "notes"]
"""`fetch` may be any web tool's output, and `web` Codex's. `notes` is pasted prose, perhaps a person's."""
Pattern = regex.Pattern[str]

PART = "part"
"""The kind of a rule that gives no finding itself. Code asks for it by its id."""

CREDENTIAL = "credential"
"""The kind of a rule that gives no finding either. What it matches is hidden."""

LABEL = "label"
"""The kind of a rule for wording that an app puts on screen. It gives no finding either."""

_DERIVED_KINDS = frozenset({"web_view", "page_coverage", "chunk_coverage", "quoted_marker"})
_CONTEXT = 240
_NEAR = 120
_SENTENCE_BREAK = regex.compile(r"(?<!\b(?:e\.g|i\.e|approx|vs)|\.)[.!?;]\s|\n")
_INTEGER = regex.compile(r"[0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4}")


class RuleTimeout(InputError):
    """A user's rule ran too long on one text."""


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    # None where any value will do.
    value: int | str | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    rule: "Rule"
    span: tuple[int, int]
    value: int | str | None
    groups: Mapping[str, int | str]

    def finding(self, passage: Passage, **more: object) -> Finding:
        details = {**self.rule.fields, **self.groups, **more, "rule": self.rule.id}
        return passage.finding(self.rule.kind, self.value, self.span, **details)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """The keys of a rule file, compiled. docs/extending.md explains each."""

    id: str
    kind: str
    meaning: str
    pattern: Pattern
    path: str
    built_in: bool
    value: str | None = None
    where: tuple[Place, ...] = ("output", "prose")
    apps: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    near: Pattern | None = None
    own_line: bool = False
    if_before: Pattern | None = None
    unless_before: Pattern | None = None
    unless_after: Pattern | None = None
    fields: Mapping[str, object] = field(default_factory=dict)
    matches: tuple[Example, ...] = ()
    rejects: tuple[str, ...] = ()

    def hits(self, passage: Passage, start: int = 0, end: int | None = None) -> Iterator[Hit]:
        text, at = passage.text, start
        end = len(text) if end is None else end
        seconds = None if self.built_in else limits.RULE_SECONDS
        try:
            stretches = passage.around(self.near, _NEAR, seconds) if self.near else [(start, end)]
            for first, last in stretches:
                # Overlapping, so that a match which its context rules out cannot hide a later one.
                for match in self.pattern.finditer(
                    text, max(first, start), min(last, end), overlapped=True, timeout=seconds
                ):
                    if match.start() >= at and match[0] and self._fits(match, passage, seconds):
                        at = match.end()
                        yield self._hit(match)
        except TimeoutError:
            message = f"rule {self.id} in {self.path} ran for over {seconds:g} s. Simplify its pattern."
            raise RuleTimeout(message, passage.event.source.path) from None

    def secrets(self, text: str, lowered: str) -> Iterator[tuple[int, int]]:
        """Of a credential's rule, each span of the group `value`, or else the whole match."""
        seconds, at = None if self.built_in else limits.RULE_SECONDS, 0
        try:
            for first, last in self._around_needs(text, lowered):
                while near := self.pattern.search(text, max(first, at), last, timeout=seconds):
                    # The secret may run on past the stretch.
                    match = self.pattern.match(text, near.start(), timeout=seconds) or near
                    yield from match.spans("value" if "value" in self.pattern.groupindex else 0)
                    if (at := max(match.end(), near.start() + 1)) >= last:
                        break
        except TimeoutError:
            raise RuleTimeout(f"rule {self.id} ran too long. Simplify its pattern.", self.path) from None

    def _around_needs(self, text: str, lowered: str) -> list[tuple[int, int]]:
        """A word is found far more quickly than a pattern. A few letters change length with their case."""
        if not self.needs or len(lowered) != len(text):
            return [(0, len(text))]
        stretches: list[tuple[int, int]] = []
        for place in sorted(place for word in self.needs for place in _places_of(word.lower(), lowered)):
            start = max(place - _NEAR // 2, 0)
            if stretches and start <= stretches[-1][1]:
                start = stretches.pop()[0]
            stretches.append((start, place + _NEAR))
        return stretches

    def _fits(self, match: Match, passage: Passage, seconds: float | None) -> bool:
        text, (start, end) = passage.text, match.span()
        if passage.basis == "observed":
            return not (self.own_line and passage.medium == "log" and start) or text[start - 1] == "\n"
        before, after = sentence_around(text, start, end)
        return not (
            (self.if_before and not self.if_before.search(before, timeout=seconds))
            or (self.unless_before and self.unless_before.search(before, timeout=seconds))
            or (self.unless_after and self.unless_after.search(after, timeout=seconds))
        )

    def _hit(self, match: Match) -> Hit:
        groups = {name: _typed(text) for name, text in match.groupdict().items() if text is not None}
        value = groups.pop("value", self.value)
        if value is None and self.kind == "timer":
            parts = ((groups.pop(unit, 0), factor) for unit, factor in SECONDS_IN.items())
            value = sum(count * factor for count, factor in parts if isinstance(count, int))
        return Hit(self, match.span(), value, groups)


class Rules:
    def __init__(self, rules: Sequence[Rule], ocr_words: Sequence[str]) -> None:
        self._by_id = {rule.id: rule for rule in rules}
        self._ocr_words = ocr_words
        self._chosen: dict[tuple[object, ...], _Choice] = {}

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_id.values())

    def __getitem__(self, rule_id: str) -> Rule:
        return self._by_id[rule_id]

    @property
    def kinds(self) -> frozenset[str]:
        return _DERIVED_KINDS.union(rule.kind for rule in self) - {PART, CREDENTIAL, LABEL}

    @cached_property
    def labels(self) -> Labels:
        return Labels(tuple((rule.value or "", rule.pattern.pattern) for rule in self if rule.kind == LABEL))

    def passage(self, event: Event, medium: Medium) -> Passage:
        """An event's text as rules read it."""
        passage = Passage(event, medium)
        if medium == "picture":
            repair(passage, self._ocr_words)
        if passage.basis == "claimed":
            passage.read_as_prose()
        return passage

    def hits(self, passage: Passage, places: tuple[Place, ...], log_format: str | None = None) -> list[Hit]:
        """What the rules for `places` match, in the rules' order. A log's output has only its own app's."""
        if (key := (places, log_format)) not in self._chosen:
            self._chosen[key] = _Choice([rule for rule in self if _applies(rule, places, log_format)])
        return self._chosen[key].hits(passage)

    def hits_of(self, rule: Rule, event: Event) -> list[Hit]:
        """What one rule matches in an event of a log."""
        return _Choice([rule]).hits(self.passage(event, "log"))


class _Choice:
    """Rules that run together. Many need the same word, which is far quicker to look for than a pattern."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._words = {word: word.lower() for rule in rules for word in rule.needs}
        self._needing_none = [rule for rule in rules if not rule.needs]

    def hits(self, passage: Passage) -> list[Hit]:
        if passage.basis == "observed" and passage.medium == "log":
            present = {word for word in self._words if word in passage.text}
        else:
            lowered = passage.text.lower()
            present = {word for word, lower in self._words.items() if lower in lowered}
        wanted = self._needing_none
        if present:
            wanted = [rule for rule in self._rules if not rule.needs or not present.isdisjoint(rule.needs)]
        return [hit for rule in wanted for hit in rule.hits(passage)]


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The words of the same sentence before `start` and after `end`."""
    before = _SENTENCE_BREAK.split(text[max(start - _CONTEXT, 0) : start])[-1]
    return before, _SENTENCE_BREAK.split(text[end : end + _CONTEXT], maxsplit=1)[0]


def _places_of(word: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(word, place + 1)) >= 0:
        yield place


def _applies(rule: Rule, places: tuple[Place, ...], log_format: str | None) -> bool:
    # SpecStory holds the output of any app.
    is_ours = not (rule.apps and log_format) or log_format.startswith((*rule.apps, "specstory"))
    return (
        rule.kind not in (PART, CREDENTIAL, LABEL)
        and is_ours
        and any(place in rule.where for place in places)
    )


def _typed(text: str) -> int | str:
    return int(text.replace(",", "")) if _INTEGER.fullmatch(text) else text.replace("\n", "")
