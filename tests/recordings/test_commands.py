"""Recordings through the public operations: the sample, and a film of two runs."""

import json
import shutil

import pytest

import forensics
from benchmarks.filming import Film
from forensics import ReadOptions
from tests import logs
from tests.conftest import ROOT

SAMPLE = ROOT / "samples" / "recording"
ONE_JOB = ReadOptions(jobs=1)
PROMPT = "Fetch the harbour guide and report its size.\nTest ID: BL-2"
ANSWERS = {
    "first": "The view stopped at L305 of 1864 lines, before the appendix. About 24,600 characters came.",
    "second": "The view stopped at L412 of 1870 lines, before the appendix. About 31,950 characters came.",
}


def test_ocr_saves_the_key_frames_and_never_reads_them_back(tmp_path):
    shutil.copy(SAMPLE / "run.gif", tmp_path)
    for _ in range(2):
        document = forensics.ocr(tmp_path, out=tmp_path, options=ONE_JOB).to_dict()
        assert (document["images"], document["problems"]) == ([], [])
    [recording] = document["recordings"]
    saved = {path.name for path in (tmp_path / "run-frames").iterdir()}
    assert {f"{line['time']:08.3f}s.png" for line in recording["lines"]} <= saved
    assert "Total lines: 912  [vanished at 0:04.3]" in (tmp_path / "run.txt").read_text(encoding="utf-8")


def test_a_folded_card_gives_its_findings_and_the_timer_one_value():
    result = forensics.extract(SAMPLE / "run.gif", options=ONE_JOB)
    assert [run.is_recording for run in result.runs] == [True]
    findings = result.findings
    found = [(finding.kind, finding.value, finding.basis) for finding in findings]
    assert ("total_lines", 912, "observed") in found
    assert [value for kind, value, _ in found if kind in ("timer", "cutpoint")] == [6, 214]
    assert all(finding.source.time is not None for finding in findings)


def test_replaced_words_are_an_edit_with_both_moments(tmp_path):
    comparison = forensics.diff(SAMPLE, options=ONE_JOB, html=tmp_path / "page.html").comparison
    edit, *folds = comparison.changes
    assert (edit.kind, edit.before) == ("removed", "The rest was cut off, so I never saw the tolls.")
    assert edit.before_source.time < edit.replacement.time == 11.1
    assert [fold.kind for fold in folds] == ["panel_collapsed"] * 2
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "On screen from 0:11.1" in page
    assert 'id="timeline"' in page


def test_an_archive_with_the_earlier_wording_does_not_clear_the_later(tmp_path):
    log = (SAMPLE / "rollout.jsonl").read_text(encoding="utf-8")
    earlier = log.replace("The list of", "The rest was cut off, so I never saw the tolls. The list of")
    (tmp_path / "log.jsonl").write_text(earlier, encoding="utf-8")
    comparison = forensics.diff(SAMPLE / "run.gif", tmp_path / "log.jsonl", options=ONE_JOB).comparison
    assert (comparison.verdict, comparison.changes[0].kind) == ("edited", "added")


def test_nothing_is_cached_with_the_cache_off(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE_DIR", str(tmp_path / "cache"))
    film = Film().add("prose", "The view stopped at L305.").add("prose", "It ends there.", 1)
    shares = []
    options = ReadOptions(jobs=1, cache=False)
    result = forensics.ocr(
        film.save(tmp_path / "a.gif"), options=options, progress=lambda _, done, __: shares.append(done)
    )
    assert len(result.recordings[0].lines) == 2
    assert shares == sorted(shares)
    assert shares[-1] == 100
    assert not (tmp_path / "cache").exists()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, film = tmp_path_factory.mktemp("study"), Film()
    (folder / "logs").mkdir()
    for name, answer in ANSWERS.items():
        film.blocks = []
        film.hold(0.5).add("prompt", PROMPT).stream(answer, 25).hold(2)
        log = logs.rollout(logs.prompt(PROMPT), logs.answer(answer))
        (folder / "logs" / f"{name}.jsonl").write_text(log.replace("s-1", name), encoding="utf-8")
    film.save(folder / "films" / "both.gif")
    return folder


def test_a_study_gives_each_run_its_stretch(study, tmp_path):
    document = json.loads(forensics.audit(study, out=tmp_path, options=ONE_JOB).to_json())
    assert (document["unpaired"], document["problems"]) == ([], [])
    first, second = sorted(document["runs"], key=lambda run: run["transcript"])
    assert first["verdict"] == second["verdict"] == "unchanged"
    assert first["screenshots"] == second["screenshots"] == [str(study / "films" / "both.gif")]
    assert first["pairings"][0]["seconds"][1] < second["pairings"][0]["seconds"][0]


def test_a_diff_takes_the_run_that_the_transcript_has(study):
    comparison = forensics.diff(study / "films", study / "logs" / "second.jsonl", options=ONE_JOB).comparison
    assert comparison.verdict == "unchanged"
    assert "another chat" in [stretch.reason for stretch in comparison.not_compared]
