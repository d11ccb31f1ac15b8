import json

import pytest

from forensics.model.conversation import ToolCall
from tests.logs import (
    OPEN,
    URL,
    answer,
    calls,
    event,
    item,
    jsonl,
    message,
    prompt,
    rollout,
    said,
    script,
    shell,
    view,
    wrapped,
)

OPEN_PAGE = {"type": "open_page", "url": URL}


def test_the_copies_of_a_message_are_one_event_with_every_place(read):
    conversation = read(rollout(prompt("Go"), answer("Done")))
    assert said(conversation) == [("prompt", "Go"), ("prose", "Done")]
    final = conversation.events[-1]
    assert (final.final, final.source.line, [place.line for place in final.mirrors]) == (True, 6, [5, 7])


def test_a_prompt_sent_again_is_a_new_turn(read):
    events = read(rollout(prompt("Go"), answer("No"), prompt("Go"), answer("No"))).events
    assert [(each.turn, each.text) for each in events] == [(0, "Go"), (0, "No"), (1, "Go"), (1, "No")]


def test_injected_messages_are_no_prompts(read):
    injected = [
        message("developer", "Rules"),
        message("user", "<environment_context>x"),
        message("user", "Memo"),
    ]
    assert said(read(rollout(event("task_started"), injected, prompt("Go")[1:]))) == [("prompt", "Go")]


def test_the_bare_generation(read):
    items = [message("user", "Go"), *shell(json.dumps({"output": "a\nb"})), message("assistant", "Done")]
    head = {"id": "s-0", "timestamp": "2025-08-01T10:00:00Z", "instructions": None}
    conversation = read(jsonl(head, {"record_type": "state"}, *(each["payload"] for each in items)))
    assert [text for _, text in said(conversation)] == ["Go", "cat page.txt", "output:\na\nb", "Done"]
    assert conversation.session.id == "s-0"


def test_the_paginated_generation(read):
    def done(item_type, **fields):
        return event("item_completed", item={"type": item_type, **fields})

    records = [
        event("task_started"),
        message("user", "Go"),
        done("UserMessage", content=[{"type": "text", "text": "Go"}]),
        done("WebSearch", id="ws_1", action=OPEN_PAGE),
        item("web_search_call", action=OPEN_PAGE),
        done("Extension", kind="web.search", id="ws_2", action={"type": "findInPage", "pattern": "fee"}),
        done("AgentMessage", content=[{"type": "Text", "text": "Done"}]),
        done("Hologram"),
    ]
    conversation = read(rollout([{**each, "ordinal": at} for at, each in enumerate(records)]))
    assert [text for _, text in said(conversation)] == ["Go", URL, "fee", "Done"]
    assert (conversation.counts.unknown, conversation.anomalies) == (1, ())


def test_a_repeated_ordinal_is_flagged_and_both_records_are_kept(read):
    conversation = read(rollout([{**message("assistant", text), "ordinal": 4} for text in ("One", "Two")]))
    assert len(said(conversation)) == 2
    assert [anomaly.kind for anomaly in conversation.anomalies] == ["repeated_ordinal"]


def test_copies_that_differ_are_flagged(read):
    (anomaly,) = read(rollout(prompt("Go"), answer("At L305")[:2], answer("At L385")[2])).anomalies
    assert (anomaly.kind, anomaly.text, anomaly.other_text) == ("copies_differ", "At L305", "At L385")


def test_a_memory_citation_in_one_copy_is_no_difference(read):
    shown, _, ending = answer("Done")
    cited = message("assistant", "Done\n<oai-mem-citation>MEMORY.md</oai-mem-citation>")
    assert read(rollout(prompt("Go"), shown, cited, ending)).anomalies == ()


def test_a_message_after_the_turns_end_is_flagged(read):
    conversation = read(rollout(prompt("Go"), answer("Done"), message("assistant", "More")))
    assert [anomaly.kind for anomaly in conversation.anomalies] == ["records_after_turn"]


def test_compaction_repeats_nothing(read):
    history = [each["payload"] for each in (message("user", "Go"), *shell("out"))]
    compacted = wrapped("compacted", {"message": "", "replacement_history": history})
    assert len(said(read(rollout(prompt("Go"), shell("out"), compacted, answer("Done"))))) == 4


