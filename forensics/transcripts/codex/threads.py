"""Whose thread a rollout is: a person's, a sub-agent's, or one that Codex runs for itself."""

from typing import NamedTuple

from forensics.transcripts.values import JsonObject, first_text, object_of

_NO_PERSON = ("subagent", "guardian_review", "memory_consolidation")


class Thread(NamedTuple):
    id: str | None = None
    # Also true of the app's own threads, such as its reviewer. Those have no `spawned_by`.
    is_sub_agent: bool = False
    spawned_by: str | None = None


def thread_in(meta: JsonObject) -> Thread:
    """`meta` is the payload of a rollout's `session_meta`."""
    source, origin = object_of(meta, "source"), meta.get("thread_source")
    spawn = object_of(source, "subagent", "thread_spawn")
    is_spawned = spawn or (origin == "subagent" and not source)
    parent = first_text(spawn, "parent_thread_id") or first_text(meta, "parent_thread_id", "forked_from_id")
    return Thread(
        first_text(meta, "id", "session_id"),
        "subagent" in source or "internal" in source or origin in _NO_PERSON,
        parent if is_spawned else None,
    )
