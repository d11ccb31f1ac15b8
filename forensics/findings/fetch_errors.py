"""Fetches that failed: why, and whether the agent tried again.

A page or a file may quote any error. So the log's own flag, status or exit code decides whether a fetch
failed, and the wording only gives the class. Where the log has none, the output must be the tool's message.
"""

from dataclasses import replace

from forensics.findings.fetches import Fetch, fetches_in
from forensics.findings.passage import Medium, Passage
from forensics.findings.rules import Hit, Rules
from forensics.findings.shell_failures import (
    body_start,
    exit_code,
    implied_failure,
    is_running,
    prints_only_the_page,
)
from forensics.findings.web_blocks import web_blocks
from forensics.model.conversation import Conversation, Event
from forensics.model.finding import Finding

_LONGEST_MESSAGE_CHARS = 3000
_LONGEST_REASON_CHARS = 160
_COLLECTS_OUTPUT = frozenset({"write_stdin", "wait"})


class FetchErrors:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._causes = [rule for rule in rules if rule.built_in and rule.id.startswith("failure.")]
        # By turn.
        self._fetches: dict[int, list[Fetch]] = {}
        self._awaited: dict[str, Fetch] = {}
        self._running: Fetch | None = None
        # By the index of the output.
        self._answered: dict[int, Fetch] = {}
        self._found: dict[int, list[Finding]] = {}

    @property
    def has_fetched(self) -> bool:
        return bool(self._fetches)

    def see(self, index: int, event: Event, medium: Medium) -> None:
        if event.kind == "tool_call":
            self._read_call(index, event)
        elif not event.stored:
            self._read_output(index, event, medium)

    def add_to(self, found: dict[int, list[Finding]], conversation: Conversation) -> None:
        """Adds its findings, and completes those that the rules for web tools gave."""
        for index, findings in self._found.items():
            if not any(each.kind in ("fetch_error", "cache_miss") for each in found.get(index, ())):
                found.setdefault(index, []).extend(findings)
        for index, findings in found.items():
            fetch = self._answered.get(index) if conversation.records_calls else None
            for place, finding in enumerate(findings):
                if finding.kind == "fetch_error":
                    findings[place] = self._with_retry(self.classified(finding), fetch)

    def classified(self, finding: Finding) -> Finding:
        """With the class that its own words give, if it is a `fetch_error` that has none."""
        if finding.kind != "fetch_error" or "class" in finding.details:
            return finding
        words = Passage(Event("tool_output", finding.text, finding.source), "log")
        cause = self._cause(words)
        name = cause.rule.fields["class"] if cause else "other"
        return replace(finding, details={**finding.details, "class": name})

    def _read_call(self, index: int, event: Event) -> None:
        fetches = list(fetches_in(index, event))
        if not (fetches or self._running):
            return
        if fetches:
            self._fetches.setdefault(event.turn, []).extend(fetches)
        if self._running and any(call.name in _COLLECTS_OUTPUT for call in event.calls):
            fetches, self._running = [replace(self._running, command=None)], None
        if len({fetch.url for fetch in fetches}) > 1 and all(fetch.tool == "web" for fetch in fetches):
            # One output answers for several pages, and does not always say for which.
            fetches = [replace(fetches[0], url=None)]
        if fetches and event.call_id:
            self._awaited[event.call_id] = min(fetches, key=lambda fetch: fetch.tool == "web")

    def _read_output(self, index: int, event: Event, medium: Medium) -> None:
        fetch = self._awaited.pop(event.call_id or "", None)
        if fetch is None and medium == "log":
            return
        passage = self._rules.passage(event, medium)
        if fetch:
            self._answered[index] = fetch
        if fetch and fetch.tool == "web" and "[wordlim" not in passage.text:
            found = self._of_web_tool(passage, fetch)
        else:
            finding = self._stated(passage, fetch) or (fetch and implied_failure(passage, fetch))
            found = [finding] if finding else []
        if found:
            self._found[index] = found
        elif fetch and is_running(event.text):
            self._running = fetch

    def _of_web_tool(self, passage: Passage, fetch: Fetch) -> list[Finding]:
        event, start = passage.event, body_start(passage.text)
        if event.failed:
            return [self._failure(passage, fetch.url, start)]
        if event.status is not None:
            return []
        # Some failures are never flagged. Others are, so their words count only in a log that has no flags.
        names = ["fetch.unflagged", *(["fetch.own-message"] if event.failed is None else [])]
        hits = [hit for name in names for hit in self._rules[name].hits(passage, start)]
        pages = {hit.span[0]: hit.groups.get("page") for hit in hits}
        return [
            self._failure(passage, str(page) if page else fetch.url, at)
            for at, page in sorted(pages.items())
            if page or not passage.text[start:at].strip()
        ]

    def _failure(self, passage: Passage, url: str | None, start: int) -> Finding:
        """Of a fetch that is known to have failed, and whose message begins at `start`."""
        text, status = passage.text, passage.event.status
        end = text.find("Here is some relevant context", start + 1, start + _LONGEST_MESSAGE_CHARS)
        end = min(len(text), start + _LONGEST_MESSAGE_CHARS) if end < 0 else end
        cause = self._cause(passage, start, end)
        details: dict[str, object] = {"class": "other"}
        if cause:
            details = {**cause.rule.fields, **cause.groups, "rule": cause.rule.id}
        if status is not None and status >= 300:
            details |= {"class": "redirect" if status < 400 else "http", "status": status}
        if details["class"] == "redirect":
            details |= self._target(passage, start, end)
        message = text[start:end].strip().partition("\n")[0]
        if not {"status", "target"} & details.keys():
            details["reason"] = message[:_LONGEST_REASON_CHARS].rstrip(".") or None
        first = text.find(message, start)
        return passage.finding("fetch_error", url, (first, first + len(message)), **details)

    def _target(self, passage: Passage, start: int = 0, end: int | None = None) -> dict[str, object]:
        hit = next(self._rules["fetch.redirect-target"].hits(passage, start, end), None)
        return dict(hit.groups) if hit else {}

    def _stated(self, passage: Passage, fetch: Fetch | None) -> Finding | None:
        """From a message that a command or a browser printed, or Codex's web tool."""
        text, url, longest = passage.text, fetch.url if fetch else None, _LONGEST_MESSAGE_CHARS
        is_web = fetch is not None and fetch.tool == "web"
        own = "curl: (" in text and not is_web and next(self._rules["shell.curl-error"].hits(passage), None)
        if own:
            cause = self._cause(passage, *own.span)
        elif fetch and "\nInternal Error ()" in text:
            # The rules for web output give the cause, if the tool gave one.
            title = next(self._rules["web.error-title"].hits(passage))
            page = next((block.url for block in web_blocks(passage, self._rules) if block.failed), None)
            return passage.finding("fetch_error", page or url, title.span, rule=title.rule.id)
        elif fetch is None or "[wordlim" in text or _is_the_page(passage.event, fetch):
            return None
        elif len(text) <= longest or exit_code(text) or passage.event.failed:
            cause = self._cause(passage, max(len(text) - longest, 0))
        elif text.startswith("HTTP/", body_start(text)):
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

    def _with_retry(self, finding: Finding, fetch: Fetch | None) -> Finding:
        """A retry asks the same kind of tool for the same page, before the next prompt."""
        if fetch is None:
            return finding
        tool = "web" if str(finding.details.get("rule")).startswith("web.") else fetch.tool
        again = [
            later
            for later in self._fetches[fetch.turn]
            if later.index > fetch.index
            and later.tool == tool
            and (later.url is None or finding.value in (None, later.url))
        ]
        details = {**finding.details, "tool": tool, "retried": bool(again)}
        if any(later.asks_approval for later in again):
            details["escalated"] = True
        return replace(finding, details=details)


def _is_the_page(output: Event, fetch: Fetch) -> bool:
    """Whether the command succeeded, and can have printed nothing but what it fetched."""
    code = exit_code(output.text)
    return (output.failed is False if code is None else code == 0) and prints_only_the_page(fetch.command)
