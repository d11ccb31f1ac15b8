"""The `ocr` and `diff` commands, as a user or a script meets them."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from PIL import Image

from tests.command import COMMAND, run
from tests.conftest import ROOT
from tests.drawing import chat_picture, save

STUDY = ROOT / "samples" / "study"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and links")


def test_ocr_writes_text_json_and_an_overlay(tmp_path):
    shot = STUDY / "2-edited" / "shot-1.png"
    assert run("ocr", shot, "--out", tmp_path, "--overlay").returncode == 0
    assert "L305" in (tmp_path / "shot-1.txt").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "shot-1.json").read_text())["images"][0]["model_label"] == "GPT-5.5 Medium"
    with Image.open(tmp_path / "shot-1.overlay.png") as overlay, Image.open(shot) as original:
        assert overlay.size == original.size
        assert overlay.tobytes() != original.convert("RGB").tobytes()


def test_ocr_does_not_write_over_a_transcript(tmp_path):
    shot = save(chat_picture(["Some words on a screen."]), tmp_path / "run.png")
    (tmp_path / "run.txt").write_text("the transcript")
    done = run("ocr", shot, "--out", tmp_path)
    assert (done.returncode, (tmp_path / "run.txt").read_text()) == (2, "the transcript")
    assert "run.txt" in done.stderr


def test_without_tesseract_it_says_how_to_install_it(tmp_path):
    done = run("ocr", STUDY, "--engine", "tesseract", PATH=str(tmp_path))
    assert done.returncode == 2
    assert "brew install tesseract" in " ".join(done.stderr.split())


@pytest.mark.parametrize(("folder", "code"), [("1-untouched", 0), ("2-edited", 1), ("3-cascade", 0)])
def test_diff_of_a_run_folder(folder, code, tmp_path):
    done = run("diff", STUDY / folder, "--html", tmp_path / "page.html")
    assert done.returncode == code
    assert ("[-L305-] {+L385+}" in " ".join(done.stdout.split())) == bool(code)
    assert "data:image/" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_diff_with_tesseract_holds_the_same_standard(tesseract):
    done = run("diff", STUDY / "2-edited", "--engine", "tesseract", "--json")
    assert [change["kind"] for change in json.loads(done.stdout)["changes"]] == ["changed", "removed"]
    assert run("diff", STUDY / "1-untouched", "--engine", "tesseract").returncode == 0


def test_notes_and_earlier_output_in_a_run_folder_are_passed_over(tmp_path):
    folder = shutil.copytree(STUDY / "2-edited", tmp_path / "run")
    (folder / "notes.txt").write_text("Check this one again tomorrow.")
    run("ocr", folder, "--out", folder, "--overlay")
    done = run("diff", folder, "--json", "--html", folder / "page.html")
    assert (done.returncode, len(json.loads(done.stdout)["inputs"])) == (1, 2)
    assert "notes.txt" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([STUDY], "3 transcripts"),
        ([STUDY / "2-edited" / "shot-1.png"], "no transcript"),
        ([STUDY / "2-edited" / "rollout.jsonl"], "no screenshot"),
        ([STUDY / "2-edited", STUDY / "gone.jsonl"], "no such file"),
        ([STUDY / "2-edited", "--html", STUDY / "2-edited" / "rollout.jsonl"], "rollout.jsonl"),
    ],
)
def test_diff_that_cannot_run_exits_2_and_says_why(arguments, words):
    done = run("diff", *arguments, "--json")
    [problem] = json.loads(done.stdout)["problems"]
    assert done.returncode == 2
    assert words in f"{problem['path']} {problem['message']}"


def test_one_broken_screenshot_does_not_stop_a_diff(tmp_path):
    folder = shutil.copytree(STUDY / "1-untouched", tmp_path / "run")
    (folder / "shot-3.png").write_bytes((folder / "shot-1.png").read_bytes()[:500])
    done = run("diff", folder, "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (3, "unchanged")
    assert "shot-3.png" in done.stderr


def test_control_codes_in_a_transcript_stay_out_of_the_terminal(tmp_path):
    (tmp_path / "a.txt").write_text("one two three four five six seven eight nine")
    (tmp_path / "b.txt").write_text("one two three four \x1b]0;title\x07[bold]ten five six seven eight nine")
    done = run("diff", tmp_path / "a.txt", tmp_path / "b.txt")
    assert (done.returncode, "\x1b" in done.stdout, "[bold]ten" in done.stdout) == (1, False, True)


@posix_only
def test_a_loop_of_links_costs_nothing(tmp_path):
    shutil.copy(STUDY / "2-edited" / "shot-1.png", tmp_path)
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "self.png").symlink_to(tmp_path / "self.png")
    document = json.loads(run("ocr", tmp_path, "--json").stdout)
    assert (len(document["images"]), len(document["problems"])) == (1, 1)


@posix_only
def test_a_closed_pipe_is_no_crash():
    with subprocess.Popen(
        [*COMMAND, "ocr", STUDY], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
def test_ctrl_c_stops_cleanly_and_keeps_what_was_read(tmp_path):
    for number in range(30):
        lines = [f"Shot {number} has line {line} and some more words to read." for line in range(12)]
        save(chat_picture(lines), tmp_path / "shots" / f"{number}.png")
    readings = tmp_path / "cache" / "readings"
    with subprocess.Popen(
        [*COMMAND, "ocr", tmp_path / "shots", "--jobs", "1"],
        env={**os.environ, "FORENSICS_CACHE_DIR": str(readings.parent)},
        stderr=subprocess.PIPE,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(readings.glob("[0-9a-f]*")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read().startswith(b"Interrupted"), process.wait()) == (True, 130)
    assert 0 < len(list(readings.iterdir())) < 30
