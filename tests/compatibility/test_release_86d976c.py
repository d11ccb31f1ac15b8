"""A store, a decisions file and a history file as release 86d976c wrote them. Never write them again.

`watch` made the store and the rows from three invented chats: a private one, a test that was forked from its
first turn, and a second test. A person then typed into the first row.
"""

import shutil
from pathlib import Path

import pytest

import forensics
from tests.privacy.chats import PRIVATE, rows_of, text_under

HEAD = "8547b79e8364610dd9886e13042ad303a9813ad738dafeb89e38b183ce2271fa"


@pytest.fixture
def stored(home):
    folder = shutil.copytree(Path(__file__).with_name("86d976c"), home / "stored")
    (folder / "history.json").rename(folder / ".results.csv.history.json")
    (home / "logs").mkdir()
    for log in folder.glob("store/files/*/*"):
        shutil.copyfile(log, home / "logs" / log.name)
    return folder


def test_the_store_verifies_and_takes_new_seals(stored):
    ledger = (stored / "store/ledger.jsonl").read_bytes()
    forensics.seal(stored / "after.jsonl", store=stored / "store")
    assert (stored / "store/ledger.jsonl").read_bytes().startswith(ledger)
    result = forensics.verify("logs", store=stored / "store", head=HEAD)
    assert (result.problems, [each.status for each in result.sessions]) == (
        (),
        ["intact", "intact", "edited"],
    )


def test_the_store_opens_whole_but_its_private_chat_only_when_asked_for(stored):
    runs = forensics.audit(stored / "store", out="report").runs
    assert ([run.identity.test_id for run in runs], PRIVATE in text_under("report")) == (
        ["QA-1", "QA-2"],
        False,
    )
    assert len(forensics.audit(stored / "store", all_chats=True).runs) == 3


def test_the_history_tells_typed_cells_from_those_that_a_merge_may_mend(stored):
    before = rows_of(stored / "results.csv")
    assert forensics.results("logs", csv=stored / "results.csv").problems == ()
    assert (before[0]["output_chars"], before[1]["tokens_est"]) == ("24601", "13500")
    assert rows_of(stored / "results.csv") == [before[0], before[1] | {"tokens_est": ""}]


def test_the_decision_still_applies(stored):
    (before,) = Path("logs").glob("*3.jsonl")
    result = forensics.diff(before, stored / "after.jsonl", decisions=stored / "decisions.jsonl")
    assert (result.comparison.unreviewed_verdict, result.comparison.verdict) == ("edited", "unchanged")
