"""A worker process. It starts alike on every system, says nothing, and never runs the caller's script."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from multiprocessing.context import SpawnContext, SpawnProcess

# One thread each, since there is a worker a core. The current folder may be the evidence, so it stays off
# the import path.
_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "PYTHONSAFEPATH")
_STARTING = threading.RLock()


@contextmanager
def starting_processes() -> Iterator[None]:
    """multiprocessing takes a new process's set-up from this one's state, so that is changed for a moment."""
    with _STARTING, ExitStack() as undo:
        for name in set(_SETTINGS) - set(os.environ):
            os.environ[name] = "1"
            undo.callback(os.environ.pop, name, None)
        # Under this name the main module is not imported again, so a script needs no main guard.
        main = sys.modules["__main__"]
        undo.callback(setattr, main, "__spec__", getattr(main, "__spec__", None))
        main.__spec__ = ModuleSpec("__main__", None)
        # A daemon, such as a worker of the caller's own pool, may have no children lest they outlive it.
        # Ours end when their pipe closes.
        caller = multiprocessing.current_process()
        undo.callback(setattr, caller, "daemon", caller.daemon)
        caller.daemon = False
        yield


class WorkerProcess(SpawnProcess):
    def start(self) -> None:
        with starting_processes():
            super().start()

    def run(self) -> None:
        # The parent handles Ctrl-C, and stops its workers itself.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Whatever a library prints must not land in the parent's JSON.
        if not os.environ.get("FORENSICS_DEBUG"):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.dup2(2, 1)
        import cv2

        cv2.setNumThreads(1)
        super().run()


class WorkerContext(SpawnContext):
    Process = WorkerProcess
