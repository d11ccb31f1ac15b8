"""Runs a function over jobs in worker processes. A job that crashes or hangs costs itself and no more."""

import os
import pickle
import queue
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from forensics.errors import ForensicsError, InputError
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pebble import ProcessPool

Job = TypeVar("Job")
Result = TypeVar("Result")

# More workers than this would take a laptop's memory for little gain, unless the user asks.
_MOST_WORKERS = 8
# Windows delivers Ctrl-C only between waits.
_WAIT_SECONDS = 0.2
# How often pebble's threads look up. Its own 0.1 would delay the end of every command.
_POLL_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a job gave no result, worded to follow the name of its file."""

    message: str


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_for(options: ReadOptions) -> int:
    return options.jobs or min(usable_cores(), _MOST_WORKERS)


def run_jobs(
    function: Callable[[Job], Result], jobs: Sequence[Job], *, workers: int, seconds: float
) -> Generator[tuple[Job, Result | Failure], None, None]:
    """`Workers.run` in workers of its own. Closing the generator stops them."""
    with Workers(min(workers, len(jobs))) as pool:
        yield from pool.run(function, jobs, seconds=seconds)


class Workers:
    """Processes that last, with their engines, from the first job to the end of the `with` block."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: ProcessPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()

    def run(
        self,
        function: Callable[[Job], Result],
        jobs: Sequence[Job],
        *,
        seconds: float,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Job, Result | Failure]]:
        """Yields each job with its outcome as it finishes. `seconds` limits each call.

        `function` is defined at the top of a module, or is a `partial` of one that is. An InputError in it
        is that job's Failure; any other ForensicsError is raised here.
        """
        if not jobs:
            return
        pool = self._pool = self._pool or _start(self._count)
        finished: queue.SimpleQueue[tuple[Job, Future[Any]]] = queue.SimpleQueue()
        try:
            for job in jobs:
                # pebble unpickles under a lock that all workers share, and unpickling may import for long.
                future = pool.schedule(_call, [pickle.dumps((function, job))], timeout=seconds)
                future.add_done_callback(partial(lambda job, done: finished.put((job, done)), job))
        except (OSError, RuntimeError) as error:
            raise _cannot_start(error) from error
        for _ in jobs:
            job, done = _next_of(finished, pool, while_waiting)
            yield job, _outcome(done, seconds)


def _start(count: int) -> "ProcessPool":
    from pebble import CONSTS, ProcessPool

    from forensics.recognition.process import WorkerContext, starting_processes

    CONSTS.sleep_unit = _POLL_SECONDS
    try:
        # The pool's locks start a helper process, which needs the same care as a worker.
        with starting_processes():
            pool = ProcessPool(count, context=WorkerContext())
            # Asking starts it.
            if pool.active:
                return pool
    except OSError as error:
        raise _cannot_start(error) from error
    raise _cannot_start("they ended at once")


def _call(pickled: bytes) -> object:
    function, job = pickle.loads(pickled)
    return function(job)


def _next_of(
    finished: "queue.SimpleQueue[Result]", pool: "ProcessPool", while_waiting: Callable[[], None]
) -> Result:
    while pool.active:
        while_waiting()
        with suppress(queue.Empty):
            return finished.get(timeout=_WAIT_SECONDS)
    raise _cannot_start("they ended at once")


def _outcome(future: "Future[Result]", seconds: float) -> Result | Failure:
    from concurrent.futures import BrokenExecutor

    from pebble import ProcessExpired

    remedy = "Crop it to the conversation and try again."
    try:
        return future.result()
    except InputError as error:
        return Failure(error.message)
    except ForensicsError:
        raise
    except BrokenExecutor as error:
        raise _cannot_start(error) from error
    except TimeoutError:
        return Failure(f"reading it took over {seconds:.0f} s. {remedy}")
    except ProcessExpired:
        return Failure(f"reading it crashed the reader. {remedy}")
    except Exception as error:
        if os.environ.get("FORENSICS_DEBUG"):
            raise
        return Failure(f"reading it crashed the reader ({type(error).__name__}: {error}). {remedy}")


def _cannot_start(cause: object) -> ForensicsError:
    return ForensicsError(
        f"the workers cannot run ({cause}). Try fewer with --jobs, or run forensics doctor."
    )
