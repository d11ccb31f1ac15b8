"""Whatever is done to a log, it is read or refused by name, and its findings point into it."""

import json
from copy import deepcopy
from random import Random

import pytest

from forensics.api.extract import extract
from forensics.report.finding_words import describe
from tests.logs import OPEN, RULE, event, failure, rollout, save, script, shell, shell_output, view
from tests.transcripts.examples import EXAMPLES

ROUNDS = 40
WEB_TEXT = f"{view(range(3), 9)}\n{RULE}\n{failure('Cache miss')}"
SEEDS = EXAMPLES | {
    "code mode": rollout(
        script(OPEN, WEB_TEXT),
        shell(shell_output("word " * 40, budget=10)),
        event("web_search_end", results=[{"snippet": "Total lines: 5"}]),
        event("thread_rolled_back", num_turns=1),
    ),
    "saved output": f'web.run {{"open":[{{"ref_id":"a"}}]}}\n{WEB_TEXT}\n\n'
    "The article at a contains the following chunks\n- [Position: 0]\n\n"
    "Chunk content at position 0:\nNote that 5 bytes in this tool's output",
}
ODD_VALUES = (None, True, -1, 10**30, 1e999, "", "\ud800", "9" * 5000, [], [None], [[]], {}, {"type": []})
ODD_TEXT = (b"\n", b"\r", b"\x00", b"\xff", b"```\n", b"> ", b"9" * 5000, b"{", b'"', "²٣".encode(), b"\\")


def with_an_odd_value(value, random):
    if not value or not isinstance(value, dict | list) or random.random() < 0.15:
        return deepcopy(random.choice(ODD_VALUES))
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_an_odd_value(value[key], random)
    return value


def mutated(text, random):
    if text.startswith("{") and random.random() < 0.7:
        records = (
            [json.loads(line) for line in text.splitlines()] if text.endswith("\n") else [json.loads(text)]
        )
        for at in random.choices(range(len(records)), k=2):
            records[at] = with_an_odd_value(records[at], random)
        return "\n".join(map(json.dumps, records))
    data = text.encode()
    for _ in range(random.randint(1, 4)):
        start, other = random.randrange(len(data)), random.randrange(len(data))
        insert = random.choice((*ODD_TEXT, b" ", data[other : other + 80]))
        data = data[:start] + insert + data[start + random.choice((0, 1, 30)) :]
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_a_mangled_log_is_read_or_refused(tmp_path, name):
    random = Random(name)
    paths = [save(tmp_path, mutated(SEEDS[name], random), f"{number}.log") for number in range(ROUNDS)]
    result = extract(paths)
    accounted = {run.paths[0] for run in result.runs} | {problem.path for problem in result.problems}
    assert accounted == set(map(str, paths))
    assert all(describe(each) and (each.source.line or each.source.pointer) for each in result.findings)
    assert len(json.loads(result.to_json())["findings"]) == len(result.to_dataframe())
    assert result.to_csv().encode().count(b"\r\n") == len(result.findings) + 1
