import pytest

from forensics.transcripts.turns import turn_state
from tests import logs


@pytest.mark.parametrize(
    ("records", "state"),
    [
        ([], "running"),
        (logs.shell("text"), "running"),
        (logs.answer("Done.")[:2], "running"),
        (logs.answer("Done."), "ended"),
        ([logs.event("turn_aborted")], "ended"),
        ([*logs.answer("Done."), logs.event("task_started")], "running"),
    ],
)
def test_when_a_turn_has_ended(read, records, state):
    assert turn_state(read(logs.rollout(logs.prompt("Go."), records))) == state


@pytest.mark.parametrize(
    "records",
    [
        (
            {"role": "user", "message": {"content": [{"type": "text", "text": "Go."}]}},
            {"type": "turn_ended", "status": "error"},
        ),
        ({"type": "user.message", "data": {"content": "Go."}}, {"type": "abort", "data": {}}),
        (
            {"type": "turn.started"},
            {"type": "item.completed", "item": {"type": "agent_message", "text": "Looking."}},
            {"type": "turn.failed"},
        ),
    ],
    ids=["cursor", "copilot-cli", "codex-exec"],
)
def test_a_turn_that_failed_has_ended(read, records):
    assert turn_state(read(logs.jsonl(*records[:-1]))) != "ended"
    assert turn_state(read(logs.jsonl(*records))) == "ended"
