"""Reads a batch of screenshots: from the cache where it can, else in worker processes."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from forensics import limits
from forensics.inputs.files import InputFile
from forensics.labels import Labels
from forensics.model.progress import Progress, no_progress
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.recognition.cache import Cache
from forensics.recognition.installed import engine_versions
from forensics.recognition.options import ReadOptions, labels_for
from forensics.recognition.pool import Failure, Report, attempt, run_jobs, workers_for
from forensics.recognition.recording_batch import read_recordings

__all__ = ["engine_versions", "read_screens"]

# Starting a worker takes as long as reading this many.
_MOST_WITHOUT_WORKERS = 2


def read_screens(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None = None
) -> tuple[list[Screen], list[Problem]]:
    """A screen or a problem for each screenshot, in the files' order, then each recording's key frames."""
    screens, problems = _read_screenshots(
        [file for file in files if not file.is_recording], options, progress or no_progress
    )
    recordings, faults = read_recordings([file for file in files if file.is_recording], options, progress)
    return screens + [frame for recording in recordings for frame in recording.frames], problems + faults


def _read_screenshots(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress
) -> tuple[list[Screen], list[Problem]]:
    if not files:
        return [], []
    cache = Cache(options)
    distinct = {file.sha256: file for file in files}
    screens = {digest: screen for digest in distinct if (screen := cache.get(Screen, digest, options.region))}
    # Large files first, so that no worker is left alone with one at the end.
    missing = sorted(
        (file for file in distinct.values() if file.sha256 not in screens), key=lambda file: -file.size
    )
    failures: dict[str, str] = {}
    progress("Reading screenshots", len(screens), len(distinct))
    with closing(_outcomes(missing, options)) as outcomes:
        for file, outcome in outcomes:
            if isinstance(outcome, Failure):
                failures[file.sha256] = outcome.message
            else:
                cache.put(outcome, file.sha256, options.region)
                screens[file.sha256] = outcome
            progress("Reading screenshots", len(screens) + len(failures), len(distinct))
    return (
        [replace(screens[file.sha256], path=file.path) for file in files if file.sha256 in screens],
        [Problem(file.path, failures[file.sha256]) for file in files if file.sha256 in failures],
    )


def _outcomes(
    files: Sequence[InputFile], options: ReadOptions
) -> Generator[tuple[InputFile, Screen | Failure], None, None]:
    read = partial(_read, options, labels_for(options))
    if len(files) <= _MOST_WITHOUT_WORKERS:
        return ((file, attempt(read, file, lambda share: None)) for file in files)
    return run_jobs(read, files, workers=workers_for(options), seconds=limits.IMAGE_SECONDS)


def _read(options: ReadOptions, labels: Labels, file: InputFile, report: Report) -> Screen:
    from forensics.inputs.images import moment_of, open_colours
    from forensics.recognition.engines.loading import engine_for
    from forensics.screens.analysis import read_picture

    screen = read_picture(open_colours(file.path, file.sha256), engine_for(options), labels, options.region)
    return replace(screen, sha256=file.sha256, moment=moment_of(file.path))