def test_a_rollback_withdraws_the_last_turns(read):
    turns = [prompt("A"), answer("a"), prompt("B"), answer("b"), event("thread_rolled_back", num_turns=1)]
    events = read(rollout(*turns, prompt("C"))).events
    assert [each.text for each in events if each.withdrawn] == ["B", "b"]


def test_the_session_and_the_turns_timings(read):
    usage = {"last_token_usage": {"total_tokens": 34_000}, "model_context_window": 258_400}
    conversation = read(
        rollout(
            prompt("Go"),
            wrapped("turn_context", {"model": "gpt-5.5", "effort": "xhigh"}),
            event("token_count", info=usage),
            event("token_count", info=None),
            item("reasoning", 37, summary=[]),
            answer("Done", 42, duration_ms=41_900),
        )
    )
    session, (turn,) = conversation.session, conversation.turns
    assert (session.id, session.model, session.effort) == ("s-1", "gpt-5.5", "xhigh")
    assert (session.context_tokens, session.context_window) == (34_000, 258_400)
    assert (turn.seconds, turn.answer_after, turn.finished) == (41.9, 37, True)


def test_an_aborted_turn_has_no_final_answer(read):
    conversation = read(rollout(prompt("Go"), message("assistant", "Starting"), event("turn_aborted")))
    assert (conversation.turns[0].finished, conversation.events[-1].final) == (False, None)


@pytest.mark.parametrize("with_events", [True, False])
def test_paging_by_hosted_search_is_a_call_a_page(read, with_events):
    page = [event("web_search_end", call_id="ws_1", action=OPEN_PAGE)] * with_events
    page.append(item("web_search_call", action=OPEN_PAGE))
    conversation = read(rollout(page, page, item("web_search_call")))
    assert calls(conversation) == [ToolCall("web.run", "open", URL)] * 2 + [ToolCall("web.run")]
    assert not conversation.records_web_output


def test_a_standalone_call_is_one_call_for_each_page_and_query(read):
    arguments = {
        "open": [{"ref_id": URL, "lineno": 40}, {"ref_id": "turn0search2"}],
        "search_query": [{"q": "fees"}],
        "response_length": "long",
    }
    conversation = read(
        rollout(
            item("function_call", namespace="web", name="run", call_id="c", arguments=json.dumps(arguments)),
            event("web_search_end", call_id="c", action=OPEN_PAGE),
            item("function_call_output", call_id="c", output=[{"text": view([0], 9)}]),
        )
    )
    assert calls(conversation) == [
        ToolCall("web.run", "open", URL, URL, 40, "long"),
        ToolCall("web.run", "open", None, "turn0search2", None, "long"),
        ToolCall("web.run", "search", response_length="long", query="fees"),
    ]
    assert conversation.records_web_output


def test_a_script_that_prints_nothing_records_no_web_output(read):
    call, output = script(OPEN)
    conversation = read(rollout(call, event("web_search_end", call_id="exec-1", action=OPEN_PAGE), output))
    assert calls(conversation) == [ToolCall("web.run", "open", URL, URL, response_length="long")]
    assert not conversation.records_web_output


def test_a_web_call_that_the_script_hides_is_known_from_its_event(read):
    call, output = script('const fetcher = tools["web__" + "run"]; await fetcher(request);')
    conversation = read(rollout(call, event("web_search_end", call_id="exec-1", action=OPEN_PAGE), output))
    assert [each for each in calls(conversation) if each.name == "web.run"] == [
        ToolCall("web.run", "open", URL)
    ]


def test_a_command_and_its_request_for_approval(read):
    old = item("function_call", name="shell", arguments=json.dumps({"command": ["bash", "-lc", "ls -l"]}))
    asking = json.dumps({"cmd": "curl x", "sandbox_permissions": "require_escalated"})
    made = calls(read(rollout(old, item("function_call", name="exec_command", arguments=asking))))
    assert [(call.command, call.asks_approval) for call in made] == [("ls -l", None), ("curl x", True)]
