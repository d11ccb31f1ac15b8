"""Where what Codex logs is not what the model was sent."""

from tests.logs import (
    OPEN,
    answer,
    cut,
    event,
    jsonl,
    message,
    pick,
    prompt,
    read,
    rollout,
    save,
    script,
    shell,
    view,
)


def with_budget(records, tokens):
    return [records[0], {**records[1], "metadata": {"fallback_token_limit_override": tokens}}]


def test_coverage_counts_only_the_lines_that_were_sent(found):
    log = rollout(with_budget(script(OPEN, view(range(1000, 2000), 3000)), 1012))
    (coverage,) = found(log, "page_coverage")
    # 2,000 bytes from each end, at 13 a line, less the header.
    assert (coverage["value"], coverage["gaps"]) == (295, [[1142, 1846]])
    assert pick(found(log, "truncation"), "value", "kept", "derived") == [(2290, 1012, True)]
    assert pick(found(log, "cutpoint"), "value") == [1999]


def test_an_output_within_its_budget_is_whole(found):
    assert found(rollout(with_budget(script(OPEN, view(range(9), 9)), 12000)), "truncation") == []


def test_bytes_that_overflowed_the_buffer_were_not_kept(found):
    header = "Chunk ID: 0a1b2c\nOriginal token count: 362144\nOutput:\n"
    warning = "Warning: truncated output (original token count: 362144)\n... 400000 bytes omitted ...\n\n"
    findings = found(rollout(shell(header + warning + cut("x" * 2**20, 1000))), "truncation")
    assert pick(findings, "value", "unit", "kept") == [(261144, "tokens", 1000), (400000, "bytes", None)]


def test_the_stored_copys_cut_is_of_storage(found):
    text = "\n... command output truncated for persistence ...\n".join(["x" * 3000] * 2)
    ended = event("item_completed", item={"type": "CommandExecution", "aggregated_output": text})
    assert pick(found(rollout(ended), "truncation"), "value", "layer") == [(None, "storage")]


def test_a_compaction_summary_is_no_claim(found):
    text = "So far the web view stopped at L77."
    summary = {**message("assistant", text, phase="final_answer"), "metadata": {"compaction_output": True}}
    assert (
        found(rollout(prompt("Go")) + jsonl(summary, event("task_complete", last_agent_message=text))) == []
    )


def test_a_partial_answer_is_part_of_the_answer(tmp_path):
    log = rollout(
        prompt("Go"), message("assistant", "Most of it", phase="partial_answer"), answer("The rest")
    )
    assert [each.text for each in read(save(tmp_path, log)).events if each.final] == [
        "Most of it",
        "The rest",
    ]


def test_a_saved_index_does_not_show_that_no_chunk_was_read(found):
    index = (
        "The article at https://example.com/a contains the following chunks\n- [Position: 0]\n- [Position: 1]"
    )
    assert pick(found(f"{index}\n\n===== CHUNK 0 =====\nWords\n"), "kind") == ["chunk_index"]
