"""Runs a function over jobs in worker processes. A job that crashes or hangs costs itself and no more.

multiprocessing would run the caller's script again in each worker, and cannot stop a single job.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from forensics.errors import ForensicsError, InputError
from forensics.recognition.options import ReadOptions

Job = TypeVar("Job")
Result = TypeVar("Result")
Report = Callable[[float], None]
"""Takes the share of a job that is done."""

# More workers than this would take a laptop's memory for little gain, unless the user asks.
_MOST_WORKERS = 8
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.2
# There is a worker a core.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
_REMEDY = "Crop it to the conversation and try again."


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a job gave no result, worded to follow the name of its file."""

    message: str


def workers_for(options: ReadOptions) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return options.jobs or min(cores, _MOST_WORKERS)


def attempt(function: Callable[[Job, Report], Result], job: Job, report: Report) -> Result | Failure:
    """A fault of the job's own file is its Failure. Any other ForensicsError stops them all."""
    try:
        return function(job, report)
    except InputError as error:
        return Failure(error.message)
    except Exception as error:
        if isinstance(error, ForensicsError) or os.environ.get("FORENSICS_DEBUG"):
            raise
        return Failure(f"reading it crashed the reader ({type(error).__name__}: {error}). {_REMEDY}")


def run_jobs(
    function: Callable[[Job, Report], Result],
    jobs: Sequence[Job],
    *,
    workers: int,
    seconds: float,
    progress: Callable[[Job, float], None] = lambda job, share: None,
) -> Generator[tuple[Job, Result | Failure], None, None]:
    """Yields each job with its outcome as it finishes. Closing the generator stops the workers.

    `function` is defined at the top of a module, or is a `partial` of one that is.
    """
    everyone = [_Worker() for _ in range(min(workers, len(jobs)))]
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    news: queue.SimpleQueue[tuple[Job, str, Any]] = queue.SimpleQueue()

    def run(job: Job) -> None:
        worker = idle.get()
        try:
            news.put(
                (
                    job,
                    "done",
                    worker.run(function, job, seconds, lambda share: news.put((job, "share", share))),
                )
            )
        except Exception as error:
            news.put((job, "error", error))
        idle.put(worker)

    threads = ThreadPoolExecutor(max(len(everyone), 1))
    try:
        for worker in everyone:
            idle.put(worker)
        left = len([threads.submit(run, job) for job in jobs])
        while left:
            with suppress(queue.Empty):
                job, kind, value = news.get(timeout=_WAIT_SECONDS)
                if kind == "error":
                    raise value
                if kind == "share":
                    progress(job, value)
                else:
                    left -= 1
                    yield job, value
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in everyone:
            worker.stop(for_good=True)
        threads.shutdown()


class _Worker:
    """A process that keeps its engines from job to job. After a crash, the next job starts another."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_finished = False
        self._lock = threading.Lock()

    def run(self, function: object, job: object, seconds: float, report: Report) -> object:
        process, limit = self._started(), threading.Timer(seconds, self.stop)
        assert process.stdin and process.stdout
        limit.start()
        try:
            pickle.dump((function, job), process.stdin)
            process.stdin.flush()
            while (message := pickle.load(process.stdout))[0] == "share":
                report(message[1])
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            is_stopped = self._process is None
            self.stop()
            cause = f"took over {seconds:.0f} s" if is_stopped else "crashed the reader"
            return Failure(f"reading it {cause}. {_REMEDY}")
        finally:
            limit.cancel()
        if message[0] == "error":
            raise message[1]
        return message[1]

    def stop(self, *, for_good: bool = False) -> None:
        with self._lock:
            process, self._process = self._process, None
            self._is_finished |= for_good
        if process:
            with suppress(OSError), process:
                process.kill()

    def _started(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_finished:
                raise ForensicsError("the workers were stopped.")
            try:
                self._process = self._process or subprocess.Popen(
                    # The current folder may be the evidence, and -P keeps it off the import path.
                    [sys.executable, "-P", "-m", "forensics.recognition.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if os.environ.get("FORENSICS_DEBUG") else subprocess.DEVNULL,
                    env={**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                )
            except OSError as error:
                remedy = "Try fewer with --jobs, or run forensics doctor."
                raise ForensicsError(f"the workers cannot run ({error}). {remedy}") from error
            return self._process
