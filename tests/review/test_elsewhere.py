"""Decisions that were made from another working folder."""

from pathlib import Path

import pytest

import forensics
from forensics.folders import cache_folder


@pytest.fixture
def file(study):
    (edit,) = forensics.diff(study / "one").review.open
    forensics.decide(study / "one", {edit.id: "same"})
    return Path("results/decisions.jsonl").resolve()


def test_every_command_names_the_file_that_it_did_not_follow(study, file, monkeypatch):
    assert forensics.diff(study / "one").notes == ()
    monkeypatch.chdir(study)
    run = study / "one"
    for result in (
        forensics.diff(run),
        forensics.audit(run),
        forensics.results(run, dry_run=True),
        forensics.decide(run, {}),
    ):
        assert [note.path for note in result.notes if "--decisions" in note.message] == [str(file)]
    assert (forensics.diff(run, decisions=file).notes, forensics.diff(study / "two").notes) == ((), ())


def test_a_file_above_the_study_is_found_on_another_machine_too(study, file, monkeypatch):
    (cache_folder() / "decisions-files").unlink()
    monkeypatch.chdir(study / "one")
    assert [note.path for note in forensics.diff(".").notes] == [str(file)]
