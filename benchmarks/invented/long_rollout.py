"""A long invented rollout whose records have the sizes and proportions of real ones.

Real rollouts average 1.3 to 2.8 KB a record. About half of their bytes are tool output, and 2% are prose.
"""

import json
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.invented.archives import rollout
from benchmarks.invented.chat import Command, Fetch
from benchmarks.invented.wording import invent_chat

_COMMANDS_A_TURN = 16
_DISTINCT_TURNS = 40
_LONG_LINE_BYTES = 15_000_000
_OUTPUT_LINE = '    entry_{0} = lookup("section {0}", limit={1})  # “quoted” in the index\n'


def write_rollout(path: Path, size: int) -> Counter[str]:
    """Writes about `size` bytes, with one 15 MB line. Returns how many findings of some kinds it planted."""
    random = Random(1)
    turns = cycle([_turn(random) for _ in range(_DISTINCT_TURNS)])
    opening, planted = _turn(random, longest=_LONG_LINE_BYTES)
    with path.open("wb") as log:
        log.write(opening)
        while log.tell() < size:
            data, counts = next(turns)
            # Without its session record.
            log.write(data.partition(b"\n")[2])
            planted += counts
    return planted


def _turn(random: Random, longest: int = 0) -> tuple[bytes, Counter[str]]:
    """A rollout of one turn: a web view in code mode, then commands, a few of which are cut."""
    chat = invent_chat(random)
    sizes = [int(random.lognormvariate(7.8, 1.4)) for _ in range(_COMMANDS_A_TURN)]
    commands = [Command(f"sed -n '1,{size}p' page.txt", _output(size)) for size in sizes]
    commands += [Command("cat site.txt", _output(longest), token_budget=longest)] if longest else []
    turn = replace(chat.turns[0], steps=(*chat.turns[0].steps, *commands))
    lines = []
    for line in rollout(replace(chat, turns=(turn,)), code_mode=True).splitlines():
        lines.append(line)
        if '_call_output"' in line:
            lines += _between_calls(json.loads(line)["timestamp"], random)
    made = [step for step in turn.steps if isinstance(step, Command | Fetch)]
    counts = Counter(
        tool_call=len(made),
        cutpoint=sum(isinstance(step, Fetch) for step in made),
        truncation=sum(len(command.output) > 4 * command.token_budget for command in commands),
    )
    return "\n".join([*lines, ""]).encode(), counts


def _output(size: int) -> str:
    return "".join(_OUTPUT_LINE.format(line, size) for line in range(size // len(_OUTPUT_LINE) + 1))


def _between_calls(timestamp: str, random: Random) -> list[str]:
    """The usage figures and the encrypted reasoning that follow each output."""
    names = ("input", "cached_input", "output", "reasoning_output", "total")
    usage = {f"{name}_tokens": random.randrange(200_000) for name in names}
    info = {"total_token_usage": usage, "last_token_usage": usage, "model_context_window": 258_400}
    thought = {"type": "reasoning", "summary": [], "encrypted_content": random.randbytes(900).hex()}
    records = (("event_msg", {"type": "token_count", "info": info}), ("response_item", thought))
    return [json.dumps({"timestamp": timestamp, "type": kind, "payload": body}) for kind, body in records]
