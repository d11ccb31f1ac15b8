"""`forensics audit` and `forensics results`, run as a user runs them, on the samples."""

import csv
import json
import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.command import run

TYPED = (
    "test_id;model_observed;model_intelligence_level;output_chars;truncation_point;notes\r\n"
    'BL-1;GPT-5.6-Luna;High;007;;"mine, and it’s fine"\r\n'
)


@pytest.fixture
def study(tmp_path, pytestconfig):
    return shutil.copytree(pytestconfig.rootpath / "samples/study", tmp_path / "study")


@pytest.fixture
def pile(study):
    """The samples with nothing in a name or a folder to say which screenshot is whose."""
    (study / "pile").mkdir()
    for number, path in zip((50, 10, 30, 20, 40), sorted(study.glob("*/*.png")), strict=True):
        path.rename(study / "pile" / f"IMG_{number}.png")
    return study


@pytest.fixture
def forensics(tmp_path):
    return partial(run, cwd=tmp_path)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_an_audit_shows_the_edit_exits_1_and_names_its_report(forensics, study, tmp_path):
    done = forensics("audit", study)
    assert (done.returncode, done.stderr) == (1, "")
    assert "[-L305-] {+L385+}" in done.stdout
    assert (tmp_path / done.stdout.splitlines()[-1].removeprefix("Report: ")).is_file()


def test_a_pile_of_screenshots_is_paired_by_what_it_shows(forensics, pile):
    runs = json.loads(forensics("audit", pile, "--json").stdout)["runs"]
    assert {
        run["test_id"]: (run["verdict"] == "edited", [Path(path).stem for path in run["screenshots"]])
        for run in runs
    } == {
        "BL-1": (False, ["IMG_10", "IMG_50"]),
        "SC-2": (True, ["IMG_30"]),
        "OP-4": (False, ["IMG_20", "IMG_40"]),
    }


def test_an_untouched_study_exits_0_and_with_an_unpaired_screenshot_3(forensics, study):
    assert forensics("audit", study / "1-untouched").returncode == 0
    stray = study / "3-cascade" / "shot-2.png"
    done = forensics("audit", study / "1-untouched", stray, "--json")
    assert (done.returncode, json.loads(done.stdout)["unpaired"]) == (3, [str(stray)])
    assert f"{stray}: is unpaired" in done.stderr


@pytest.mark.parametrize("command", ["audit", "results"])
def test_with_no_run_it_exits_2_and_writes_nothing(forensics, tmp_path, command):
    done = forensics(command, "nowhere", "--json")
    assert (done.returncode, json.loads(done.stdout)["problems"][0]["path"]) == (2, "nowhere")
    assert not list(tmp_path.iterdir())


def test_a_merge_says_what_it_fills_appends_and_keeps(forensics, study, tmp_path):
    typed = tmp_path / "typed.csv"
    typed.write_bytes(TYPED.encode("cp1252"))
    dry = forensics("results", study, "--csv", typed, "--dry-run")
    assert (typed.read_bytes().decode("cp1252"), len(list(tmp_path.iterdir()))) == (TYPED, 2)
    done = forensics("results", study, "--csv", typed)
    for said in ("truncation_point = web view stopped at L142", 'kept "007"', "1 filled, 2 appended"):
        assert (said in dry.stdout, said in done.stdout) == (True, True)
    note = '"web view stopped at L142 of 388 lines; shell output lost 2290 tokens"'
    assert typed.read_bytes().decode("cp1252").startswith(TYPED.replace(";;", f";{note};"))
    assert (done.returncode, "differs in wording" in done.stderr) == (0, True)


def test_screenshots_get_a_row_which_their_transcript_later_completes(forensics, study, tmp_path):
    forensics("results", study / "2-edited" / "shot-1.png")
    (early,) = rows_of(tmp_path / "results/results.csv")
    assert (early["test_id"], early["cutpoint_line"], early["session_id"]) == ("SC-2", "305", "")
    done = forensics("results", study / "2-edited")
    (late,) = rows_of(tmp_path / "results/results.csv")
    assert (late["cutpoint_line"], late["flags"], bool(late["session_id"])) == ("385", "edited", True)
    assert "cutpoint_line = 385 (was 305)" in done.stdout
    forensics("results", study / "2-edited" / "shot-1.png")
    assert rows_of(tmp_path / "results/results.csv") == [late]


def test_what_forensics_wrote_into_a_study_never_comes_back_as_evidence(forensics, pile):
    def evidence():
        document = json.loads(forensics("audit", pile, "--out", pile / "report", "--json").stdout)
        return document["runs"], document["unpaired"], document["problems"]

    before = evidence()
    forensics("ocr", pile / "pile", "--out", pile / "pile", "--overlay")
    for name in ("findings.csv", "findings.json"):
        forensics("extract", pile / "2-edited", "--out", pile / "2-edited" / name)
    for part in ("1-untouched", "2-edited"):
        forensics("results", pile / part, "--csv", pile / "results.csv")
    assert len(list(pile.glob("*.bak"))) + len(list(pile.glob("pile/*.overlay.png"))) == 6
    assert evidence() == before
