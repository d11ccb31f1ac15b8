import json
import os
import shlex
import subprocess
import sys
from functools import partial

import pytest

from tests.command import home_at, run
from tests.custody.archive import Archive


@pytest.fixture
def doctor(tmp_path):
    """Runs the command as on a bare machine: no Tesseract, no vocabulary and no cache yet."""
    bare = {
        "PATH": "",
        "DISPLAY": "",
        "TIKTOKEN_CACHE_DIR": "",
        "FORENSICS_CACHE_DIR": str(tmp_path / "new" / "cache"),
    }
    return partial(run, "doctor", **bare, **home_at(tmp_path / "home"))


def checks_of(done):
    return {check["name"]: check for check in json.loads(done.stdout)["checks"]}


def broken_in(done):
    return {name: check for name, check in checks_of(done).items() if check["status"] == "broken"}


def test_missing_extras_get_a_remedy_and_are_no_problem(doctor, tmp_path):
    done = doctor("--json")
    checks = checks_of(done)
    assert {name: check["status"] for name, check in checks.items() if check["status"] != "ok"} == {
        **({"capture": "absent"} if sys.platform == "linux" or checks["capture"]["remedy"] else {}),
        "tesseract": "absent",
        "tokenizer": "absent",
        "logs": "absent",
    }
    assert done.returncode == 0
    assert "brew install tesseract" in checks["tesseract"]["remedy"]
    assert "--download-tokenizer" in checks["tokenizer"]["remedy"]
    assert checks["ppocr"]["details"]["onnxruntime"] == checks["libraries"]["details"]["onnxruntime"]
    assert list(tmp_path.iterdir()) == []


def test_the_log_folders_that_were_found_are_shown(doctor, tmp_path):
    day = tmp_path / "home/.codex/sessions/2026/07/01"
    day.mkdir(parents=True)
    (day / "rollout-a.jsonl").touch()
    (day / "notes.txt").touch()
    assert checks_of(doctor("--json"))["logs"]["details"] == {str(day.parents[2]): 1}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_hooks_line_works_without_our_path_and_from_another_folder(doctor, tmp_path):
    line = doctor(cwd=tmp_path).stdout.splitlines()[-1]
    assert shlex.split(line)[-4:] == [str(tmp_path / "results/sealed"), "||", "exit", "0"]
    event = json.dumps({"transcript_path": str(Archive(tmp_path).write())})
    subprocess.run(line, shell=True, input=event.encode(), env={"PATH": "", "HOME": str(tmp_path)}, cwd="/")
    assert len(list(tmp_path.glob("results/sealed/files/*/*"))) == 1


def test_tesseract_is_really_tried(doctor, tesseract, tmp_path):
    assert checks_of(doctor("--json", PATH=os.environ["PATH"]))["tesseract"]["status"] == "ok"
    broken = broken_in(doctor("--json", PATH=os.environ["PATH"], TESSDATA_PREFIX=str(tmp_path)))
    assert list(broken) == ["tesseract"]
    assert "English data" in broken["tesseract"]["remedy"]


def test_each_broken_part_is_named_and_the_rest_is_still_tried(doctor, tmp_path):
    (tmp_path / "rec.onnx").write_text("no model")
    folders = ("--model-dir", tmp_path, "--tokenizer-dir", tmp_path)
    done = doctor("--json", *folders, FORENSICS_CACHE_DIR=str(tmp_path / "rec.onnx" / "cache"))
    broken = broken_in(done)
    assert (done.returncode, list(broken)) == (3, ["ppocr", "tokenizer", "cache"])
    assert all(str(tmp_path) in check["found"] for check in broken.values())
    assert "--model-dir" in broken["ppocr"]["remedy"]
    assert "FORENSICS_CACHE_DIR" in broken["cache"]["remedy"]


def test_a_library_that_does_not_load_is_named_with_its_error(doctor, tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    done = doctor(PYTHONPATH=str(tmp_path), COLUMNS="200")
    assert done.returncode == 3
    assert "cv2 does not load (libGL.so.1" in done.stdout
    assert "fresh virtual environment" in done.stdout


def test_a_second_opencv_is_found(doctor, tmp_path):
    record = tmp_path / "opencv_python-4.9.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: opencv-python\nVersion: 4.9.0\n")
    remedy = broken_in(doctor("--json", PYTHONPATH=str(tmp_path)))["libraries"]["remedy"]
    assert remedy.startswith("pip uninstall opencv-python opencv-python-headless,")
