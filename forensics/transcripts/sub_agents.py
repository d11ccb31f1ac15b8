"""A sub-agent has a log of its own, and its calls are those of the run that started it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from forensics.errors import InputError
from forensics.inputs.text import open_lines
from forensics.model.conversation import Conversation
from forensics.transcripts.codex.history import later_rollouts
from forensics.transcripts.codex.threads import Thread, thread_in
from forensics.transcripts.records import record_in
from forensics.transcripts.values import first_text, object_of

T = TypeVar("T")

_HEAD_LINES = 50
_SPAWNS = {"codex-rollout": r".*spawn_agent", "claude-code": r"Task|Agent"}
_NOT_STARTED = re.compile(
    r"[^\n{]{0,80}(?:spawn failed|limit reached|failed to spawn|type \S+ not found)", re.I
)


def thread_of(path: str) -> Thread:
    """From the start of a Codex or Claude Code log, without reading the chat. Empty for any other file."""
    with suppress(InputError), open_lines(path) as lines:
        for line in islice(lines, _HEAD_LINES):
            record = record_in(line) or {} if b"session_meta" in line or b"parentUuid" in line else {}
            if record.get("type") == "session_meta":
                return thread_in(object_of(record, "payload"))
            if "parentUuid" in record and (session := first_text(record, "sessionId")):
                is_sub_agent = bool(record.get("isSidechain") and record.get("agentId"))
                return Thread(session, is_sub_agent, session if is_sub_agent else None)
    return Thread()


def working_for(sessions: Iterable[str | None], threads: Mapping[T, Thread]) -> list[T]:
    """The sub-agents among `threads` that those sessions started, and those that these started in turn."""
    known, found = set(sessions) - {None}, dict[T, None]()
    while more := [key for key, each in threads.items() if each.spawned_by in known and key not in found]:
        found.update(dict.fromkeys(more))
        known.update(filter(None, (threads[key].id for key in more)))
    return list(found)


def sub_agent_files(paths: Iterable[str]) -> list[str]:
    """The logs of these runs' sub-agents, where the apps put them or beside the runs' own."""
    runs = {path: thread.id for path in paths if (thread := thread_of(path)).id and not thread.is_sub_agent}
    near: set[Path] = set()
    # One search a folder serves all its logs, if it is made for the earliest.
    for path in {Path(path).parent: path for path in sorted(runs, reverse=True)}.values():
        near.update(later_rollouts(path))
    near.update(file for path in runs for file in Path(path).with_suffix("").glob("subagents/**/*.jsonl"))
    return working_for(
        runs.values(), {str(each): thread_of(str(each)) for each in sorted(near) if each.is_file()}
    )


def without_copy(sub_agent: Conversation, parent: Conversation) -> Conversation:
    """Without the turns that it copied from `parent`. Those have the parent's prompts, in order."""
    asked = (event.text for event in parent.events if event.kind == "prompt")
    last = -1
    for prompt in (event for event in sub_agent.events if event.kind == "prompt" and sub_agent.copies_parent):
        if prompt.text not in asked:
            break
        last = prompt.turn
    return sub_agent.without_turns(range(last + 1))


def lacks_sub_agents(log: Conversation) -> bool:
    """Whether the run handed work to a sub-agent whose calls are not in `log`."""
    if not (spawn := _SPAWNS.get(log.format)):
        return False
    if not log.sub_agent_logs and any(call.sub_agent for event in log.events for call in event.calls):
        return False
    outputs = (event for event in log.events if event.kind == "tool_output" and event.call_id)
    refused = {event.call_id for event in outputs if _NOT_STARTED.match(event.text)}
    calls = (call for event in log.events if event.call_id not in refused for call in event.calls)
    return sum(bool(re.fullmatch(spawn, call.name)) for call in calls) > log.sub_agent_logs
