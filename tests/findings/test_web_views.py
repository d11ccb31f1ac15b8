import json
from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.findings import find, load_rules
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from tests.logs import OPEN, RULE, URL, event, failure, pick, prompt, rollout, script, shell, view


def fetched(*blocks):
    return rollout(script(OPEN, f"\n{RULE}\n".join(blocks)))


def test_a_view_that_stops_early_is_a_cutpoint(found):
    (cutpoint,) = found(view(range(12, 41), 312), "cutpoint")
    assert pick([cutpoint], "value", "first", "total", "url", "basis") == [(40, 12, 312, URL, "observed")]
    assert (cutpoint["text"], cutpoint["source"]["line"]) == ("L40:", 31)


@pytest.mark.parametrize(
    "block",
    [
        view(range(117), 117),
        view([3, 9], 117, action="find"),
        view([], 347),
        view([], 0),
        failure("Cache miss"),
    ],
    ids=["reaches the end", "find", "no lines", "empty page", "error"],
)
def test_what_is_no_cutpoint(found, block):
    assert pick(found(fetched(block), "cutpoint", "wordlim"), "kind") == ["wordlim"]


def test_a_view_has_its_gaps_share_and_size(found):
    block = view([0, 1, 5, 9], 20)
    (seen,) = found(fetched(block), "web_view")
    assert pick([seen], "value", "gaps", "share", "tokens_by") == [(4, [[2, 4], [6, 8]], 0.2, "estimate")]
    assert seen["characters"] == len(block.partition("\n")[2])


def test_a_run_pools_the_views_of_a_page_unless_its_length_changed(found):
    log = fetched(view(range(6), 20), view(range(4, 10), 20), view(range(15, 20), 20), view(range(3), 21))
    assert pick(found(log, "page_coverage"), "value", "total", "gaps", "views") == [
        (15, 20, [[10, 14]], 3),
        (3, 21, [], 1),
    ]


def test_labels_after_a_link_and_in_a_pdf_count_and_the_pages_own_do_not(found):
    body = "L0: \ue200cite\ue2024†Home\ue201 L1: see L9: not a label\n"
    body += "L2@P0: Total lines: 7 [wordlim: 5]\nL3@P0-1: End"
    kinds = ("web_view", "cutpoint", "total_lines", "wordlim")
    assert pick(found(view(body, 50), *kinds), "value") == [200, 50, 4, 3]


@pytest.mark.parametrize("marks", [("", "", ""), ("【", "", "】")])
def test_cite_marks_as_copying_leaves_them(found, marks):
    text = view(range(3), 9).translate(dict(zip((0xE200, 0xE202, 0xE201), marks, strict=True)))
    assert pick(found(text, "cutpoint"), "value", "url") == [(2, URL)]


def test_an_error_is_a_cache_miss_or_a_fetch_error_and_has_no_length(found):
    log = fetched(failure("Cache miss (no content retrieved)"), failure("(404) Not Found", URL + "2"))
    assert pick(found(log, "cache_miss", "fetch_error", "total_lines"), "kind", "value", "status") == [
        ("cache_miss", URL, None),
        ("fetch_error", URL + "2", 404),
    ]


def test_a_page_that_talks_about_markers_gives_none(found):
    body = f"L0: Failed to fetch {URL}: Cache miss\n"
    body += "L1: you may see …500 tokens truncated… there\nL2: x-cache: MISS"
    assert found(fetched(view(body, 3)), "cache_miss", "truncation", "quoted_marker") == []


@pytest.mark.parametrize(
    "printed",
    [
        json.dumps,
        lambda text: json.dumps({"result": text}),
        lambda text: "got " + json.dumps(json.dumps(text)),
    ],
    ids=["string", "object", "twice"],
)
def test_output_printed_as_json_is_decoded(found, printed):
    log = rollout(script(OPEN, printed(view(range(5), 30))))
    assert pick(found(log, "cutpoint"), "value", "total", "url") == [(4, 30, URL)]


