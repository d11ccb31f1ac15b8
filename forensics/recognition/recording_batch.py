"""Reads a batch of recordings: from the cache where it can, else each in a worker process."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from forensics import limits
from forensics.inputs.files import InputFile
from forensics.labels import Labels
from forensics.model.progress import Progress, no_progress
from forensics.model.recording import Recording
from forensics.model.screen import Screen
from forensics.model.source import Box, Problem
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions, labels_for
from forensics.recognition.pool import Failure, Report, run_jobs, workers_for

if TYPE_CHECKING:
    from forensics.screens.geometry.ink import Pixels

RECORDINGS_STAGE = "Reading recordings (%)"
NO_CONVERSATION = "no conversation was found in it. If it shows one, give its box with --region."


def read_recordings(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None = None
) -> tuple[list[Recording], list[Problem]]:
    """In the files' order. One that was read only in part gives a recording and a problem."""
    if not files:
        return [], []
    cache = Cache(options)
    distinct = {file.sha256: file for file in files}
    outcomes: dict[str, Recording | Failure] = {
        digest: recording
        for digest in distinct
        if (recording := cache.get(Recording, "recording", digest, options.region))
    }
    missing = sorted(
        (file for file in distinct.values() if file.sha256 not in outcomes), key=lambda file: -file.size
    )
    for file, outcome in _read_all(missing, options, progress or no_progress) if missing else ():
        outcomes[file.sha256] = outcome
        if isinstance(outcome, Recording):
            cache.put(outcome, "recording", file.sha256, options.region)
    recordings, problems = [], []
    for file in files:
        if isinstance(outcome := outcomes[file.sha256], Failure):
            problems.append(Problem(file.path, outcome.message))
            continue
        frames = tuple(replace(frame, path=file.path) for frame in outcome.frames)
        recordings.append(replace(outcome, path=file.path, frames=frames))
        if outcome.fault or not frames:
            problems.append(Problem(file.path, outcome.fault or NO_CONVERSATION))
    return recordings, problems


def _read_all(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress
) -> Iterator[tuple[InputFile, Recording | Failure]]:
    count, shares = workers_for(options), dict.fromkeys((file.sha256 for file in files), 0.0)

    def report(file: InputFile, share: float) -> None:
        shares[file.sha256] = share
        progress(RECORDINGS_STAGE, int(100 * sum(shares.values()) / len(files)), 100)

    read = partial(_read, options, labels_for(options), max(count // len(files), 1))
    yield from run_jobs(read, files, workers=count, seconds=limits.RECORDING_READ_SECONDS, progress=report)
    progress(RECORDINGS_STAGE, 100, 100)


def _read(options: ReadOptions, labels: Labels, threads: int, file: InputFile, report: Report) -> Recording:
    """Runs in a worker. Each frame's reading is cached at once, so an interrupted run loses none."""
    import cv2

    from forensics.recognition.engines.loading import engine_for
    from forensics.recordings.reading import read_recording
    from forensics.recordings.strip_memo import StripMemo
    from forensics.screens.analysis import read_picture

    cache, engine = Cache(options), engine_for(options)
    engine = engine._replace(first=StripMemo(engine.first))

    def read(pixels: "Pixels", time: float, panel: Box | None) -> Screen:
        region = options.region or panel
        if screen := cache.get(Screen, "frame", file.sha256, time, region):
            return screen
        screen = read_picture(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), engine, labels, region)
        screen = replace(screen, sha256=file.sha256, time=time)
        cache.put(screen, "frame", file.sha256, time, region)
        return screen

    return replace(read_recording(file.path, file.sha256, read, report, threads), path="")
