"""Exports an invented chat the way each app would."""

import json
import math
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from benchmarks.invented.chat import (
    Chat,
    ChunkRead,
    Command,
    FailedFetch,
    Fetch,
    Remark,
    Step,
    Turn,
    as_drawn,
)

Record = tuple[str, dict[str, Any]]


def rollout(chat: Chat, *, code_mode: bool = False) -> str:
    """A Codex rollout. Hosted search logs no page text; code mode logs what the script prints."""
    lines = []
    clock = chat.started

    def write(record: Record, seconds: float) -> None:
        stamp = (clock + timedelta(seconds=seconds)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        line = {"timestamp": stamp, "type": record[0], "payload": record[1]}
        lines.append(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n")

    meta = {"id": chat.session_id, "timestamp": clock.isoformat(), "cwd": "/Users/sam/fetch-study"}
    write(("session_meta", {**meta, "originator": "Codex Desktop", "cli_version": "0.145.0"}), 0)
    for index, turn in enumerate(chat.turns):
        turn_id, worked = f"turn-{index + 1}", (turn.seconds or 30) + 0.2
        write(_event("task_started", turn_id=turn_id, model_context_window=258_400), 0)
        write(("turn_context", {"turn_id": turn_id, "model": chat.model, "effort": chat.effort}), 0)
        write(_item("message", role="user", content=[{"type": "input_text", "text": turn.prompt}]), 0)
        write(_event("user_message", message=turn.prompt), 0)
        for number, step in enumerate(turn.steps, 1):
            for record in _step_records(step, f"call_{index}_{number}", code_mode):
                write(record, worked * number / (len(turn.steps) + 1))
        write(_item("reasoning", summary=[], encrypted_content="aW52ZW50ZWQ="), worked)
        total = worked + turn.streaming_seconds
        timing = {"turn_id": turn_id, "duration_ms": round(total * 1000)}
        ending = _event("task_complete", last_agent_message=turn.answer, **timing)
        for record in (*_said(turn.answer, "final_answer"), ending):
            write(record, total)
        clock += timedelta(seconds=total + 45)
    return "".join(lines)


def _event(kind: str, **payload: object) -> Record:
    return "event_msg", {"type": kind, **payload}


def _item(kind: str, **payload: object) -> Record:
    return "response_item", {"type": kind, **payload}


def _said(text: str, phase: str) -> Iterator[Record]:
    yield _event("agent_message", message=text, phase=phase)
    yield _item("message", role="assistant", content=[{"type": "output_text", "text": text}], phase=phase)


def _step_records(step: Step, call_id: str, code_mode: bool) -> Iterator[Record]:
    if isinstance(step, Remark):
        yield from _said(step.text, "commentary")
    elif isinstance(step, Fetch) and code_mode:
        arguments = f'{{open:[{{ref_id:"{step.url}"}}],response_length:"long"}}'
        script = f"text(await tools.web__run({arguments}));"
        yield _item("custom_tool_call", name="exec", call_id=call_id, status="completed", input=script)
        parts = ("Script completed\nWall time 1.4 seconds\nOutput:\n", _web_view(step))
        output = [{"type": "input_text", "text": part} for part in parts]
        yield _item("custom_tool_call_output", call_id=call_id, output=output)
    elif isinstance(step, Fetch):
        yield _item("web_search_call", status="completed", action={"type": "open_page", "url": step.url})
    elif isinstance(step, Command):
        arguments = json.dumps({"cmd": step.line, "max_output_tokens": step.token_budget})
        yield _item("function_call", name="exec_command", call_id=call_id, arguments=arguments)
        yield _item("function_call_output", call_id=call_id, output=_shell_output(step))


def _web_view(fetch: Fetch) -> str:
    source = json.dumps({"ref_id": fetch.url, "lineno": None}, separators=(",", ":"))
    header = (
        f"Invented page ({fetch.url})\n\ue200cite\ue202turn0view0\ue201 [wordlim: 200] Crawled: today; "
        f"Content type: text/html; Source: open({source}); Total lines: {fetch.total_lines}"
    )
    return "\n".join([header, *(f"L{n}: Entry {n + 1}" for n in range(fetch.last_line + 1))])


def _shell_output(command: Command) -> str:
    text, budget = command.output, command.token_budget
    tokens = math.ceil(len(text) / 4)
    if tokens > budget:
        warning = f"Warning: truncated output (original token count: {tokens})"
        kept = f"{text[: 2 * budget]}…{tokens - budget} tokens truncated…{text[-2 * budget :]}"
        text = f"{warning}\nTotal output lines: {len(text.splitlines())}\n\n{kept}"
    status = "Chunk ID: 5e1f0a\nWall time: 0.4100 seconds\nProcess exited with code 0"
    return f"{status}\nOriginal token count: {tokens}\nOutput:\n{text}"


def cascade_markdown(chat: Chat) -> str:
    blocks = ["# Cascade Chat Conversation"]
    for turn in chat.turns:
        blocks += ["### User Input", turn.prompt, *map(_cascade_step, turn.steps)]
        blocks += ["### Planner Response", turn.answer]
    return "\n\n".join(blocks) + "\n"


def _cascade_step(step: Step) -> str:
    match step:
        case Remark(text=text):
            return f"### Planner Response\n\n{text}"
        case Fetch(url=url) | FailedFetch(url=url):
            return f"*Read URL content from {urlsplit(url).path} *"
        case ChunkRead():
            return "*Viewed content chunk*"
        case Command(line=line):
            return f"*User accepted the command `{line}`*"


def _messages(turn: Turn) -> list[str]:
    return [*(step.text for step in turn.steps if isinstance(step, Remark)), turn.answer]


def cursor_markdown(chat: Chat) -> str:
    blocks = [f"# {chat.title}\n_Exported on 7/14/2026 at 09:41:07 GMT from Cursor (2.6.11)_"]
    for turn in chat.turns:
        blocks += ["---", "**User**", turn.prompt, "---", "**Cursor**", *_messages(turn)]
    return "\n\n".join(blocks) + "\n"


def pasted_text(chat: Chat) -> str:
    blocks = [block for turn in chat.turns for block in (turn.prompt, *map(as_drawn, _messages(turn)))]
    return "\n\n".join(blocks) + "\n"


# Each format's file suffix and writer.
FORMATS: dict[str, tuple[str, Callable[[Chat], str]]] = {
    "hosted": (".jsonl", rollout),
    "code mode": (".jsonl", lambda chat: rollout(chat, code_mode=True)),
    "cascade": (".md", cascade_markdown),
    "cursor": (".md", cursor_markdown),
    "pasted": (".txt", pasted_text),
}
