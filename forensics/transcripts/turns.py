"""Whether a log's last turn has ended."""

from typing import Literal

from forensics.model.conversation import Conversation
from forensics.transcripts.formats import JSONL_FORMATS, load

TurnState = Literal["running", "paused", "ended"]
"""`paused` is for formats that do not log a turn's end: the agent spoke last, and may yet go on."""

_ACTIVITY = ("prompt", "prose", "reasoning", "tool_call", "tool_output")


def turn_state(log: Conversation) -> TurnState:
    events = [event for event in log.events if event.kind in _ACTIVITY and not event.stored]
    if not events or any("last line is incomplete" in problem.message for problem in log.problems):
        return "running"
    turn, last = log.turns[-1] if log.turns else None, events[-1]
    if turn and turn.finished is not None:
        # A turn that was stopped or failed has the source of the record that ended it.
        was_stopped = turn.index == last.turn and (turn.source.line or 0) > (last.source.line or 0)
        return "ended" if turn.finished or was_stopped or turn.seconds is not None else "running"
    # An export is written once.
    if all(form.name != log.format for form in load(JSONL_FORMATS)):
        return "ended"
    return "paused" if last.kind == "prose" else "running"
