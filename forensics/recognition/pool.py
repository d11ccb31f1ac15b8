"""Spreads requests over worker processes. One that crashes or hangs costs its own request and no more.

The workers are plain child programs. Unlike multiprocessing they start alike on every system, and never
import the caller's script.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from forensics.recognition.options import ReadOptions

Message = dict[str, Any]

# -P keeps the current folder, which may be the evidence, off the import path.
WORKER = (sys.executable, "-P", "-m", "forensics.recognition.worker")
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
# More workers than this would take a laptop's memory for little gain, unless the user asks.
_MOST_WORKERS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_for(options: ReadOptions) -> int:
    return options.jobs or min(usable_cores(), _MOST_WORKERS)


def request_for(path: str, sha256: str, options: ReadOptions, threads: int = 1) -> Message:
    return {
        "path": path,
        "sha256": sha256,
        "engine": options.engine,
        "model_dir": options.model_dir and str(options.model_dir),
        "region": options.region,
        "threads": min(max(threads, 1), 4),
    }


class _Worker:
    def __init__(self, command: Sequence[str], seconds: float) -> None:
        self._command, self._seconds = command, seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._dismissed = False

    def ask(self, request: Message) -> Message:
        with self._lock:
            if self._dismissed:
                return {}
            process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(self._seconds, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            reply: Message = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            fault = f"took over {self._seconds:.0f} s" if watchdog.finished.is_set() else "crashed the reader"
            self._stop()
            return {"problem": {"message": f"reading it {fault}. Crop it to the conversation and try again."}}
        finally:
            watchdog.cancel()
        return reply

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = {**_ONE_THREAD, **os.environ}
        if str(home := Path(__file__).parents[2]) not in environment.get("PYTHONPATH", ""):
            environment["PYTHONPATH"] = os.pathsep.join(
                filter(None, [environment.get("PYTHONPATH"), str(home)])
            )
        errors = None if os.environ.get("FORENSICS_DEBUG") else subprocess.DEVNULL
        pipe = subprocess.PIPE
        return subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=errors, env=environment)

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError, ValueError), process:
                process.wait()

    def dismiss(self) -> None:
        self._dismissed = True
        self._stop()


def ask_all(
    requests: Sequence[Message], jobs: int, seconds: float, command: Sequence[str] = WORKER
) -> Generator[tuple[int, Message], None, None]:
    """Yields each request's index and reply as it comes. Closing the generator stops every worker."""
    waiting: queue.SimpleQueue[tuple[int, Message]] = queue.SimpleQueue()
    answered: queue.SimpleQueue[tuple[int, Message]] = queue.SimpleQueue()
    for item in enumerate(requests):
        waiting.put(item)

    def work(worker: _Worker) -> None:
        with suppress(queue.Empty):
            while True:
                index, request = waiting.get_nowait()
                try:
                    answered.put((index, worker.ask(request)))
                except OSError as error:
                    message = f"a worker cannot start ({error}). Try fewer with --jobs."
                    answered.put((index, {"fatal": {"message": message, "path": None}}))

    workers = [_Worker(command, seconds) for _ in range(min(jobs, len(requests)))]
    try:
        for worker in workers:
            threading.Thread(target=work, args=(worker,), daemon=True).start()
        for _ in requests:
            yield _next_reply(answered)
    finally:
        for worker in workers:
            worker.dismiss()


def _next_reply(answered: "queue.SimpleQueue[tuple[int, Message]]") -> tuple[int, Message]:
    # Windows delivers Ctrl-C only between waits.
    while True:
        with suppress(queue.Empty):
            return answered.get(timeout=0.2)
