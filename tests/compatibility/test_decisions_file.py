"""A decisions file of version 1, with the invented study that it was made on. Never write either again."""

import json
from pathlib import Path

import forensics
from forensics.cli import app

FOLDER = Path(__file__).with_name("review")


def test_every_decision_still_applies():
    result = forensics.audit(FOLDER / "study", decisions=FOLDER / "decisions.jsonl")
    assert (result.review.open, result.review.lapsed, result.review.unrelated, result.problems) == (
        [],
        (),
        0,
        (),
    )
    runs = {"/".join(Path(run.path).parts[-2:]): run for run in result.all_runs}
    assert {name: (run.unreviewed_verdict, run.verdict) for name, run in runs.items()} == {
        "one/log.jsonl": ("edited", "unchanged"),
        "thin/log.jsonl": ("inconclusive", "inconclusive"),
        "logs/first.jsonl": ("no_screenshots", "no_screenshots"),
        "logs/second.jsonl": ("unchanged", "unchanged"),
        "pile/smudged.png": ("no_transcript", "no_transcript"),
    }
    assert runs["pile/smudged.png"].facts.cutpoint_line == 683
    first = result.to_dict()["review"]["questions"][0]["decision"]
    assert (first["answer"], first["note"]) == ("same", "Invented, like the study: nobody looked.")


def test_a_new_decision_has_every_field_of_version_1(tmp_path):
    run, file = FOLDER / "study/one", tmp_path / "decisions.jsonl"
    forensics.decide(run, {forensics.diff(run).comparison.changes[0].id: "edit"}, decisions=file)
    written, pinned = (json.loads(each.read_bytes().splitlines()[0]) for each in (file, FOLDER / file.name))
    assert written.keys() >= pinned.keys()
    assert all(written[key] == pinned[key] for key in ("forensics_decision", "asked", "answer", "files"))


def test_no_flag_is_lost():
    commands = app.commands
    flags = {name: {flag for each in commands[name].params for flag in each.opts} for name in commands}
    assert flags["review"] >= {
        "--decide",
        "--note",
        "--list",
        "--diff",
        "--no-browser",
        "--decisions",
        "--json",
    }
    assert all("--decisions" in flags[name] for name in ("diff", "audit", "results"))
