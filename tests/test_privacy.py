"""Nothing leaves the machine, and no library leaves a file in the home folder.

No test here contacts a host, even if it fails.
"""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.drawing import chat_picture, save

STUDY = ROOT / "samples" / "study"
# The runtime reads its switch once, as it is imported, and its native code is beyond Python's audit hooks.
STAND_IN_RUNTIME = """
import os
with open(os.environ["SEEN"], "a") as seen:
    print(os.environ.get("ORT_DISABLE_TELEMETRY"), file=seen)
raise ImportError("a stand-in")
"""
# Every Python process loads this, workers included.
NO_NETWORK = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with open(os.environ["SEEN"], "a") as seen:
            print(event, arguments, file=seen)
        raise OSError("no network")
sys.addaudithook(refuse)
with open(os.environ["SEEN"], "a") as seen:
    print("watched", file=seen)
"""


def seen_by(module, code, folder, *arguments):
    """Runs Python with `code` as `module` and an empty home. Gives that code's notes, and the exit code."""
    (folder / "path" / module).mkdir(parents=True)
    (folder / "path" / module / "__init__.py").write_text(code)
    (folder / "home").mkdir()
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | {
        "HOME": str(folder / "home"),
        "USERPROFILE": str(folder / "home"),
        "FORENSICS_CACHE_DIR": str(folder / "cache"),
        "PYTHONPATH": f"{folder / 'path'}{os.pathsep}{ROOT}",
        "SEEN": str(folder / "seen"),
    }
    done = subprocess.run([sys.executable, *arguments], env=environment, cwd=folder, capture_output=True)
    return set((folder / "seen").read_text().splitlines()), done.returncode


@pytest.fixture(scope="module")
def telemetry_is_off(tmp_path_factory):
    """Shown with a stand-in, before any test here loads the real runtime."""
    shot = save(chat_picture(["One line of text."]), tmp_path_factory.mktemp("in") / "shot.png")
    ways = {
        "command": ["-m", "forensics", "ocr", shot],
        "doctor": ["-m", "forensics", "doctor"],
        "library": ["-c", f"import forensics; forensics.ocr({str(shot)!r})"],
    }
    for way, arguments in ways.items():
        seen, _ = seen_by("onnxruntime", STAND_IN_RUNTIME, tmp_path_factory.mktemp(way), *arguments)
        assert seen == {"1"}, way


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["audit", STUDY / "2-edited"], 1), (["extract", STUDY / "2-edited" / "rollout.jsonl"], 0)],
    ids=["audit", "extract"],
)
def test_a_real_run_asks_for_no_host_and_leaves_the_home_folder_empty(
    telemetry_is_off, arguments, code, tmp_path
):
    assert seen_by("sitecustomize", NO_NETWORK, tmp_path, "-m", "forensics", *arguments) == (
        {"watched"},
        code,
    )
    assert not list((tmp_path / "home").iterdir())
