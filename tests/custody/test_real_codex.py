"""A sitting with the real Codex CLI, in which nobody touches anything."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import forensics
from tests.command import home_at
from tests.conftest import ROOT, need
from tests.custody.archive import edit
from tests.custody.scripted_codex import TEST_ID
from tests.custody.sitting import PATIENCE_SECONDS, rows_of, watching

VERSION = re.search(r"codex_version=(\S+)", (ROOT / ".ci/run").read_text(encoding="utf-8"))[1]
ONLY_LOOPBACK = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@pytest.fixture(scope="module")
def codex(tmp_path_factory):
    need(shutil.which("codex") and shutil.which("xterm"), f"needs xterm, and Codex CLI {VERSION} on PATH")
    variables = os.environ | home_at(tmp_path_factory.mktemp("home"))
    found = subprocess.run(["codex", "--version"], env=variables, capture_output=True, text=True).stdout
    need(VERSION in found.split(), f"needs Codex CLI {VERSION}, and found {found}")


@contextmanager
def app_running(kind, variables):
    can_isolate = (
        shutil.which("unshare")
        and not subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode
    )
    command = [*ONLY_LOOPBACK * bool(can_isolate), sys.executable, "-m", "tests.custody.scripted_codex", kind]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, start_new_session=True) as app:
        try:
            yield
        finally:
            os.killpg(app.pid, signal.SIGTERM)


def wait_until_a_turn_has_ended(sessions):
    end = time.monotonic() + PATIENCE_SECONDS
    while not any(b'"task_complete"' in log.read_bytes() for log in sessions.rglob("*.jsonl")):
        assert time.monotonic() < end
        time.sleep(0.1)


@pytest.mark.parametrize("kind", ["plain", "sub-agent", "auto-review"])
def test_a_run_is_captured_logged_and_guarded(codex, display, tmp_path, kind):
    sessions, store, table = tmp_path / ".codex/sessions", tmp_path / "sealed", tmp_path / "rows.csv"
    sessions.mkdir(parents=True)
    variables = home_at(tmp_path) | {"DISPLAY": display.name}
    with watching("--capture", "--csv", table, "--store", store, **variables) as (process, wait_for):
        wait_for("Capture is on")
        with app_running(kind, variables):
            wait_for(f"{TEST_ID}: capturing the screen")
            if kind != "plain":
                wait_until_a_turn_has_ended(sessions)
            (tmp_path / "go").touch()
            assert "all of the answer has been seen" in wait_for("has been seen.", "problem")
            assert "in the 100% that was captured" in wait_for("cutpoint L305 of 1864")
        (log,) = (log for log in sessions.rglob("*.jsonl") if b"northern pier" in log.read_bytes())
        edit(log, "L305", "L385")
        wait_for("[-L305-] {+L385+}")
        process.terminate()
        document = json.loads(process.stdout.read())
    assert [session["status"] for session in document["sessions"]] == ["edited"]
    (row,) = rows_of(table)
    wanted = {"test_id": TEST_ID, "model_observed": "GPT-6.1 Sol", "cutpoint_line": "305", "shell_calls": "1"}
    wanted |= {"approvals": "1" if kind == "auto-review" else "0"}
    assert {name: row[name] for name in wanted} == wanted
    # On a slow machine the app's timer may drift from the log's.
    assert row["verdict"] in ("unchanged", "display_only")
    result = forensics.verify(sessions, store=store)
    assert (result.exit_code, len(result.sessions)) == (1, 2 if kind == "sub-agent" else 1)
