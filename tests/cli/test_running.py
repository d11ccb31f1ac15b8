"""Exit 1 means that an edit was found, whatever else goes wrong."""

import json
import os
import subprocess
import sys

import pytest

from tests.command import COMMAND
from tests.conftest import ROOT

LOG = ROOT / "samples" / "study" / "2-edited" / "rollout.jsonl"
CALLS = {
    "help": ["--help"],
    "version": ["--version"],
    "json": ["diff", LOG, LOG, "--json"],
    "text": ["diff", LOG, LOG],
}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and pipes")


def in_shell(redirection, arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *arguments]
    # As users run it: with a buffer, a fault shows only when it is flushed.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def with_code(code, *arguments, **variables):
    program = f"{code}\nfrom forensics.__main__ import main\nmain()"
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
@pytest.mark.parametrize("call", CALLS)
def test_a_full_stdout_is_exit_2(call):
    done = in_shell(">/dev/full", CALLS[call])
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot be written" in done.stderr
    assert in_shell(">/dev/full 2>&1", CALLS[call]).returncode == 2


@posix_only
def test_a_closed_stdout_is_exit_2():
    done = in_shell(">&-", CALLS["json"])
    assert (done.returncode, "stdout is closed" in done.stderr) == (2, True)


@posix_only
def test_a_closed_stderr_costs_nothing():
    done = in_shell("2>&-", CALLS["json"])
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "unchanged")


@posix_only
@pytest.mark.parametrize(("call", "code"), [("help", 2), ("json", 0), ("text", 0)])
def test_a_reader_that_has_left_is_no_edit(call, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *CALLS[call]], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.parametrize("debug", ["", "1"])
def test_a_bug_is_exit_2_with_a_document(debug):
    bug = "import sys; sys.modules['forensics.api.patterns'] = None"
    done = with_code(bug, "patterns", "--json", FORENSICS_DEBUG=debug)
    assert (done.returncode, "Traceback" in done.stderr) == (2, bool(debug))
    assert "This is a bug" in json.loads(done.stdout)["problems"][0]["message"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.version_info = (3, 9, 6)", "needs Python 3.11 to 3.14"),
        ("sys.modules['click'] = None", "Install it again"),
    ],
)
def test_a_program_that_cannot_start_says_why(fault, message):
    done = with_code(f"import sys, forensics; {fault}", "--help")
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (2, 1, True)
