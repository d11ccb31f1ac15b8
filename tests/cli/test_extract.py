import csv
import json
from functools import partial

import pytest

from tests.command import run
from tests.logs import OPEN, answer, prompt, rollout, save, script, shell, shell_output, view
from tests.transcripts.examples import EXAMPLES

LOG = rollout(
    prompt("Go"),
    script(OPEN, view(range(41), 312)),
    shell(shell_output("word " * 18_376, budget=10_000), "=curl \x1b[2J[bold]x"),
    answer("It stopped at L45.", duration_ms=41_900),
)


@pytest.fixture
def forensics(tmp_path):
    save(tmp_path, LOG, "run.jsonl")
    return partial(run, cwd=tmp_path, TIKTOKEN_CACHE_DIR="")


def test_the_summary_gives_all_three_numbers_and_keeps_claims_apart(forensics):
    done = forensics("extract", "run.jsonl")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "truncation observed tokens: 22,970 produced, 10,000 kept, 12,970 removed line 8" in rows
    assert "cutpoint observed stopped at L40 of 312 lines, https://example.com/guide line 6" in rows
    assert "cutpoint claimed stopped at L45 line 10" in rows
    assert done.returncode == 0


def test_filters_by_kind_and_basis(forensics):
    done = forensics("extract", "run.jsonl", "--kind", "cutpoint,timer", "--basis", "observed", "--json")
    assert [finding["value"] for finding in json.loads(done.stdout)["findings"]] == [40, 41]


def test_text_from_a_log_is_inert_in_the_terminal_and_in_a_spreadsheet(forensics, tmp_path):
    done = forensics("extract", "run.jsonl", "--all", "--out", "found.csv")
    assert "=curl \\x1b[2J[bold]x" in done.stdout
    with (tmp_path / "found.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["command"] for row in csv.DictReader(table) if row["command"]] == ["'=curl  [2J[bold]x"]


def test_a_bad_file_costs_itself_and_a_foreign_one_in_a_folder_is_a_note(forensics, tmp_path):
    save(tmp_path, "", "empty.txt")
    save(tmp_path, '{"name": "package"}', "package.json")
    done = forensics("extract", ".", "absent.jsonl", "--json")
    document = json.loads(done.stdout)
    assert [problem["path"] for problem in document["problems"]] == ["empty.txt", "absent.jsonl"]
    assert [note["path"] for note in document["notes"]] == ["package.json"]
    assert (done.returncode, len(document["runs"])) == (3, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.jsonl"], "no such file"),
        (["run.jsonl", "--kind", "cutpiont"], "Choose from app_row"),
        (["run.jsonl", "--out", "found.xlsx"], "must end in .csv or .json"),
        (["run.jsonl", "--tokenizer-dir", "."], "no intact"),
        (["chat.json", "--out", "chat.json"], "is one of the inputs"),
    ],
)
def test_what_cannot_run_exits_2_with_a_document(forensics, tmp_path, arguments, words):
    save(tmp_path, EXAMPLES["copilot-json"], "chat.json")
    done = forensics("extract", *arguments, "--json")
    assert words in json.loads(done.stdout)["problems"][0]["message"]
    assert done.returncode == 2


@pytest.mark.parametrize("name", ["found.csv", "found.json"])
def test_saving_into_the_folder_that_is_read_can_be_repeated(forensics, name):
    assert [forensics("extract", ".", "--out", name).returncode for _ in range(2)] == [0, 0]


def test_a_log_says_what_it_cannot_show(forensics, tmp_path):
    save(tmp_path, EXAMPLES["codex-rollout"], "hosted.jsonl")
    done = forensics("extract", "hosted.jsonl", "--kind", "cache_miss")
    assert "does not record what web calls returned" in done.stdout


def test_patterns_lists_and_checks_the_rules(forensics, tmp_path):
    done = forensics("patterns")
    assert (done.returncode, "codex.tokens-truncated" in done.stdout) == (0, True)
    save(tmp_path, '[[rule]]\nid = "mine.half"\n', "mine.toml")
    done = forensics("patterns", "--patterns", ".")
    assert (done.returncode, "mine.toml: rule mine.half lacks `kind`" in done.stderr) == (2, True)
