"""`forensics review` without its page."""

import json

import pytest

from tests.command import run
from tests.review import studies


@pytest.fixture
def review(tmp_path):
    studies.edited_run(tmp_path / "run")
    return lambda *arguments: run("review", "run", *arguments, cwd=tmp_path)


def only_id(review):
    (question,) = json.loads(review("--json").stdout)["review"]["questions"]
    return question["id"]


def test_a_listed_id_is_decided_and_diff_says_so(review, tmp_path):
    identifier, listed = only_id(review), review("--list")
    assert (listed.returncode, listed.stdout.split()[0]) == (3, identifier)
    assert "1 question open: forensics review --diff run" in run("diff", "run", cwd=tmp_path).stdout
    assert review("--decide", f"{identifier}=same", "--note", "looked twice").returncode == 0
    done = run("diff", "run", cwd=tmp_path)
    assert (done.returncode, "a person found no edit" in done.stdout) == (0, True)
    assert review("--list").returncode == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (["--decide", "nonesuch=same"], "no question about these files has the id nonesuch"),
        (["--decide", "ID=maybe"], "Give same, edit, unsure or open"),
        (["--decide", "ID"], "is not ID=ANSWER"),
        (["--decisions", "run/log.jsonl"], "is not a decisions file"),
    ],
)
def test_one_fault_records_nothing(review, tmp_path, fault, message):
    identifier, log = only_id(review), (tmp_path / "run/log.jsonl").read_bytes()
    done = review("--decide", f"{identifier}=same", *(part.replace("ID", identifier) for part in fault))
    assert (done.returncode, message in done.stderr) == (2, True)
    assert ((tmp_path / "results").exists(), (tmp_path / "run/log.jsonl").read_bytes()) == (False, log)
