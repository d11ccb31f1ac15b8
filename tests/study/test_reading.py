"""Which files become runs, and what one bad file costs. Pairing has tests of its own."""

import json
import shutil

import pytest

from benchmarks.invented.archives import cascade_markdown, pasted_text, rollout
from forensics.api.audit import audit
from forensics.api.results import results
from forensics.recognition.options import ReadOptions
from tests.study.builders import URL, chat, rewritten, save

FS_EVENT = {"timestamp": "2026-07-06T09:00:00Z", "event_type": "created", "src_path": "a", "test_id": "QA-1"}
NO_RUNS = {
    "fs-events.jsonl": json.dumps(FS_EVENT) + "\n",
    "audit.csv": "session,answers\nsession-1,1\n",
    "headers.txt": "HTTP/2 200\nx-cache: MISS\ncontent-length: 91877\n",
    "prompt.txt": f"Fetch this URL directly:\n{URL}\n\n1. Characters?\n2. Truncated?\n\nTest ID: QA-1\n",
    "page.html": "<!doctype html>\n<title>Locks</title>\n<p>The output was truncated at line 12.</p>\n",
    "QA-1-summary.md": (
        f"# Summary\n\nTest ID: QA-1\nURL: {URL}\n\n| Agent | Output chars | Tokens est. | Truncated |\n"
        "|---|---|---|---|\n| GPT-5.5 | 41,000 | 10,250 | yes |\n\nThe view stopped at L305.\n"
    ),
}


def names(paths):
    return [path.replace("\\", "/").rpartition("/")[2] for path in paths]


@pytest.mark.parametrize("name", NO_RUNS)
def test_a_studys_other_files_are_listed_and_make_no_run(tmp_path, name):
    save(tmp_path / "log.jsonl", chat(1))
    save(tmp_path / name, NO_RUNS[name])
    result = audit(tmp_path)
    assert names(run.transcript for run in result.runs) == ["log.jsonl"]
    assert (names(file.path for file in result.passed_over), result.exit_code) == ([name], 0)


def test_a_pasted_chat_with_a_test_and_a_report_is_a_run(tmp_path):
    save(tmp_path / "pasted.txt", pasted_text(chat(1)))
    (run,) = audit(tmp_path).runs
    assert (run.identity.test_id, run.identity.url, run.facts.cutpoint_basis) == ("QA-1", URL, "claimed")


@pytest.mark.parametrize("export", [rollout, cascade_markdown, pasted_text])
def test_a_second_record_of_a_run_is_no_second_run(tmp_path, export):
    save(tmp_path / "a.jsonl", chat(1))
    save(tmp_path / "b.txt", export(chat(1)))
    result = audit(tmp_path)
    assert (names(run.transcript for run in result.runs), result.problems) == (["a.jsonl"], ())


def test_two_sessions_are_two_runs_however_alike(tmp_path):
    for number in (2, 1):
        save(tmp_path / f"{3 - number}.jsonl", chat(number, seed=5))
    assert [run.identity.session_id for run in audit(tmp_path).runs] == ["session-1", "session-2"]


def test_a_thread_that_goes_on_in_a_second_file_is_one_run(tmp_path):
    first = chat(1)
    save(tmp_path / "b.jsonl", first)
    save(tmp_path / "a.jsonl", chat(2, session_id=first.session_id).with_turn(0, prompt="Once more."))
    (run,) = audit(tmp_path).runs
    assert names((run.transcript, *run.continuations)) == ["b.jsonl", "a.jsonl"]
    assert (run.identity.test_id, run.facts.web_calls) == ("QA-1", 2)


def test_two_copies_of_a_log_that_differ_are_a_problem(tmp_path):
    save(tmp_path / "a.jsonl", chat(1))
    save(tmp_path / "b.jsonl", rewritten(chat(1), "Yes.", "No."))
    result = audit(tmp_path)
    assert (len(result.runs), result.exit_code) == (1, 3)
    assert "differs from it" in result.problems[0].message


