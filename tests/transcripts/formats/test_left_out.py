"""What logs leave out, add of their own, or keep apart: sub-agents, queued prompts and placeholders."""

import json

import pytest

from forensics.api.extract import extract
from forensics.study.pairing.threads import with_calls_of
from tests import logs
from tests.logs import URL, calls, jsonl, pick, said, save
from tests.transcripts.examples import claude, row

FETCH = {"type": "tool_use", "id": "t2", "name": "WebFetch", "input": {"url": URL}}
START = {"type": "tool_use", "id": "t1", "name": "Agent", "input": {}}
ASIDE = [{"type": "text", "text": "My view stopped at L5."}, FETCH]
OWN_FILE = jsonl({**claude("assistant", ASIDE), "isSidechain": True, "agentId": "a"})


def progress(message):
    return {"type": "progress", "data": {"type": "agent_progress", "message": message}}


def parent(*inner):
    return jsonl(claude("user", "Go"), claude("assistant", [START]), *inner, claude("assistant", "Done"))


def test_a_claude_sub_agents_calls_are_the_runs_and_its_words_are_not(read):
    conversation = read(parent(*[progress(claude("assistant", ASIDE))] * 2))
    assert [(c.name, c.sub_agent) for c in calls(conversation)] == [("Agent", None), ("WebFetch", True)]
    assert [text for kind, text in said(conversation) if kind == "prose"] == ["Done"]


@pytest.mark.parametrize("inner", [[], [progress(claude("assistant", ASIDE))]])
def test_a_sub_agents_own_file_adds_each_call_once(tmp_path, inner):
    files = [save(tmp_path, OWN_FILE, "agent"), save(tmp_path, parent(*inner), "session")]
    assert sorted(each.value for each in extract(tmp_path, kinds="tool_call").findings) == [
        "Agent",
        "WebFetch",
    ]
    whole = with_calls_of(*map(logs.read, files))
    assert [(c.name, c.sub_agent) for c in calls(whole)] == [("Agent", None), ("WebFetch", True)]
    assert [text for kind, text in said(whole) if kind == "prose"] == ["Done"]


ENQUEUED = {"type": "queue-operation", "operation": "enqueue", "content": "And the hours?"}
ATTACHED = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And the hours?"}}
NOTICE = {**ENQUEUED, "content": "<task-notification>ended</task-notification>"}


@pytest.mark.parametrize(
    "records",
    [[ENQUEUED], [ATTACHED], [ENQUEUED, NOTICE, ATTACHED], [ENQUEUED, claude("user", "And the hours?")]],
)
def test_a_prompt_typed_during_a_turn_is_there_once(read, records):
    assert [text for kind, text in said(read(parent(*records))) if kind == "prompt"] == [
        "Go",
        "And the hours?",
    ]


def copilot(*response, **more):
    request = {"message": {"text": "Go"}, "response": response, **more}
    return json.dumps({"responderUsername": "GitHub Copilot", "requests": [request]})


def shown(tool, label, **more):
    return {"kind": "toolInvocationSerialized", "toolId": tool, "pastTenseMessage": {"value": label}, **more}


@pytest.mark.parametrize("mark", [{"fromSubAgent": True}, {"subAgentInvocationId": "s"}])
def test_a_copilot_sub_agents_fetch_is_a_call_with_the_url_that_it_shows(read, mark):
    rounds = [{"toolCalls": [{"id": "1", "name": "runSubagent"}]}]
    log = copilot(
        shown("runSubagent", "Find the hours"),
        shown("copilot_fetchWebPage", "", **mark),
        shown("vscode_fetchWebPage_internal", f"Fetched [example.com]({URL}?a=1)", **mark),
        result={"metadata": {"toolCallRounds": rounds}},
    )
    conversation = read(log)
    assert [(c.name, c.url, c.sub_agent) for c in calls(conversation)] == [
        ("runSubagent", None, None),
        ("fetch_webpage", f"{URL}?a=1", True),
    ]
    assert ("row", "Find the hours") in said(conversation)


def test_a_cancelled_copilot_answer_is_unfinished_and_cleared_text_is_withdrawn(read):
    vulnerable = {"kind": "markdownVuln", "content": {"value": "Code"}}
    cleared = {"kind": "clearToPreviousToolInvocation"}
    conversation = read(copilot({"value": "Old"}, cleared, vulnerable, result={}, modelState={"value": 2}))
    assert [(e.text, e.withdrawn) for e in conversation.events[1:]] == [("Old", True), ("Code", False)]
    assert (conversation.turns[0].finished, conversation.notes) == (False, ())


def test_a_container_of_nothing_known_is_a_problem(read):
    first, second = read(json.dumps({"initialLocation": "panel", "requests": [{"asked": "Go"}]})).problems
    assert ("/requests/0" in first.message, "no message or tool call" in second.message) == (True, True)


def test_cursors_placeholder_is_a_gap_and_a_log_with_no_call_records_none(read):
    conversation = read(jsonl({"role": "assistant", "message": {"content": "One\n\n[REDACTED]\n\nTwo"}}))
    assert [(e.kind, e.text, e.final) for e in conversation.events] == [
        ("prose", "One", True),
        ("gap", "", None),
        ("prose", "Two", True),
    ]
    assert not conversation.records_calls


def test_a_cursor_argument_runs_on_unindented(read):
    call = "[Tool call] Shell\n  command: cat <<E\nstopped at L5\n\nE\n[Tool result] Shell"
    conversation = read(f"user:\nGo\nassistant:\n{call}\nDone\n")
    assert [each.command for each in calls(conversation)] == ["cat <<E\nstopped at L5\n\nE"]
    assert [text for kind, text in said(conversation) if kind == "prose"] == ["Done"]


@pytest.mark.parametrize("kind", ["PLANNER_RESPONSE", "GENERIC", "USER_INPUT"])
def test_antigravitys_own_marker_is_one_cut_in_storage(tmp_path, kind):
    log = jsonl(row(0, kind, content="One\n<truncated 910 bytes>\nTwo", truncated_fields=["content"]))
    findings = extract(save(tmp_path, log)).to_dict()["findings"]
    assert pick(findings, "value", "unit", "basis", "layer") == [(910, "bytes", "observed", "storage")]


def test_an_excerpt_of_a_claude_log_with_no_call_records_none(read):
    assert read(jsonl(claude("user", "Go"))).records_calls
    assert not read(jsonl({**claude("user", "Go"), "parentUuid": "lost"})).records_calls
