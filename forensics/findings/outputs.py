"""What tool calls and their output prove."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import NamedTuple

import regex

from forensics.findings.coverage import PageCoverage
from forensics.findings.cuts import MIDDLE_CUTS, WARNING, Cut, true_cuts
from forensics.findings.fetches import is_web_tool
from forensics.findings.passage import Passage, shorten
from forensics.findings.rules import Hit, Place, Rules
from forensics.findings.shown_calls import ShownCalls, calls_at
from forensics.findings.tokens import Meter
from forensics.findings.web_blocks import Block, page_at, sever, web_blocks
from forensics.findings.web_views import view_findings
from forensics.model.conversation import Event, LateCut, ToolCall
from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.transcripts.calls import WEB

# A script with no call of its own, or a wait for one, can print what an earlier script fetched.
_MAY_PRINT_WEB_OUTPUT = frozenset({WEB, "exec", "wait"})
_HEAD_SLICE = regex.compile(r"\.(?:slice|substring|substr)\(\s*0\s*,\s*(\d{1,9})\s*\)")
# By whether the output may be `web.run`'s, and whether it may be any web tool's.
_PLACES: dict[tuple[bool, bool], tuple[Place, ...]] = {
    (False, False): ("output",),
    (False, True): ("output", "fetch"),
    (True, False): ("output", "web"),
    (True, True): ("output", "fetch", "web"),
}
_CALL_FIELDS = tuple(field.name for field in fields(ToolCall) if field.name not in ("name", "options"))


class _Request(NamedTuple):
    """A logged call that awaits its output."""

    at: int
    event: Event


class Outputs:
    def __init__(self, rules: Rules, meter: Meter, log_format: str | None) -> None:
        """`log_format` is None for pasted and pictured text, which may come from any app."""
        self.found: dict[int, list[Finding]] = {}
        self.coverage = PageCoverage()
        # The places of what looks like a marker, and matches no rule.
        self.unread: list[Source] = []
        # The app, where the format holds the chats of several.
        self.tools_of: str | None = None
        self._rules, self._meter, self._format = rules, meter, log_format
        self._requests: dict[str | None, _Request] = {}
        self._urls: dict[str | None, str] = {}
        # Calls shown with their arguments, whose result's header will show them again.
        self._shown: Counter[ToolCall] = Counter()

    def read_call(self, index: int, event: Event) -> None:
        if event.call_id:
            self._requests[event.call_id] = _Request(index, event)
        self.found[index] = [self._logged_call(call, event) for call in event.calls]

    def read_output(self, index: int, passage: Passage, *, runs_off: bool = False) -> None:
        """`runs_off` is true where a screenshot ends before the output may have."""
        request = self._requests.pop(passage.event.call_id, None)
        calls = request.event.calls if request else passage.event.calls
        # Web output that a command prints is quoted from a file, perhaps from another run's log.
        is_web = self._format is None or (
            self._format.startswith("codex")
            and (not calls or any(c.name in _MAY_PRINT_WEB_OUTPUT for c in calls))
        )
        blocks = web_blocks(passage, self._rules) if is_web else []
        hits = self._hits(passage, calls, is_web=is_web)
        if self._format and not (blocks or hits or passage.event.late_cut):
            return
        hits, unread = _known_and_unread(hits)
        cuts = [cut for cut in true_cuts(passage, hits, self._rules) if not _is_in_whole_page(cut, blocks)]
        found = [] if self._format else list(self.shown_calls(passage, blocks))
        if late := passage.event.late_cut:
            sent = Passage(replace(passage.event, text=late.sent), passage.medium)
            views = web_blocks(sent, self._rules) if is_web else []
            places = [hit.span[0] for hit in self._rules["codex.tokens-truncated"].hits(sent)]
            found += self._read_blocks(views, sent, places, request, runs_off=False)
            found.append(self._late_cut(late, passage))
        else:
            places = [cut.hit.span[0] for cut in cuts]
            found += self._read_blocks(blocks, passage, places, request, runs_off=runs_off)
        found += [
            self._truncation(
                cut.hit, passage, original=cut.original, kept=cut.kept, lower_bound=cut.is_lower_bound or None
            )
            for cut in cuts
        ]
        rest = [hit for hit in hits if all(hit is not cut.hit for cut in cuts)]
        own = [hit for hit in rest if not hit.rule.built_in or self._is_own(hit, blocks)]
        found += self._markers(own, passage, calls)
        if request and blocks:
            self._complete(request, blocks)
        if found:
            self.found[index] = found
        self.unread += [
            passage.event.source_of(*hit.span)
            for hit in unread
            if self._format and not page_at(hit.span[0], blocks)
        ]

    def _hits(self, passage: Passage, calls: Sequence[ToolCall], *, is_web: bool) -> list[Hit]:
        """A fetch's marker that a command prints, or another app's marker, is quoted from a file."""
        may_be_fetched = not calls or any(call.url or is_web_tool(call.name) for call in calls)
        hits = self._rules.hits(passage, _PLACES[is_web, may_be_fetched], self._format)
        if self.tools_of and hits:
            names = (self.tools_of, self._format or "")
            return [hit for hit in hits if any(name.startswith(hit.rule.apps or "") for name in names)]
        return hits

    def shown_calls(self, passage: Passage, blocks: Sequence[Block] = ()) -> Iterator[Finding]:
        cards = [calls_at(passage, hit.span) for hit in self._rules["web.shown-call"].hits(passage)]
        sources = [block.source for block in blocks if block.source]
        card_spans = {card.span for card in cards}
        for shown in sorted(cards + sources, key=lambda each: each.span):
            if not page_at(shown.span[0], blocks):
                yield from self._shown_once(shown, passage, is_card=shown.span in card_spans)

    def _shown_once(self, shown: ShownCalls, passage: Passage, *, is_card: bool) -> Iterator[Finding]:
        for call in shown.calls:
            bare = ToolCall(call.name, call.action, ref_id=call.ref_id, lineno=call.lineno)
            if is_card:
                self._shown[bare] += 1
            elif self._shown[bare]:
                self._shown[bare] -= 1
                continue
            yield passage.finding("tool_call", call.name, shown.span, **self._details(call))

    def _logged_call(self, call: ToolCall, event: Event) -> Finding:
        details = self._details(call)
        return Finding("tool_call", call.name, "observed", shorten(event.text), event.source, details)

    def _details(self, call: ToolCall) -> dict[str, object]:
        details = {name: value for name in _CALL_FIELDS if (value := getattr(call, name)) is not None}
        if call.ref_id in self._urls and call.action != "click":
            details.setdefault("url", self._urls[call.ref_id])
        return details

    def _read_blocks(
        self,
        blocks: Sequence[Block],
        passage: Passage,
        cuts: Sequence[int],
        request: _Request | None,
        *,
        runs_off: bool,
    ) -> Iterator[Finding]:
        has_several_pages = len(request.event.calls if request else passage.event.calls) > 1
        for block in blocks:
            severed = has_several_pages and sever(block, passage, cuts)
            unfinished = severed or (runs_off and block is blocks[-1]) or _sliced(block, passage, request)
            yield from self._read_block(block, passage, seen_whole=not unfinished)

    def _late_cut(self, cut: LateCut, passage: Passage) -> Finding:
        """No marker in the log shows this cut. It follows from the budget that the log states."""
        removed = cut.original_tokens - cut.kept_tokens
        amounts = {"original": cut.original_tokens, "kept": cut.kept_tokens, "unit": "tokens"}
        details = {**amounts, "layer": "tool_output", "derived": True, **self._meter.measure(cut.sent)}
        text = f'"fallback_token_limit_override":{cut.kept_tokens}'
        return Finding("truncation", removed, "observed", text, passage.event.source, details)

    def _read_block(self, block: Block, passage: Passage, *, seen_whole: bool) -> list[Finding]:
        block.url = block.url or next((call.url for call in passage.event.calls), None)
        if block.url and block.reference:
            self._urls[block.reference] = block.url
        found = list(view_findings(block, passage, self._meter, seen_whole=seen_whole))
        for view in (finding for finding in found if finding.kind == "web_view"):
            self.coverage.add(view, block.lines)
        return found

    def _complete(self, request: _Request, blocks: Sequence[Block]) -> None:
        """Where a script computed its arguments, the result's headers tell which pages it asked for."""
        calls = request.event.calls
        unknown = [call for call in calls if call.name == WEB and call.computed and call.action != "search"]
        known = [call for call in calls if call not in unknown]
        asked = {(call.action, call.ref_id, call.lineno) for call in known}
        shown = [call for block in blocks if block.source for call in block.source.calls]
        if unknown and (shown := [c for c in shown if (c.action, c.ref_id, c.lineno) not in asked]):
            length = unknown[0].response_length
            known += [replace(call, response_length=length, computed=True) for call in shown]
            self.found[request.at] = [self._logged_call(call, request.event) for call in known]

    def _is_own(self, hit: Hit, blocks: Sequence[Block]) -> bool:
        """False for a match that the output merely quotes, or that the log records elsewhere."""
        logged = hit.rule.kind == "tool_call" and self._format
        return not (logged or hit.rule.id == WARNING or page_at(hit.span[0], blocks))

    def _markers(self, hits: Sequence[Hit], passage: Passage, calls: Sequence[ToolCall]) -> Iterator[Finding]:
        """An output leaks a name once, however often it holds it."""
        leaked: set[object] = set()
        for hit in sorted(hits, key=lambda each: each.span):
            if hit.value not in leaked:
                yield self._marker(hit, passage, calls)
            if hit.rule.kind == "internal_leak":
                leaked.add(hit.value)

    def _marker(self, hit: Hit, passage: Passage, calls: Sequence[ToolCall]) -> Finding:
        if hit.rule.id in MIDDLE_CUTS:
            return passage.finding("quoted_marker", hit.value, hit.span, unit=hit.rule.fields["unit"])
        if hit.rule.id == "cascade.chunk-index":
            return replace(hit, value=self._chunks_listed(hit, passage)).finding(passage)
        url = calls[0].url if len(calls) == 1 and "fetch" in hit.rule.where else None
        if hit.rule.kind != "truncation":
            return hit.finding(passage, url=url) if url else hit.finding(passage)
        original = hit.groups.get("original")
        kept = original - hit.value if isinstance(original, int) and isinstance(hit.value, int) else None
        # Of a later part of a page, what came before it was not lost, and is not kept either.
        if kept is not None and isinstance(start := hit.groups.get("from_offset"), int):
            kept -= start
        position = calls[0].position if calls else None
        return self._truncation(hit, passage, kept=kept, position=position, url=url)

    def _chunks_listed(self, heading: Hit, passage: Passage) -> int | None:
        """Positions count from 0, so the last one tells the count even where entries are left out."""
        following = next(heading.rule.hits(passage, heading.span[1]), None)
        end = following.span[0] if following else None
        entries = self._rules["cascade.index-entry"].hits(passage, heading.span[1], end)
        return max((hit.value + 1 for hit in entries if isinstance(hit.value, int)), default=None)

    def _truncation(self, hit: Hit, passage: Passage, **amounts: object) -> Finding:
        if passage.event.stored:
            amounts["layer"] = "storage"
        elif passage.medium == "log":
            amounts |= self._meter.measure(passage.text)
        return hit.finding(passage, **{name: value for name, value in amounts.items() if value is not None})


