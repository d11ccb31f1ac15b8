import json

import pytest

from forensics.transcripts import builder
from tests.logs import (
    OPEN,
    RULE,
    cut,
    event,
    jsonl,
    message,
    pick,
    prompt,
    rollout,
    script,
    shell,
    shell_output,
    view,
)
from tests.transcripts.examples import claude, row

TEXT = "A line of a long page.\n" * 800
AMOUNTS = ("value", "original", "kept")
COMMAND = 'text(await tools.exec_command({cmd: "cat page.txt"}));'


@pytest.mark.parametrize("warning", [True, False])
def test_a_cut_is_one_finding_with_all_three_numbers(found, warning):
    findings = found(rollout(shell(shell_output(TEXT, 1000, warning))), "truncation")
    assert pick(findings, *AMOUNTS, "unit", "layer") == [(3600, 4600, 1000, "tokens", "tool_output")]
    assert findings[0]["characters"] == len(shell_output(TEXT, 1000, warning))


def test_a_count_alone_is_no_cut(found):
    assert found(rollout(shell(shell_output(TEXT))), "truncation") == []


def test_an_earlier_runs_cut_that_a_command_prints_is_a_quotation(found):
    log = rollout(shell(shell_output(shell_output(TEXT, 1000))))
    assert pick(found(log, "truncation", "quoted_marker"), "kind", "value") == [("quoted_marker", 3600)]


def test_a_quoted_marker_inside_a_cut_output_is_told_by_arithmetic(found):
    log = rollout(shell(shell_output("...77 tokens truncated..." + TEXT, 1000)))
    assert pick(found(log, "truncation", "quoted_marker"), "kind", "value") == [
        ("truncation", 3607),
        ("quoted_marker", 77),
    ]


def test_a_cut_in_a_result_that_a_script_printed_as_json(found):
    result = {"exit_code": 0, "original_token_count": 4600, "output": cut(TEXT, 1000)}
    assert pick(found(rollout(script(COMMAND, json.dumps(result))), "truncation"), *AMOUNTS) == [
        (3600, 4600, 1000)
    ]


def test_a_cut_in_the_middle_of_a_web_view_is_a_cut(found):
    whole = view(range(900), 900).encode("ascii", "ignore").decode()
    tokens = -(-len(whole) // 4)
    printed = f"Warning: truncated output (original token count: {tokens})\n\n{cut(whole, 500)}"
    assert pick(found(rollout(script(OPEN, printed)), "truncation", "cutpoint"), "kind", "kept") == [
        ("truncation", 500)
    ]


def test_lines_after_a_cut_are_not_given_to_the_page_before_it(found):
    pages = f"{view(range(400), 400)}\n{RULE}\n{view(range(500), 900, url='https://example.org')}"
    whole = pages.encode("ascii", "ignore").decode()
    printed = f"Warning: truncated output (original token count: {-(-len(whole) // 4)})\n\n{cut(whole, 500)}"
    findings = found(rollout(script(OPEN + OPEN, printed)), "web_view", "cutpoint")
    assert pick(findings, "kind", "gaps", "total") == [("web_view", [], 400)]


def test_a_cut_made_for_storage_is_a_layer_of_its_own(found):
    stored = event("exec_command_end", aggregated_output="a" * 5000 + "…8400 chars truncated…" + "z" * 5000)
    findings = found(rollout(stored, shell(shell_output(TEXT))), "truncation")
    assert pick(findings, "value", "unit", "layer") == [(8400, "chars", "storage")]


def test_a_fold_on_screen_is_a_layer_of_its_own(found):
    paste = "• Ran curl example.com\n  └ <html>\n    … +41 lines (ctrl + t to view transcript)\n"
    assert pick(found(paste, "truncation"), "value", "layer", "basis") == [(41, "display", "observed")]


def test_output_that_is_not_kept_in_memory_is_still_examined(found, monkeypatch):
    monkeypatch.setattr(builder, "KEPT_TOOL_TEXT", 0)
    assert pick(found(rollout(shell(shell_output(TEXT, 1000))), "truncation"), "value") == [3600]


def in_codex(text):
    return rollout(shell(text))


def in_claude_code(text):
    return jsonl(claude("user", [{"type": "tool_result", "content": text}]))


def in_antigravity(text):
    return jsonl(row(0, "RUN_COMMAND", content=text))


def in_copilot(text):
    rounds = [{"toolCalls": [{"id": "c", "name": "read_file"}]}]
    metadata = {"toolCallRounds": rounds, "toolCallResults": {"c": {"content": [{"value": text}]}}}
    return json.dumps(
        {"responderUsername": "GitHub Copilot", "requests": [{"result": {"metadata": metadata}}]}
    )


MARKERS = [
    (in_codex, "…31 chars truncated…", (31, None, None)),
    (in_codex, "[…31 tokens truncated…]", (31, None, None)),
    (in_codex, "[…31 bytes truncated…]", (31, None, None)),
    (in_codex, "[... omitted 31 of 287 lines ...]", (31, 287, 256)),
    (in_codex, "[... output truncated to fit 10240 bytes ...]", (None, None, 10240)),
    (in_codex, "Warning: truncated output (original token count: 900)", (None, 900, None)),
    (in_codex, "... 31 bytes omitted ...", (31, None, None)),
    (in_codex, "[omitted 2 text items ...]", (None, None, None)),
    (in_codex, "Output exceeded the available model context and was truncated", (None, None, None)),
    (in_codex, '<truncated omitted_approx_tokens="31" />', (31, None, None)),
    (in_codex, "…output truncated…", (None, None, None)),
    (in_codex, "[Output truncated: too many lines or bytes]", (None, None, None)),
    (in_antigravity, "Note that 31 bytes in this tool's output were truncated — consider", (31, None, None)),
    (in_antigravity, "<truncated 31 lines>", (31, None, None)),
    (in_copilot, "[Tool response was too long and was truncated.]", (None, None, None)),
    (in_copilot, "Large tool result (31KB) written to file.", (None, None, None)),
    (in_copilot, "[File content truncated at line 31. Read on.]", (None, None, None)),
    (in_claude_code, "... [31 characters truncated] ...", (31, None, None)),
    (in_claude_code, "... [31 lines truncated] ...", (31, None, None)),
    (
        in_claude_code,
        "<persisted-output>\nOutput too large (40.1KB). Full output saved to: a",
        (None, None, None),
    ),
    (in_claude_code, "[Content truncated due to length...]", (None, None, None)),
    (in_claude_code, "File content (900 tokens) exceeds maximum allowed tokens", (None, 900, None)),
]


@pytest.mark.parametrize(("log", "marker", "amounts"), MARKERS)
def test_each_marker_counts_in_its_own_apps_output_alone(found, log, marker, amounts):
    text = f"before\n{marker}\nafter"
    assert pick(found(log(text), "truncation"), *AMOUNTS, "basis") == [(*amounts, "observed")]
    other_app = in_claude_code if log is in_codex else in_codex
    assert found(other_app(text), "truncation") == []


def test_prompts_and_instructions_give_nothing(found):
    text = "\n".join([*(marker for _, marker, _ in MARKERS), view(range(3), 9), "It stopped at L40."])
    assert found(rollout(message("developer", text), prompt(text))) == []
