"""Fetches that failed: why, and whether the agent tried again.

A page or a file may quote any error. So only the output of a call that fetches is read, and of a long one
that did not fail, only curl's own message counts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from forensics.findings.passage import Medium, Passage
from forensics.findings.rules import Hit, Rules
from forensics.findings.shell import Command, may_fetch, parse_command
from forensics.model.conversation import Conversation, Event, ToolCall
from forensics.model.finding import Finding

Tool = Literal["web", "shell", "browser"]

WEB_TOOL = re.compile(
    r"web\.run|read_url_content|view_content_chunk|search_web|.*web_?(fetch|search|page)|.*fetch(_url)?",
    re.IGNORECASE,
)
_LONGEST_MESSAGE_CHARS = 3000
_LONGEST_WEB_MESSAGE_CHARS = 400
_LONGEST_COUNTS_CHARS = 600
_URL = re.compile(r"https?://[^\s'\"`<>\\|;]+")
_BROWSER = re.compile(r"browser|playwright|puppeteer|\.goto\(", re.IGNORECASE)
_PRINTS_BARE = re.compile(r"\btext\(\s*\w+\.output\s*\)")
_COLLECTS_OUTPUT = frozenset({"write_stdin", "wait"})
_ENVELOPE = re.compile(
    r"(?:(?:Chunk ID|Wall time|Process |Exit code|Original token count|Script |Total output lines|chunk_id"
    r"|wall_time_seconds|exit_code|original_token_count|session_id).*(?:\n|\Z)|[Oo]utput:[ \n]?|\n)*"
)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:?|exit_code:) (-?\d+)", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^(?:Process running|Script running|session_id:)", re.MULTILINE)
# What `curl --silent` leaves unsaid. Other programs hardly ever exit with these.
_CURL_EXITS = {6: "dns", 7: "other", 22: "http", 28: "timeout", 35: "other", 52: "empty", 60: "other"}
_PASS_ALL_ON = frozenset({"curl", "head", "tail", "cat", "set", "cd"})
_FILTERS = frozenset({"rg", "grep", "sed", "awk", "jq"})
_SIZE = re.compile(
    r"^ *(?:\d+ +)*(\d+)(?: +\S*[/.]\S*)? *$"
    r"|(?:bytes|chars|characters|(?<!content-)length|\blen|size|(?:byte|char)_?count|size_download)\W{1,4}(\d+)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class _Fetch:
    index: int
    turn: int
    tool: Tool
    url: str | None
    asks_approval: bool
    # None unless the call is one shell command, so that all of the output is that command's.
    command: Command | None
    # True for a script that prints a command's output without its exit code.
    prints_bare: bool = False


class FetchErrors:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._causes = [rule for rule in rules if rule.built_in and rule.id.startswith("failure.")]
        self._fetches: list[_Fetch] = []
        self._awaited: dict[str, _Fetch] = {}
        self._running: _Fetch | None = None
        # By the index of the output.
        self._answered: dict[int, _Fetch] = {}
        self._found: dict[int, Finding] = {}

    def see(self, index: int, event: Event, medium: Medium) -> None:
        if event.kind == "tool_call":
            self._read_call(index, event)
        elif not event.stored:
            self._read_output(index, event, medium)

    def add_to(self, found: dict[int, list[Finding]], conversation: Conversation) -> None:
        """Adds its findings, and completes those that the rules for web tools gave."""
        for index, finding in self._found.items():
            if not any(each.kind in ("fetch_error", "cache_miss") for each in found.get(index, ())):
                found.setdefault(index, []).append(finding)
        for index, findings in found.items():
            fetch = self._answered.get(index) if conversation.records_calls else None
            for place, finding in enumerate(findings):
                if finding.kind == "fetch_error":
                    findings[place] = self._with_retry(self.classified(finding), fetch)

    def classified(self, finding: Finding) -> Finding:
        """With the class that its own words give, if it is a `fetch_error` that has none."""
        if finding.kind != "fetch_error" or "class" in finding.details:
            return finding
        cause = self._cause(Passage(Event("tool_output", finding.text, finding.source), "log"))
        name = cause.rule.fields["class"] if cause else "other"
        return replace(finding, details={**finding.details, "class": name})

    def _read_call(self, index: int, event: Event) -> None:
        fetches = list(_fetches_in(index, event))
        self._fetches += fetches
        if self._running and any(call.name in _COLLECTS_OUTPUT for call in event.calls):
            fetches, self._running = [replace(self._running, command=None)], None
        if fetches and event.call_id:
            self._awaited[event.call_id] = min(fetches, key=lambda fetch: fetch.tool == "web")

    def _read_output(self, index: int, event: Event, medium: Medium) -> None:
        fetch = self._awaited.pop(event.call_id or "", None)
        if fetch is None and medium == "log":
            return
        passage = self._rules.passage(event, medium)
        if fetch:
            self._answered[index] = fetch
        if finding := self._stated(passage, fetch) or (fetch and _implied(passage, fetch)):
            self._found[index] = finding
        elif fetch and _STILL_RUNNING.search(event.text, 0, _body_start(event.text)):
            self._running = fetch

    def _stated(self, passage: Passage, fetch: _Fetch | None) -> Finding | None:
        text, url = passage.text, fetch.url if fetch else None
        is_web = fetch is not None and fetch.tool == "web"
        longest = _LONGEST_WEB_MESSAGE_CHARS if is_web else _LONGEST_MESSAGE_CHARS
        if (
            "curl: (" in text
            and not is_web
            and (own := next(self._rules["shell.curl-error"].hits(passage), None))
        ):
            cause = self._cause(passage, *own.span)
        elif fetch and "\nInternal Error ()" in text:
            # The rules for web output give the cause, if the tool gave one.
            title = next(self._rules["web.error-title"].hits(passage))
            return passage.finding("fetch_error", url, title.span, rule=title.rule.id)
        elif fetch and "[wordlim" not in text and (len(text) <= longest or _exit_code(text)):
            cause = self._cause(passage, max(len(text) - longest, 0))
        elif fetch and text.startswith("HTTP/", _body_start(text)):
            cause = next(self._rules["failure.http"].hits(passage, 0, longest), None)
        else:
            return None
        if cause is None:
            return None
        reason = None if cause.groups else text[slice(*cause.span)].strip()
        details = {**cause.rule.fields, **cause.groups, "reason": reason, "rule": cause.rule.id}
        return passage.finding("fetch_error", url, cause.span, **details)

    def _cause(self, passage: Passage, start: int = 0, end: int | None = None) -> Hit | None:
        return next((hit for rule in self._causes for hit in rule.hits(passage, start, end)), None)

    def _with_retry(self, finding: Finding, fetch: _Fetch | None) -> Finding:
        """A retry asks the same kind of tool for the same page, before the next prompt."""
        if fetch is None:
            return finding
        tool = "web" if str(finding.details.get("rule")).startswith("web.") else fetch.tool
        again = [
            later
            for later in self._fetches
            if later.index > fetch.index
            and (later.turn, later.tool) == (fetch.turn, tool)
            and (later.url is None or finding.value in (None, later.url))
        ]
        details = {**finding.details, "tool": tool, "retried": bool(again)}
        if any(later.asks_approval for later in again):
            details["escalated"] = True
        return replace(finding, details=details)


def _fetches_in(index: int, event: Event) -> Iterator[_Fetch]:
    for call in event.calls:
        text = call.command or event.text
        if WEB_TOOL.fullmatch(call.name):
            if call.action not in ("find", "search"):
                yield _Fetch(index, event.turn, "web", call.url, False, None)
        elif call.name != "apply_patch" and (tool := _means(call, text)):
            url = address[0].rstrip("),") if (address := _URL.search(text)) else None
            command = parse_command(text) if call.command and len(event.calls) == 1 else None
            is_bare = bool(_PRINTS_BARE.search(event.text))
            yield _Fetch(index, event.turn, tool, url, bool(call.asks_approval), command, is_bare)


def _means(call: ToolCall, text: str) -> Tool | None:
    """Of a call that runs a command or code."""
    is_code = bool(call.command or call.computed or re.search(r"(?:exec|js|repl)$", call.name))
    if _BROWSER.search(call.name) or (is_code and not call.command and _BROWSER.search(text)):
        return "browser"
    if not is_code or not (may_fetch(text) or "curl" in text):
        return None
    if ".goto(" in text:
        return "browser"
    return "shell" if parse_command(text).fetches or (not call.command and "curl " in text) else None


def _implied(passage: Passage, fetch: _Fetch) -> Finding | None:
    """A failure that printed no message: curl's exit code, or no body at all."""
    text, command = passage.text, fetch.command
    if command is None or fetch.tool != "shell":
        return None
    start = _body_start(text)
    body, code = text[start:].strip(), _exit_code(text)
    status = _EXIT_CODE.search(text, 0, start)
    if status and code in _CURL_EXITS and "curl" in command.programs:
        details = {"class": _CURL_EXITS[code], "reason": f"curl exited with {code}"}
        return passage.finding("fetch_error", fetch.url, status.span(), **details)
    if len(body) > _LONGEST_COUNTS_CHARS or _STILL_RUNNING.search(text, 0, start):
        return None
    is_shown = code == 0 or (fetch.prints_bare and text.startswith("Script completed"))
    sizes = [int(size[1] or size[2]) for size in _SIZE.finditer(body)]
    counts_nothing = sizes and not any(sizes) and _FILTERS.isdisjoint(command.programs)
    shows_nothing = not body and is_shown and not command.saves and _PASS_ALL_ON.issuperset(command.programs)
    asks_for_headers = any(re.fullmatch(r"-[a-zA-Z]*I[a-zA-Z]*|--head", w) for s in command.steps for w in s)
    if (counts_nothing and not asks_for_headers) or (shows_nothing and not command.writes_unnamed):
        span = (start if body else 0, len(text))
        return passage.finding("fetch_error", fetch.url, span, **{"class": "empty", "reason": "no body"})
    return None


def _body_start(text: str) -> int:
    envelope = _ENVELOPE.match(text)
    return envelope.end() if envelope else 0


def _exit_code(text: str) -> int | None:
    code = _EXIT_CODE.search(text, 0, _body_start(text))
    return int(code[1]) if code else None
