"""Small invented logs, a record at a time."""

import json
import math

from forensics.inputs.files import discover
from forensics.transcripts import read_transcript

URL = "https://example.com/guide"
RULE = "-" * 80


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def save(folder, content, name="log"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    (file,), _ = discover(path)
    return read_transcript(file)


def said(conversation):
    return [(event.kind, event.text) for event in conversation.events if event.kind != "instructions"]


def calls(conversation):
    return [call for event in conversation.events for call in event.calls if event.kind == "tool_call"]


def wrapped(record_type, payload, second=0):
    return {"timestamp": f"2026-07-01T10:00:{second:02}.000Z", "type": record_type, "payload": payload}


def item(item_type, second=0, **fields):
    return wrapped("response_item", {"type": item_type, **fields}, second)


def event(event_type, second=0, **fields):
    return wrapped("event_msg", {"type": event_type, **fields}, second)


def message(role, text, second=0, **fields):
    return item("message", second, role=role, content=[{"type": "input_text", "text": text}], **fields)


def prompt(text):
    return [event("task_started"), message("user", text), event("user_message", message=text)]


def answer(text, second=0, **ending):
    return [
        event("agent_message", second, message=text, phase="final_answer"),
        message("assistant", text, second, phase="final_answer"),
        event("task_complete", second, last_agent_message=text, **ending),
    ]


def shell(output, command="cat page.txt", call_id="call_1"):
    return [
        item("function_call", name="exec_command", call_id=call_id, arguments=json.dumps({"cmd": command})),
        item("function_call_output", call_id=call_id, output=output),
    ]


def script(code, *printed, call_id="call_2"):
    parts = ("Script completed\nWall time 0.5 seconds\nOutput:\n", *printed)
    output = [{"type": "input_text", "text": part} for part in parts]
    return [
        item("custom_tool_call", name="exec", call_id=call_id, input=code),
        item("custom_tool_call_output", call_id=call_id, output=output),
    ]


def rollout(*records):
    """A session record, then `records`, each of which may be a list of them."""
    flat = [each for record in records for each in (record if isinstance(record, list) else [record])]
    return jsonl(wrapped("session_meta", {"id": "s-1", "originator": "Codex Desktop"}), *flat)


def cut(text, budget):
    """What Codex keeps of ASCII text, without a header."""
    removed = math.ceil(len(text) / 4) - budget
    return f"{text[: 2 * budget]}…{removed} tokens truncated…{text[-2 * budget :]}"


def shell_output(text, budget=None, warning=True):
    tokens = math.ceil(len(text.encode()) / 4)
    if budget:
        first = f"Warning: truncated output (original token count: {tokens})\n" if warning else ""
        text = f"{first}Total output lines: 9\n\n{cut(text, budget)}"
    status = "Chunk ID: 0a1b2c\nWall time: 0.1000 seconds\nProcess exited with code 0"
    return f"{status}\nOriginal token count: {tokens}\nOutput:\n{text}"


def view(lines, total, url=URL, action="open", lineno=None, title=None):
    """A block of `web.run` output. `lines` are numbers, or the body itself."""
    source = json.dumps({"ref_id": url, "lineno": lineno}, separators=(",", ":"))
    header = (
        f"\ue200cite\ue202turn0view0\ue201 [wordlim: 200] Source: {action}({source}); Total lines: {total}"
    )
    body = [lines] if isinstance(lines, str) else [f"L{number}: Words" for number in lines]
    return "\n".join([title or f"Guide ({url})", header, *body])


def failure(reason, url=URL):
    return view(f"L0: Failed to fetch {url}: {reason}", 1, url, title="Internal Error ()")


OPEN = f'text(await tools.web__run({{open:[{{ref_id:"{URL}"}}],response_length:"long"}}));'


def pick(findings, *fields):
    """The named fields of each finding in a JSON document; a bare value where one field is named."""
    rows = [tuple(map(finding.get, fields)) for finding in findings]
    return rows if len(fields) > 1 else [row[0] for row in rows]
