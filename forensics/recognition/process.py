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

_SETTINGS = {
    # One thread each, since there is a worker a core.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # The current folder may be the evidence, so it stays off the import path.
    "PYTHONSAFEPATH": "1",
    # If we are killed, multiprocessing's helper frees the pool's locks. It need not say so.
    "PYTHONWARNINGS": "ignore:resource_tracker",
}
_STARTING = threading.RLock()


@contextmanager
def starting_processes() -> Iterator[None]:
    """multiprocessing takes a new process's set-up from this one's state, so that is changed for a moment."""
    with _STARTING, ExitStack() as undo:
        for name in set(_SETTINGS) - set(os.environ):
            os.environ[name] = _SETTINGS[name]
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
        with starting_processes(), ExitStack() as undo:
            if sys.platform != "win32":
                # The child inherits this, so Ctrl-C cannot make it print a traceback before `run` begins.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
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
