"""The quirks of each JSON format but the rollout."""

import json

from tests.logs import URL, calls, jsonl, said
from tests.transcripts.examples import COPILOT_REQUEST, EXAMPLES, claude, row, step


def test_exec_json_counts_a_command_when_it_completes(read):
    command = {"id": "item_1", "type": "command_execution", "command": "ls", "aggregated_output": "a.txt"}
    conversation = read(
        jsonl(
            {"type": "turn.started"},
            {"type": "item.started", "item": command},
            {"type": "item.completed", "item": command},
            {"type": "turn.failed", "error": {"message": "At capacity"}},
        )
    )
    assert said(conversation) == [("tool_call", "ls"), ("tool_output", "a.txt"), ("row", "At capacity")]
    assert conversation.turns[0].finished is False


def test_a_trajectory_call_that_the_planner_announced_is_one_call(read):
    call = {"id": "t2", "name": "view_content_chunk", "argumentsJson": '{"document_id":"d1","position":3}'}
    chunk = {"croppedItem": {"chunks": [{"markdownChunk": {"text": "Hello"}}]}}
    steps = [
        step("PLANNER_RESPONSE", plannerResponse={"toolCalls": [call]}),
        step("VIEW_CONTENT_CHUNK", metadata={"toolCall": call}, viewContentChunk=chunk),
        step("VIEW_CONTENT_CHUNK", viewContentChunk={"documentId": "d1"}),
    ]
    conversation = read(json.dumps({"steps": steps}))
    assert [(each.ref_id, each.position) for each in calls(conversation)] == [("d1", 3), ("d1", 0)]
    assert ("tool_output", "Hello") in said(conversation)


def test_antigravity_says_when_it_shortened_an_answer(read):
    conversation = read(jsonl(row(0, "PLANNER_RESPONSE", content="The vi", truncated_fields=["content"])))
    assert conversation.events[0].shortened
    assert "transcript_full.jsonl" in conversation.notes[0].message


def test_claude_code_passes_over_repeats_and_what_was_never_drawn(read):
    once = {**claude("assistant", "Done"), "uuid": "u1"}
    aside = {**claude("assistant", "A sub-agent speaks"), "isSidechain": True}
    injected = claude("user", "<system-reminder>Be brief</system-reminder>")
    timing = {"type": "system", "subtype": "turn_duration", "durationMs": 35_200}
    conversation = read(
        jsonl(claude("user", "Go"), injected, aside, once, once, timing, {"type": "progress"})
    )
    assert said(conversation) == [("prompt", "Go"), ("prose", "Done")]
    assert (conversation.turns[0].seconds, conversation.counts.skipped) == (35.2, 2)


def copilot(request):
    return json.dumps({"responderUsername": "GitHub Copilot", "requests": [request]})


def test_copilot_without_the_models_rounds_has_the_displayed_fetch_once(read):
    conversation = read(copilot({**COPILOT_REQUEST, "result": {}}))
    assert [(call.name, call.url) for call in calls(conversation)] == [("fetch_webpage", URL)]


def test_copilot_results_are_read_from_their_tree(read):
    tree = {"node": {"children": [{"text": "One"}, {"children": [{"text": "Two", "lineBreakBefore": True}]}]}}
    metadata = {
        **COPILOT_REQUEST["result"]["metadata"],
        "toolCallResults": {"c1": {"content": [{"value": tree}]}},
    }
    output = read(copilot({**COPILOT_REQUEST, "result": {"metadata": metadata}})).events[2]
    assert (output.text, output.source.pointer) == (
        "One\nTwo",
        "/requests/0/result/metadata/toolCallResults/c1",
    )


def test_a_copilot_operation_that_fits_nothing_is_a_problem(read):
    conversation = read(EXAMPLES["copilot-log"] + jsonl({"kind": 1, "k": ["requests", 7, "x"], "v": 1}))
    assert [problem.line for problem in conversation.problems] == [6]