def test_an_unreadable_file_costs_only_itself(tmp_path):
    save(tmp_path / "log.jsonl", chat(1))
    (tmp_path / "empty.png").touch()
    (tmp_path / "junk.png").write_bytes(bytes(range(256)))
    result = audit([tmp_path, tmp_path / "missing"])
    assert (len(result.runs), result.exit_code) == (1, 3)
    assert names(problem.path for problem in result.problems) == ["empty.png", "missing", "junk.png"]


def test_a_screenshot_lost_during_the_audit_costs_only_its_runs_verdict(tmp_path, pytestconfig):
    edited = shutil.copytree(pytestconfig.rootpath / "samples/study/2-edited", tmp_path / "edited")
    save(tmp_path / "other/log.jsonl", chat(1))

    def lose_it(stage, *_):
        if stage == "Comparing runs":
            (edited / "shot-1.png").unlink(missing_ok=True)

    result = audit(tmp_path, out=tmp_path / "report", options=ReadOptions(cache=False), progress=lose_it)
    assert sorted(run.verdict for run in result.runs) == ["inconclusive", "no_screenshots"]
    assert (names(problem.path for problem in result.problems), result.exit_code) == (["shot-1.png"], 3)


def test_screenshots_alone_are_a_run_and_leave_every_listed_transcript_a_path(tmp_path, pytestconfig):
    shutil.copy(pytestconfig.rootpath / "samples/study/2-edited/shot-1.png", tmp_path)
    save(tmp_path / "logs/log.jsonl", chat(1))
    result = audit(tmp_path, out=tmp_path / "report")
    document = result.to_dict()
    assert names(run["transcript"] for run in document["runs"]) == ["log.jsonl"]
    assert [run["test_id"] for run in document["runs_without_transcript"]] == ["SC-2"]
    assert (result.to_dataframe()["test_id"].tolist(), result.exit_code) == (["QA-1", "SC-2"], 0)
    assert "SC-2" in (tmp_path / "report/index.html").read_text(encoding="utf-8")
    results(tmp_path, csv=tmp_path / "results.csv")
    assert ",SC-2," in (tmp_path / "results.csv").read_text(encoding="utf-8")


def test_a_transcript_rewritten_past_recognition_is_no_quiet_success(tmp_path, pytestconfig):
    (tmp_path / "shots").mkdir()
    shutil.copy(pytestconfig.rootpath / "samples/study/2-edited/shot-1.png", tmp_path / "shots")
    save(tmp_path / "logs/log.jsonl", chat(1, test="SC-2"))
    save(tmp_path / "logs/other.jsonl", chat(2))
    result = audit(tmp_path)
    assert (len(result.runs_without_transcript), result.exit_code) == (1, 3)
    assert "no screenshot for log.jsonl" in result.problems[0].message

    save(tmp_path / "forensics-runs.toml", '[[run]]\nscreenshots = ["shots"]\n')
    assert audit(tmp_path).exit_code == 0


def test_a_manifest_makes_any_text_a_run_and_names_it(tmp_path):
    save(tmp_path / "note.txt", "The web view stopped at L305 of 1864 lines.\n")
    save(tmp_path / "forensics-runs.toml", '[[run]]\ntranscript = "note.txt"\ntest_id = "QA-7"\n')
    (run,) = audit(tmp_path).runs
    assert (run.identity.test_id, run.facts.cutpoint_line) == ("QA-7", 305)


def test_runs_become_a_data_frame_in_which_nothing_unrecorded_is_zero(tmp_path):
    save(tmp_path / "1.jsonl", chat(1), code_mode=True)
    save(tmp_path / "2.jsonl", chat(2, answer="Done.", steps=()))
    result = audit(tmp_path)
    frame = result.to_dataframe().set_index("session_id")
    assert frame.loc["session-1", "cutpoint_line"] == result.runs[0].facts.cutpoint_line
    assert frame.loc["session-1", "tools_used"] == ("web.run", "curl")
    assert frame.loc["session-2", ["cutpoint_line", "cache_miss", "output_chars", "coverage"]].isna().all()
    assert (str(frame["cutpoint_line"].dtype), frame["started"].dt.hour.tolist()) == ("Int64", [9, 9])
    assert list(audit(tmp_path / "missing").to_dataframe()) == list(result.to_dataframe())
