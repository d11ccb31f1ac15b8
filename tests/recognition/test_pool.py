"""A job that crashes or hangs costs only itself, and workers start from any program and leave no trace."""

import os
import signal
import subprocess
import sys

import pytest

from forensics import ForensicsError
from forensics.recognition.pool import Failure, run_jobs
from tests.conftest import ROOT
from tests.recognition.jobs import obey

IMPORTS = "from forensics.recognition.pool import run_jobs\nfrom tests.recognition.jobs import obey\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


def start(tmp_path, code, **settings):
    """Runs `code` as a script with no main guard, in a folder that holds a file named like a library."""
    script, evidence = tmp_path / "script.py", tmp_path / "evidence"
    script.write_text(IMPORTS + code)
    evidence.mkdir()
    (evidence / "signal.py").write_text("raise SystemExit('evidence was run')")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [sys.executable, script], cwd=evidence, env=environment, text=True, **pipes, **settings
    )


def test_a_crash_or_an_error_costs_one_job():
    orders = ["a", "crash", "b", "bad file", "bug", "c"]
    outcomes = dict(run_jobs(obey, orders, workers=1, seconds=600))
    assert [outcomes[order] for order in "abc"] == ["a", "b", "c"]
    assert "crashed" in outcomes["crash"].message
    assert "KeyError" in outcomes["bug"].message
    assert outcomes["bad file"] == Failure("bad file")


def test_a_hang_costs_one_job():
    outcomes = dict(run_jobs(obey, ["hang", "a"], workers=1, seconds=5))
    assert "took over 5 s" in outcomes["hang"].message
    assert outcomes["a"] == "a"


def test_a_job_reports_its_progress():
    heard = []
    list(run_jobs(obey, ["a"], workers=1, seconds=600, progress=lambda *news: heard.append(news)))
    assert heard == [("a", 0.5)]


def test_a_fault_that_is_not_the_files_stops_the_run():
    with pytest.raises(ForensicsError, match="bad model"):
        list(run_jobs(obey, ["bad model"], workers=1, seconds=600))


def test_a_worker_is_another_process_with_one_thread(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    outcomes = dict(run_jobs(obey, ["pid", "OPENBLAS_NUM_THREADS"], workers=1, seconds=600))
    assert (outcomes["OPENBLAS_NUM_THREADS"], outcomes["pid"] == os.getpid()) == ("1", False)


def test_a_script_without_a_main_guard_runs_once_and_hears_nothing_from_its_workers(tmp_path):
    script = start(tmp_path, "print('once', *dict(run_jobs(obey, ['a'], workers=1, seconds=600)))")
    assert script.communicate(timeout=120) == ("once a\n", "")


@posix_only
def test_the_callers_own_pool_may_call_it(tmp_path):
    code = (
        "import multiprocessing\n"
        "def read(order): return dict(run_jobs(obey, [order], workers=1, seconds=600))\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool: print(*pool.map(read, ['a']))"
    )
    assert start(tmp_path, code).communicate(timeout=120)[0] == "{'a': 'a'}\n"


@posix_only
def test_ctrl_c_stops_the_workers_quietly(tmp_path):
    code = (
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\ntry:\n"
        "    for _, pid in run_jobs(obey, ['pid', 'hang'], workers=1, seconds=600): print(pid, flush=True)\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    script = start(tmp_path, code, start_new_session=True)
    worker = int(script.stdout.readline())
    os.killpg(script.pid, signal.SIGINT)
    assert script.communicate(timeout=120) == ("stopped\n", "")
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