def _known_and_unread(hits: Sequence[Hit]) -> tuple[list[Hit], list[Hit]]:
    """The `unread.` rules match a marker loosely. Where no exact rule does too, its wording is new."""
    known = [hit for hit in hits if not hit.rule.id.startswith("unread.")]
    starts = sorted(hit.span for hit in known if hit.rule.kind == "truncation")
    loose = (hit for hit in hits if hit.rule.id.startswith("unread."))
    return known, [hit for hit in loose if not _overlaps(hit.span, starts)]


def _overlaps(span: tuple[int, int], others: Sequence[tuple[int, int]]) -> bool:
    before = bisect_left(others, (span[1], 0))
    return any(end > span[0] for _, end in others[max(before - 3, 0) : before])


def _is_in_whole_page(cut: Cut, blocks: Sequence[Block]) -> bool:
    """With no count to vouch for it, a marker among lines that follow on unbroken is the page's own text."""
    page = page_at(cut.hit.span[0], blocks)
    return cut.original is None and page is not None and page.is_unbroken


def _sliced(block: Block, passage: Passage, request: _Request | None) -> bool:
    """True if the script printed only the first characters or lines of a result, about this many."""
    limits = map(int, _HEAD_SLICE.findall(request.event.text) if request else ())
    characters, lines = block.end - block.start, passage.text.count("\n", block.start, block.end) + 1
    return any(0.7 * limit - 300 <= characters <= limit or limit - 3 <= lines <= limit for limit in limits)
