"""The tool calls and outputs of a rollout. Response items count; events only add what those lack."""

import re
from collections import Counter

from forensics.model.conversation import ToolCall
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder
from forensics.transcripts.calls import WEB, arguments_text, calls_of, hosted_call, script_calls
from forensics.transcripts.codex.late_cuts import late_cut
from forensics.transcripts.unescaping import decode_output
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    list_of,
    object_of,
    objects_of,
    parts_text,
    text_of,
    unpacked,
)

_STORAGE_CUT = re.compile(r"…\d+ chars truncated…|\.\.\. command output truncated for persistence \.\.\.")
# Storage keeps 10,000 bytes, and a character has at most four.
_FEWEST_STORED_CHARACTERS = 2_500


class Tools:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        # Calls whose output may hold web text.
        self._awaited_web: set[str | None] = set()
        # True once a turn has logged a web call with its arguments. `web_search_end` is then a mere digest.
        self._logs_arguments = False
        self._unpaired: Counter[tuple[bool, ToolCall]] = Counter()
        # By a call's id, whether the event that ended an MCP call says that it failed.
        self._failed: dict[str | None, bool] = {}
        self._page_lengths: list[tuple[JsonObject, Source]] = []

    def call(self, item: JsonObject, source: Source) -> None:
        name = first_text(item, "name") or text_of(item.get("type")).removesuffix("_call")
        if namespace := first_text(item, "namespace"):
            name = name if namespace == "functions" else f"{namespace}.{name}"
        call_id, script = first_text(item, "call_id"), first_text(item, "input")
        if name == "exec" and script:
            text, calls = script, script_calls(script)
        else:
            arguments = unpacked(script or item.get("arguments") or item.get("action"))
            text, calls = arguments_text(arguments), calls_of(name, arguments)
        if name in ("exec", "wait", WEB):
            self._awaited_web.add(call_id)
            self._logs_arguments |= any(call.name == WEB for call in calls)
        self._builder.add_call(text, source, calls, call_id, sub_agent=self._builder.of_sub_agent)

    def output(self, item: JsonObject, source: Source, budget_tokens: int | None) -> None:
        """`budget_tokens` is what Codex then cut the output to, if the log says."""
        call_id, output = first_text(item, "call_id"), item.get("output")
        text = parts_text(output) or parts_text(object_of(output).get("content"))
        parts = [parts_text(part) for part in list_of(output)] or [text]
        cut = late_cut(parts, budget_tokens) if budget_tokens and budget_tokens > 0 else None
        if not text.startswith(("Chunk ID:", "Exit code:")):
            text = decode_output(text)
        self._builder.add(
            "tool_output", text, source, call_id=call_id, late_cut=cut, failed=self._failed.pop(call_id, None)
        )
        if call_id in self._awaited_web:
            self._awaited_web.remove(call_id)
            self._builder.records_web_output = self._builder.records_web_output or "[wordlim" in text
            self._add_page_lengths(printed=text)

    def hosted(self, item: JsonObject, source: Source) -> None:
        self._add_hosted(hosted_call(item), source, is_event=False)

    def web_ended(self, event: JsonObject, source: Source) -> None:
        for result in objects_of(event.get("results")):
            snippet, title = text_of(result.get("snippet")), text_of(result.get("title"))
            if re.fullmatch(r"Total lines: \d+", snippet) and not title.startswith("Internal Error"):
                self._page_lengths.append((result, source))
        if not self._logs_arguments or (first_text(event, "call_id", "id") or "").startswith("ws_"):
            self._add_hosted(hosted_call(event), source, is_event=True)

    def mcp_ended(self, event: JsonObject, source: Source) -> None:
        """The output's own record follows, and does not say whether the call failed."""
        result = object_of(event, "result")
        is_error = (object_of(result, "Ok") or result).get("isError") is True
        failed = is_error or "Err" in result or event.get("status") == "failed"
        self._failed[first_text(event, "call_id", "id")] = failed

    def command_ended(self, event: JsonObject, source: Source) -> None:
        """The stored copy of an output matters only for the cut that storing it made in its middle."""
        text = text_of(event.get("aggregated_output"))
        middle = len(text) // 2
        cuts = list(_STORAGE_CUT.finditer(text, middle // 2, middle + middle // 2))
        if cuts and len(text) > _FEWEST_STORED_CHARACTERS:
            cut = min(cuts, key=lambda found: abs(found.start() - middle))
            self._builder.add("tool_output", cut[0], source, stored=True)

    def _add_page_lengths(self, printed: str = "") -> None:
        """Search results give a page's length even where the script printed nothing."""
        for result, source in self._page_lengths:
            if result["snippet"] not in printed:
                page = ToolCall(WEB, url=first_text(result, "url"))
                self._builder.add("tool_output", result["snippet"], source, calls=(page,), stored=True)
        self._page_lengths.clear()

    def end_turn(self) -> None:
        self._add_page_lengths()
        self._awaited_web.clear()
        self._unpaired.clear()
        self._logs_arguments = False

    def _add_hosted(self, call: ToolCall, source: Source, *, is_event: bool) -> None:
        # A record without an action is paired with an event of any action.
        twins = [key for key in self._unpaired if key[0] != is_event]
        twin = next((key for key in twins if key[1] == call), None) or next(
            (key for key in twins if None in (key[1].action, call.action)), None
        )
        if twin:
            self._unpaired -= Counter([twin])
        else:
            self._unpaired[is_event, call] += 1
            text = call.url or call.query or ""
            self._builder.add_call(text, source, [call], None, sub_agent=self._builder.of_sub_agent)
