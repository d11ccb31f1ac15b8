"""Codex rollouts: bare (2025), wrapped, and paginated.

Hosted search never records page text, `lineno` or `response_length`. In code mode, web output is there only
if the script printed it. No rollout holds the "Worked for" label, and reasoning is usually encrypted.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice

from forensics.model.conversation import Anomaly
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.codex.history import base_in, inherited_records
from forensics.transcripts.codex.messages import Form, Messages
from forensics.transcripts.codex.threads import thread_in
from forensics.transcripts.codex.tools import Tools
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    integer_of,
    object_of,
    parts_text,
    seconds_of,
    text_of,
    time_of,
)

Handler = Callable[[JsonObject, Source], None]

# These repeat other records, or hold nothing that was said or fetched.
_SKIPPED = frozenset(
    """
    token_usage_record raw_response_completed event/raw_response_completed item/additional_tools
    state compacted world_state security_risk_score inter_agent_communication
    inter_agent_communication_metadata item/agent_message item/compaction item/compaction_summary
    item/context_compaction item/ghost_snapshot item/tool_search_output event/agent_reasoning
    event/agent_reasoning_raw_content event/context_compacted event/patch_apply_end
    event/thread_name_updated event/thread_settings_applied event/thread_goal_updated event/sub_agent_activity
    event/image_generation_end event/entered_review_mode event/exited_review_mode event/guardian_assessment
    event/view_image_tool_call event/dynamic_tool_call_request event/dynamic_tool_call_response
    event/undo_completed event/collab_agent_spawn_end event/collab_waiting_end event/collab_close_end
    event/collab_agent_interaction_end event/item_started done/Reasoning done/Plan
    done/FileChange done/ContextCompaction done/ImageView done/ImageGeneration done/DynamicToolCall
    done/CollabAgentToolCall done/SubAgentActivity
    """.split()  # noqa: SIM905 - a list would take a page
)
_SIGNS_OF_A_COPY = ("forked_from_id", "history_base", "subagent_history_start_ordinal")
_ACTIVITY = frozenset({"item/function_call", "item/custom_tool_call", "item/web_search_call"})


def _recognises(record: JsonObject) -> bool:
    wrapped = isinstance(record.get("payload"), dict) and "type" in record
    bare_head = "type" not in record and {"id", "timestamp", "instructions"} <= record.keys()
    known = record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context")
    return (wrapped and (known or "timestamp" in record)) or bare_head or record.get("record_type") == "state"


class _Rollout:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        self._messages, self._tools = Messages(builder), Tools(builder)
        self._previous_time: datetime | None = None
        self._announces_turns = False
        self._turn_end: Source | None = None
        # Of the record being read.
        self._metadata: JsonObject = {}
        self._late_turn: int | None = None
        self._ordinals: dict[int, int | None] | None = {}
        self._withdrawn: set[int] = set()
        self._last_usage: JsonObject = {}
        tools = self._tools
        calls = ("function", "custom_tool", "local_shell", "tool_search", "image_generation")
        self._handlers: dict[str, Handler] = {
            "session_meta": self._session,
            "turn_context": self._context,
            "item/message": self._message,
            "item/reasoning": self._reasoning,
            **{f"item/{kind}_call": tools.call for kind in calls},
            "item/function_call_output": self._output,
            "item/custom_tool_call_output": self._output,
            "item/web_search_call": tools.hosted,
            **dict.fromkeys(("event/web_search_end", "done/WebSearch"), tools.web_ended),
            "done/Extension": self._extension,
            **dict.fromkeys(("event/exec_command_end", "done/CommandExecution"), tools.command_ended),
            **dict.fromkeys(("event/mcp_tool_call_end", "done/McpToolCall"), tools.mcp_ended),
            **dict.fromkeys(("event/user_message", "done/UserMessage"), self._shown_prompt),
            **dict.fromkeys(("event/agent_message", "done/AgentMessage"), self._shown_answer),
            **dict.fromkeys(("event/task_started", "event/turn_started"), self._started),
            **dict.fromkeys(("event/task_complete", "event/turn_complete"), self._completed),
            "event/turn_aborted": self._aborted,
            "event/thread_rolled_back": self._rolled_back,
            "event/token_count": self._usage,
            "event/error": self._error,
        }

    def read(self, records: Records) -> None:
        builder = self._builder
        for source, record in self._with_earlier_turns(iter(records)):
            self._previous_time = builder.time
            builder.at_time(time_of(record.get("timestamp")))
            if "ordinal" in record:
                self._check_ordinal(integer_of(record["ordinal"]), source)
            kind, payload = _unwrap(record)
            self._metadata = object_of(record, "metadata")
            if handler := self._handlers.get(kind):
                if kind in _ACTIVITY:
                    self._check_lateness(source)
                handler(payload, source)
                builder.used()
            elif kind in _SKIPPED:
                builder.skipped()
            else:
                is_call = kind.startswith("item/") and "call_id" in payload
                builder.unknown(kind.rpartition("/")[2], source, has_content=is_call)
        self._close_turn()
        builder.describe(
            context_tokens=integer_of(object_of(self._last_usage, "last_token_usage").get("total_tokens")),
            context_window=integer_of(self._last_usage.get("model_context_window")),
        )
        builder.withdraw(self._withdrawn)

    def _with_earlier_turns(
        self, records: Iterator[tuple[Source, JsonObject]]
    ) -> Iterator[tuple[Source, JsonObject]]:
        builder = self._builder
        for source, first in islice(records, 1):
            if base := base_in(first):
                meta = object_of(first, "payload")
                self._identify(meta)
                builder.describe(parent_id=base.parent_id)
                # A revert is the same run as its parent, and began when that did. A fork is a new one.
                if meta.get("forked_from_id"):
                    builder.at_time(time_of(first.get("timestamp")))
                if builder.inherit:
                    yield from inherited_records(base, source, builder)
            yield source, first
        yield from records

    def _identify(self, meta: JsonObject) -> None:
        builder, thread = self._builder, thread_in(meta)
        if "id" not in builder.session:
            app = first_text(meta, "originator") or "Codex"
            builder.describe(id=thread.id, app=app, cwd=first_text(meta, "cwd"), spawned_by=thread.spawned_by)
            builder.of_sub_agent = thread.is_sub_agent
        # A fork goes on to repeat its parent's record.
        is_fork = thread.id != builder.session.get("id") or any(map(meta.get, _SIGNS_OF_A_COPY))
        builder.copies_parent |= builder.of_sub_agent and is_fork

    def _session(self, meta: JsonObject, source: Source) -> None:
        self._identify(meta)
        if text := parts_text(meta.get("base_instructions") or meta.get("instructions")):
            self._builder.add("instructions", text, source)

    def _context(self, context: JsonObject, source: Source) -> None:
        settings = object_of(context, "collaboration_mode", "settings")
        self._builder.describe(
            model=first_text(context, "model") or first_text(settings, "model"),
            effort=first_text(context, "effort") or first_text(settings, "reasoning_effort"),
            timezone=first_text(context, "timezone"),
            cwd=first_text(context, "cwd"),
        )

    def _usage(self, event: JsonObject, source: Source) -> None:
        self._last_usage = object_of(event, "info") or self._last_usage

    def _message(self, item: JsonObject, source: Source) -> None:
        role, text = item.get("role"), parts_text(item.get("content"))
        if role == "user":
            self._prompt(text, "item", source)
        elif self._metadata.get("compaction_output"):
            self._messages.add_summary(text, source)
        elif role == "assistant":
            self._answer(text, "item", item, source)
        else:
            self._builder.add("instructions", text, source)

    def _shown_prompt(self, event: JsonObject, source: Source) -> None:
        self._prompt(parts_text(event.get("message") or event.get("content")), "event", source)

    def _shown_answer(self, event: JsonObject, source: Source) -> None:
        self._answer(parts_text(event.get("message") or event.get("content")), "event", event, source)

    def _prompt(self, text: str, form: Form, source: Source) -> None:
        between_turns = self._turn_end or not self._announces_turns
        if between_turns and self._messages.is_new_prompt(text, form):
            self._open_turn(source)
        self._messages.add_prompt(text, form, source)

    def _answer(self, text: str, form: Form, record: JsonObject, source: Source) -> None:
        self._check_lateness(source)
        self._messages.add_answer(text, form, source, record.get("phase"), self._previous_time)
        self._messages.refine_start(text_of(record.get("id")), self._builder.time)

    def _output(self, item: JsonObject, source: Source) -> None:
        self._tools.output(item, source, integer_of(self._metadata.get("fallback_token_limit_override")))

    def _reasoning(self, item: JsonObject, source: Source) -> None:
        if summary := item.get("summary"):
            self._builder.say("reasoning", parts_text(summary, "\n\n"), source)

    def _extension(self, item: JsonObject, source: Source) -> None:
        if item.get("kind") == "web.search":
            self._tools.web_ended(item, source)

    def _error(self, event: JsonObject, source: Source) -> None:
        self._builder.say("row", text_of(event.get("message")), source)

    def _started(self, event: JsonObject, source: Source) -> None:
        builder = self._builder
        # Some versions log the prompt first and announce its turn after it.
        prompted = builder.turns and builder.turns[-1].finished is None and builder.events
        if not (prompted and builder.events[-1].kind in ("prompt", "instructions")):
            self._open_turn(source)
        self._announces_turns = True
        builder.amend_turn(finished=False)
        builder.describe(context_window=integer_of(event.get("model_context_window")))

    def _completed(self, event: JsonObject, source: Source) -> None:
        self._messages.complete(text_of(event.get("last_agent_message")), source)
        self._error(object_of(event, "error"), source)
        self._end(event, source, finished=not event.get("error"))

    def _aborted(self, event: JsonObject, source: Source) -> None:
        self._end(event, source, finished=False)

    def _end(self, event: JsonObject, source: Source, *, finished: bool) -> None:
        if not self._builder.turns:
            self._builder.begin_turn(source)
            self._builder.amend_turn(started=None)
        self._builder.amend_turn(
            source=source, seconds=seconds_of(event.get("duration_ms")), finished=finished
        )
        self._close_turn()
        self._turn_end = source

    def _open_turn(self, source: Source) -> None:
        self._close_turn()
        self._builder.begin_turn(source)
        self._turn_end = None

    def _close_turn(self) -> None:
        self._messages.end_turn()
        self._tools.end_turn()

    def _rolled_back(self, event: JsonObject, source: Source) -> None:
        prompted = {each.turn for each in self._builder.events if each.kind == "prompt"}
        standing = sorted(prompted - self._withdrawn, reverse=True)[: integer_of(event.get("num_turns")) or 0]
        if standing:
            self._withdrawn.update(range(standing[-1], self._builder.turn + 1))

    def _check_lateness(self, source: Source) -> None:
        end, builder = self._turn_end, self._builder
        if end and self._late_turn != builder.turn and builder.turns[-1].finished:
            self._late_turn = builder.turn
            message = f"line {source.line} adds to a turn that ended at line {end.line}"
            builder.anomalies.append(Anomaly("records_after_turn", message, source, end))

    def _check_ordinal(self, ordinal: int | None, source: Source) -> None:
        """Both records are kept. Only the first repeat is reported, since the rest follow from it."""
        if ordinal is None or self._ordinals is None:
            return
        if (line := self._ordinals.setdefault(ordinal, source.line)) != source.line:
            message = f"lines {line} and {source.line} both have the ordinal {ordinal}"
            self._builder.anomalies.append(
                Anomaly("repeated_ordinal", message, source, Source(source.path, line))
            )
            self._ordinals = None


def _unwrap(record: JsonObject) -> tuple[str, JsonObject]:
    kind, payload = text_of(record.get("type")), record.get("payload")
    if not isinstance(payload, dict):
        if not kind:
            return text_of(record.get("record_type")) or ("session_meta" if "id" in record else ""), record
        return f"item/{kind}", record
    if kind == "response_item":
        return f"item/{text_of(payload.get('type'))}", payload
    if kind != "event_msg":
        return kind, payload
    if payload.get("type") == "item_completed":
        item = object_of(payload, "item")
        return f"done/{text_of(item.get('type'))}", item
    return f"event/{text_of(payload.get('type'))}", payload


ROLLOUT = Format("codex-rollout", _recognises, lambda records, builder: _Rollout(builder).read(records))
