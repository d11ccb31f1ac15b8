"""Reads a batch of screenshots: from the cache where it can, else in worker processes."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from forensics import limits
from forensics.inputs.files import InputFile
from forensics.model.progress import Progress, no_progress
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.recognition.cache import Cache
from forensics.recognition.installed import engine_versions
from forensics.recognition.options import ReadOptions
from forensics.recognition.pool import Failure, run_jobs, workers_for
from forensics.recognition.recording_batch import read_recordings
from forensics.recognition.worker import engine_for

__all__ = ["engine_versions", "read_screens"]


def read_screens(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None = None
) -> tuple[list[Screen], list[Problem]]:
    """A screen or a problem for each screenshot, in the files' order, then each recording's key frames."""
    screens, problems = _read_screenshots(
        [file for file in files if not file.is_recording], options, progress
    )
    recordings, faults = read_recordings([file for file in files if file.is_recording], options, progress)
    return screens + [frame for recording in recordings for frame in recording.frames], problems + faults


def _read_screenshots(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None
) -> tuple[list[Screen], list[Problem]]:
    if not files:
        return [], []
    cache = Cache(options)
    distinct = {file.sha256: file for file in files}
    screens = {
        digest: msgspec.convert(record, Screen)
        for digest in distinct
        if (record := cache.get(digest, options.region))
    }
    # Large files first, so that no worker is left alone with one at the end.
    missing = sorted(
        (file for file in distinct.values() if file.sha256 not in screens), key=lambda file: -file.size
    )
    workers = workers_for(options)
    failures: dict[str, str] = {}
    report = progress or no_progress
    report("Reading screenshots", len(screens), len(distinct))
    with ExitStack() as stack:
        # Tesseract reads a sheet of lines at once, so its reading of one depends on the others.
        is_shared = options.engine == "ppocr" and min(workers, len(missing)) > 1
        # With fewer files than workers, each takes several cores.
        read = partial(
            _read, options, workers // max(len(missing), 1), _scratch(stack) if is_shared else None
        )
        outcomes = run_jobs(read, missing, workers=workers, seconds=limits.IMAGE_SECONDS)
        for file, outcome in stack.enter_context(closing(outcomes)):
            if isinstance(outcome, Failure):
                failures[file.sha256] = outcome.message
            else:
                cache.put(replace(outcome, path=""), file.sha256, options.region)
                screens[file.sha256] = outcome
            report("Reading screenshots", len(screens) + len(failures), len(distinct))
    return (
        [replace(screens[file.sha256], path=file.path) for file in files if file.sha256 in screens],
        [Problem(file.path, failures[file.sha256]) for file in files if file.sha256 in failures],
    )


def _scratch(stack: ExitStack) -> Path | None:
    """It only saves time, so a full disk is no fault."""
    with suppress(OSError):
        return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
    return None


def _read(options: ReadOptions, threads: int, shared: Path | None, file: InputFile) -> Screen:
    """Runs in a worker, so the parent never loads OpenCV."""
    from forensics.recognition.shared_lines import SharedLines
    from forensics.screens.analysis import read_screen

    engine = engine_for(options, threads)
    return read_screen(
        file.path, file.sha256, SharedLines(engine, shared) if shared else engine, options.region
    )
