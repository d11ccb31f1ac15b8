"""Claude Code's session JSONL, and what `claude -p` streams.

`WebFetch` records a short answer about the page, never the page. Only newer versions note how much of the
page went unread. Some versions log a sub-agent's calls only in a file of its own.
"""

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.content_blocks import add_message, is_injected
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    integer_of,
    object_of,
    objects_of,
    parts_text,
    seconds_of,
    text_of,
    time_of,
)

# Other `progress` and `attachment` records can repeat markers, or hold some that belong to no tool result.
_SKIPPED = frozenset(
    """system summary attachment progress file-history-snapshot queue-operation ai-title custom-title
    agent-name agent-color agent-setting permission-mode mode last-prompt pr-link tag worktree-state
    result stream_event rate_limit_event""".split()  # noqa: SIM905
)


def _recognises(record: JsonObject) -> bool:
    streamed = {"session_id", "parent_tool_use_id", "message"} <= record.keys()
    return (
        streamed
        or {"parentUuid", "sessionId"} <= record.keys()
        or record.get("type") == "file-history-snapshot"
    )


def _status(record: JsonObject) -> int | None:
    """Of a fetch. It stands beside the message, so it is nobody's where that holds several results."""
    result = object_of(record, "toolUseResult") or object_of(record, "tool_use_result")
    code = integer_of(result.get("code")) if {"url", "codeText", "bytes"} & result.keys() else None
    blocks = objects_of(object_of(record, "message").get("content")) if code else ()
    return code if sum(block.get("type") == "tool_result" for block in blocks) == 1 else None


class _Branches:
    """A rewind leaves its turns in the log. The next prompt then follows on from an earlier record."""

    def __init__(self) -> None:
        # By a record's id, the turn that it stands in. -1 is before the first.
        self._turns: dict[str, int] = {}
        self._previous: dict[int, int] = {}
        self._is_linked = False
        self._session: object = None

    def see(self, record: JsonObject, before: int, now: int) -> None:
        """`before` and `now` are the last turn's index, before the record was read and after."""
        parent = first_text(record, "parentUuid", "logicalParentUuid")
        # A compaction has no parent either, and nor has the first record of another session.
        starts_over = (
            self._is_linked
            and record.get("parentUuid", "") is None
            and not (parent or record.get("isCompactSummary") or record.get("subtype") == "compact_boundary")
            and record.get("sessionId") == self._session
        )
        turn = -1 if starts_over else self._turns.get(parent or "", before)
        for begun in range(before + 1, now + 1):
            self._previous[begun], turn = turn, begun
        self._is_linked |= parent in self._turns
        if identity := first_text(record, "uuid"):
            self._turns[identity], self._session = turn, record.get("sessionId")

    def abandoned(self) -> set[int]:
        """The turns that the last one does not descend from."""
        turns, turn = set(self._previous), max(self._previous, default=-1)
        while turn in turns:
            turns.remove(turn)
            turn = self._previous[turn]
        return turns


