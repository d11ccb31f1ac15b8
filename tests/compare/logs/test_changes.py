import json
import random

import pytest

import forensics
from forensics.compare.logs import log_changes
from forensics.transcripts import builder
from tests import logs

PAGE = "\n".join(f"Row {number} of the tide table reads {number * 7} cm" for number in range(60))
ANSWER = "The [tide table](https://example.com/tides) has sixty rows, and the last one reads 413 cm."


def turn(output=PAGE, command="curl -s https://example.com/tides", model="gpt-a", effort="low", call="c1"):
    context = logs.wrapped("turn_context", {"model": model, "effort": effort})
    work = logs.shell(output, command, call) if command else []
    return [*logs.prompt("Fetch the tide table."), context, *work, *logs.answer(ANSWER)]


@pytest.fixture
def differ(tmp_path):
    def differ(before, after):
        one, other = (
            logs.read(logs.save(tmp_path, text, name)) for text, name in ((before, "a"), (after, "b"))
        )
        return log_changes(one, other)

    return differ


def quoted(changes):
    return [(change.kind, change.before, change.after) for change in changes]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("reads 70 cm", "reads 79 cm", ("changed", "70", "79")),
        ("curl -s", "wget -s", ("changed", "curl", "wget")),
        ("Row 9 of the tide", "Row 9 of tide", ("removed", "the", "")),
        ("exec_command", "shell", ("changed", "exec_command", "shell")),
        ('tides\\"}', 'tides\\", \\"max_output_tokens\\": 50}', ("added", "", "max_output_tokens: 50")),
        ("gpt-a", "gpt-b", ("changed", "gpt-a", "gpt-b")),
        ('"low"', '"high"', ("changed", "low", "high")),
        ("/tides)", "/waves)", ("changed", "https://example.com/tides", "https://example.com/waves")),
        (
            "[tide table](https://example.com/tides)",
            "tide table",
            ("removed", "https://example.com/tides", ""),
        ),
    ],
)
def test_an_edit_is_quoted_with_its_line_in_both_logs(differ, old, new, expected):
    log = logs.rollout(turn())
    (change,) = differ(log, log.replace(old, new))
    assert quoted([change]) == [expected]
    assert old in log.splitlines()[change.before_source.line - 1]
    assert change.after_source.line == change.before_source.line
    assert {"comparable", "ordered"} <= set(change.proof)


def test_a_lost_truncation_marker_makes_the_diff_edited(tmp_path):
    log = logs.rollout(turn("head …900 tokens truncated… tail"))
    after = logs.save(tmp_path, log.replace("…900 tokens truncated…", ""), "b")
    comparison = forensics.diff(logs.save(tmp_path, log), after).comparison
    assert comparison.verdict == "edited"
    assert quoted(comparison.changes) == [("removed", "…900 tokens truncated…", "")]


def test_a_call_and_its_output_are_one_change(differ):
    whole, without = logs.rollout(turn()), logs.rollout(turn(command=None))
    assert quoted(differ(whole, without)) == [("removed", "curl -s https://example.com/tides", "")]
    assert quoted(differ(without, whole)) == [("added", "", "curl -s https://example.com/tides")]


def test_no_point_in_a_logs_growth_is_an_edit(differ):
    lines = logs.rollout(turn(), turn(model="gpt-b", call="c2"), turn("other", call="c3")).splitlines(True)
    for count in range(2, len(lines)):
        assert differ("".join(lines[:count]), "".join(lines)) == []


def test_a_later_turn_does_not_hide_another_model(differ):
    after = logs.rollout(turn(model="gpt-b"), turn(call="c2"))
    assert quoted(differ(logs.rollout(turn()), after)) == [("changed", "gpt-a", "gpt-b")]


def test_a_rolled_back_turn_may_be_erased(differ):
    before = logs.rollout(
        turn(), turn("gone", "ls", call="c2"), logs.event("thread_rolled_back", num_turns=1)
    )
    assert differ(before, logs.rollout(turn())) == []


def test_an_output_that_was_cut_for_storage_is_compared_where_it_was_kept(differ):
    stored = f"{PAGE[:500]}\n... command output truncated for persistence ...\n{PAGE[-500:]}"
    before = logs.rollout(turn())
    assert differ(before, logs.rollout(turn(stored))) == []
    edited = logs.rollout(turn(stored.replace("reads 7 cm", "reads 8 cm")))
    assert quoted(differ(before, edited)) == [("changed", "7", "8")]


def test_a_change_is_found_in_text_that_the_reader_did_not_keep(differ, monkeypatch):
    monkeypatch.setattr(builder, "KEPT_TOOL_TEXT", 100)
    log = logs.rollout(turn())
    assert differ(log, log + "\n") == []
    assert quoted(differ(log, log.replace("reads 350", "reads 351"))) == [("changed", "350", "351")]


def test_another_limit_on_what_the_model_was_sent_is_an_edit(differ):
    def log(limit):
        call, output = logs.shell(PAGE)
        return logs.rollout(
            logs.prompt("Read it."), call, {**output, "metadata": {"fallback_token_limit_override": limit}}
        )

    assert quoted(differ(log(100), log(200))) == [("changed", "100", "200")]


def test_what_cannot_be_proved_is_unclear(differ):
    log = logs.rollout(turn())
    damaged = log.replace('"function_call",', '"function_call,')
    other_session = log.replace("s-1", "s-2").replace("curl", "wget")
    assert [(each.kind, each.failed) for each in differ(log, damaged)] == [("unclear", "read")]
    assert [(each.kind, each.failed) for each in differ(log, other_session)] == [("unclear", "comparable")]


def test_arguments_in_another_order_are_no_change(differ):
    def log(arguments):
        call = logs.item("function_call", name="plot", call_id="c1", arguments=json.dumps(arguments))
        return logs.rollout(logs.prompt("Plot it."), call, logs.answer("Done."))

    assert differ(log({"x": 1, "y": 2}), log({"y": 2, "x": 1})) == []


def test_across_formats_only_a_replacement_counts(differ):
    def printed(command, output):
        items = [
            {"id": "i1", "type": "command_execution", "command": command, "aggregated_output": output},
            {"id": "i2", "type": "agent_message", "text": ANSWER},
        ]
        events = ({"type": "item.completed", "item": item} for item in items)
        return logs.jsonl({"type": "thread.started", "thread_id": "s-1"}, {"type": "turn.started"}, *events)

    command = "curl -s https://example.com/tides"
    before = logs.rollout(turn(logs.shell_output(PAGE, budget=200)))
    assert differ(before, printed(command, PAGE)) == []
    assert differ(before, printed(f"bash -lc '{command}'", PAGE)) == []
    assert quoted(differ(before, printed(command.replace("curl", "wget"), PAGE))) == [
        ("changed", "curl", "wget")
    ]
    assert quoted(differ(before, printed(command, PAGE.replace("s 14 ", "s 15 ")))) == [
        ("changed", "14", "15")
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_replaced_word_of_an_output_is_quoted_alone(differ, seed):
    words = PAGE.split(" ")
    at = random.Random(seed).choice([at for at, word in enumerate(words) if "\n" not in word])
    edited = " ".join([*words[:at], "ebb", *words[at + 1 :]])
    assert quoted(differ(logs.rollout(turn()), logs.rollout(turn(edited)))) == [("changed", words[at], "ebb")]