def test_a_slice_that_the_script_took_is_no_cutpoint(found):
    code = OPEN.replace("}));", "}).slice(0, 600));")
    assert pick(
        found(rollout(script(code, view(range(200), 200)[:600])), "cutpoint", "total_lines"), "value"
    ) == [200]


def test_the_first_lines_that_a_script_printed_are_no_cutpoint(found):
    code = OPEN.replace("}));", '}).split("\\n").slice(0, 20).join("\\n"));')
    assert pick(found(rollout(script(code, view(range(18), 200))), "cutpoint", "web_view"), "value") == [18]


@pytest.mark.parametrize(
    "pasted",
    [
        lambda text: indent(text, "    "),
        lambda text: f"```\n{text}\n```",
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "\x1b[0m\n\x1b[2m"),
        lambda text: text.replace("[wordlim: 200] ", ""),
        lambda text: '{"open": []}\n' + text,
        json.dumps,
    ],
    ids=["indented", "fenced", "no-break spaces", "coloured", "no wordlim", "after arguments", "as JSON"],
)
def test_saved_output_as_people_paste_it(found, pasted):
    assert pick(found(pasted(view(range(5), 30)), "cutpoint"), "value", "basis", "url") == [
        (4, "observed", URL)
    ]


def test_an_earlier_runs_view_that_a_command_prints_is_not_this_runs(found):
    log = rollout(shell(f"{view(range(5), 30)}\n{RULE}\n{failure('Cache miss')}", "rg wordlim old.jsonl"))
    assert pick(found(log), "value") == ["exec_command"]


def test_computed_arguments_are_taken_from_the_results_header(found):
    code = "for (const at of [40, 80]) "
    code += 'text(await tools.web__run({open:[{ref_id:u,lineno:at}],response_length:"long"}))'
    log = rollout(script(code, view([1], 99, lineno=40), view([2], 99, lineno=80)))
    assert pick(found(log, "tool_call"), "url", "lineno", "response_length") == [
        (URL, 40, "long"),
        (URL, 80, "long"),
    ]


def test_a_reference_is_traced_to_its_url(found):
    again = script('await tools.web__run({open:[{ref_id:"turn0view0",lineno:9}]})', call_id="call_3")
    assert pick(found(rollout(script(OPEN, view([0], 30)), again), "tool_call"), "url") == [URL, URL]


def test_a_pages_length_is_known_though_the_script_printed_nothing(found):
    call, output = script(OPEN)
    ended = event("web_search_end", call_id="exec-1", results=[{"url": URL, "snippet": "Total lines: 55"}])
    assert pick(found(rollout(call, ended, output), "total_lines"), "value", "url") == [(55, URL)]


def test_saved_output_shows_its_call_once(found):
    card = f'web.run {{"open":[{{"ref_id":"{URL}","lineno":40}}],"response_length":"long"}}\n\n'
    calls = found(card + view([39], 99, lineno=40), "tool_call")
    assert pick(calls, "value", "lineno", "response_length", "basis") == [("web.run", 40, "long", "observed")]


def test_findings_of_a_rolled_back_turn_say_so(found):
    log = rollout(prompt("Go"), script(OPEN, view([0], 9)), event("thread_rolled_back", num_turns=1))
    assert pick(found(log, "tool_call", "cutpoint"), "withdrawn") == [True, True]


@given(st.sets(st.integers(0, 60), min_size=1))
def test_any_set_of_lines_is_given_back(lines):
    events = (Event("tool_output", view(sorted(lines), 61), Source("log", 1)),)
    findings = {each.kind: each for each in find(Conversation("log", "codex-rollout", events), load_rules())}
    extent = findings["web_view"].details
    missing = {line for first, last in extent["gaps"] for line in range(first, last + 1)}
    assert set(range(extent["first"], extent["last"] + 1)) - missing == lines
    assert ("cutpoint" in findings) == (60 not in lines)