class _Session:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        self._seen: set[str] = set()
        self._has_begun = self._is_excerpt = False
        # The indexes of prompts that were typed during a turn, until the log says where they were taken up.
        self._queued: list[int] = []

    def read(self, records: Records) -> None:
        builder = self._builder
        builder.describe(app="Claude Code")
        branches = _Branches()
        for source, record in records:
            kind, identity = text_of(record.get("type")), text_of(record.get("uuid"))
            last_turn = len(builder.turns) - 1
            # A resumed session writes earlier messages again.
            if identity in self._seen:
                builder.skipped()
                continue
            if self._read_record(kind, record, source):
                self._seen.update(filter(None, [identity]))
                builder.used()
            elif kind in _SKIPPED:
                self._seen.update(filter(None, [identity]))
                builder.skipped()
            else:
                builder.unknown(kind, source, has_content="content" in object_of(record, "message"))
            if not record.get("isSidechain"):
                branches.see(record, last_turn, len(builder.turns) - 1)
        builder.withdraw(branches.abandoned())
        # A log that follows on from a record it lacks was cut down, perhaps to its messages.
        if self._is_excerpt and not any(event.calls for event in builder.events):
            builder.records_calls = False

    def _read_record(self, kind: str, record: JsonObject, source: Source) -> bool:
        attachment, progress = object_of(record, "attachment"), object_of(record, "data")
        if kind in ("user", "assistant"):
            self._message(record, source)
        elif kind == "system" and record.get("subtype") == "turn_duration":
            seconds = seconds_of(record.get("durationMs"))
            self._builder.amend_turn(source=source, seconds=seconds, finished=True)
        elif kind == "progress" and progress.get("type") == "agent_progress":
            self._sub_agent_message(object_of(progress, "message"), source)
        elif kind == "attachment" and attachment.get("type") == "queued_command":
            is_typed = attachment.get("commandMode") in (None, "prompt") and not attachment.get("isMeta")
            self._queue(parts_text(attachment.get("prompt")) if is_typed else "", source)
        elif kind == "queue-operation" and record.get("operation") == "enqueue":
            self._queue(parts_text(record.get("content")), source)
        elif kind == "queue-operation" and record.get("operation") == "popAll":
            self._take_up(parts_text(record.get("content")))
        else:
            return False
        return True

    def _message(self, record: JsonObject, source: Source) -> None:
        builder, message = self._builder, object_of(record, "message")
        builder.at_time(time_of(record.get("timestamp")))
        builder.describe(id=first_text(record, "sessionId", "session_id"), cwd=first_text(record, "cwd"))
        # A sub-agent's own file is all side chain, and is then the conversation.
        if not self._has_begun:
            self._has_begun = True
            self._is_excerpt = (first_text(record, "parentUuid") or "") not in ("", *self._seen)
            builder.of_sub_agent = bool(record.get("isSidechain") and record.get("agentId"))
            builder.describe(spawned_by=builder.session.get("id") if builder.of_sub_agent else None)
        if (record.get("isSidechain") and not builder.of_sub_agent) or record.get("parent_tool_use_id"):
            self._sub_agent_message(record, source)
            return
        if (model := first_text(message, "model")) != "<synthetic>":
            builder.describe(model=model)
        is_user, content = record["type"] == "user", message.get("content")
        if is_user:
            self._take_up(parts_text(content))
        drawn = not (record.get("isMeta") or record.get("isCompactSummary"))
        sub_agent, status = builder.of_sub_agent, _status(record)
        add_message(
            content, source, builder, is_user=is_user, drawn=drawn, sub_agent=sub_agent, status=status
        )

    def _sub_agent_message(self, record: JsonObject, source: Source) -> None:
        """One message can be logged both as progress and in a side chain."""
        builder, status = self._builder, _status(record)
        for block in objects_of(object_of(record, "message").get("content")):
            call_id = first_text(block, "id", "tool_use_id")
            identity = f"{block.get('type')} {call_id}"
            if call_id is None or identity not in self._seen:
                self._seen.add(identity)
                add_message(
                    [block], source, builder, is_user=False, drawn=False, sub_agent=True, status=status
                )

    def _queue(self, text: str, source: Source) -> None:
        """Such a prompt joins the turn that is running. It can be logged when typed, and again when sent."""
        if text.strip() and not is_injected(text) and not text.startswith("/"):
            self._take_up(text, whole=True)
            self._queued.append(len(self._builder.events))
            self._builder.add("prompt", text, source)

    def _take_up(self, text: str, *, whole: bool = False) -> None:
        """`text` is the place where the app draws the queued prompts that it holds."""
        events = self._builder.events
        waiting = [index for index in self._queued if events[index].turn == self._builder.turn]
        sent = f"\n{text.strip()}\n"
        taken = [index for index in waiting if f"\n{events[index].text.strip()}\n" in sent]
        for index in taken[-1:] if whole else taken:
            self._builder.amend(index, kind="instructions")
        self._queued = [index for index in waiting if index not in taken]


CLAUDE_CODE = Format(
    "claude-code",
    _recognises,
    lambda records, builder: _Session(builder).read(records),
    records_web_output=True,
)
