"""Reads a batch of recordings: from the cache where it can, else each in a worker process."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from forensics import limits
from forensics.inputs.files import InputFile
from forensics.model.progress import Progress, no_progress
from forensics.model.recording import Recording
from forensics.model.screen import Screen
from forensics.model.source import Box, Problem
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions
from forensics.recognition.pool import Failure, Workers, workers_for
from forensics.recognition.worker import engine_for

if TYPE_CHECKING:
    from forensics.screens.geometry.ink import Pixels

RECORDINGS_STAGE = "Reading recordings (%)"
_NO_CONVERSATION = "no conversation was found in it. If it shows one, give its box with --region."


def read_recordings(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None = None
) -> tuple[list[Recording], list[Problem]]:
    """In the files' order. One that was read only in part gives a recording and a problem."""
    if not files:
        return [], []
    cache = Cache(options)
    distinct = {file.sha256: file for file in files}
    outcomes: dict[str, Recording | Failure] = {
        digest: msgspec.convert(record, Recording)
        for digest in distinct
        if (record := cache.get("recording", digest, options.region))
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
            problems.append(Problem(file.path, outcome.fault or _NO_CONVERSATION))
    return recordings, problems


def _read_all(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress
) -> Iterator[tuple[InputFile, Recording | Failure]]:
    count = workers_for(options)
    # Each worker tells how far it is by the length of a file of blanks.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Workers(min(count, len(files))) as pool,
    ):

        def report() -> None:
            done = sum(gauge.stat().st_size for gauge in Path(folder).iterdir())
            progress(RECORDINGS_STAGE, done // len(files), 100)

        read = partial(_read, options, max(count // len(files), 1), Path(folder))
        yield from pool.run(read, files, seconds=limits.RECORDING_READ_SECONDS, while_waiting=report)
    progress(RECORDINGS_STAGE, 100, 100)


def _read(options: ReadOptions, threads: int, gauges: Path, file: InputFile) -> Recording:
    """Runs in a worker. Each frame's reading is cached at once, so an interrupted run loses none."""
    from PIL import Image

    from forensics.recordings.line_memo import LineMemo
    from forensics.recordings.reading import read_recording
    from forensics.screens.analysis import read_picture

    cache, engine = Cache(options), LineMemo(engine_for(options, threads))

    def read(pixels: "Pixels", time: float, panel: Box | None) -> Screen:
        region = options.region or panel
        if record := cache.get("frame", file.sha256, time, region):
            return msgspec.convert(record, Screen)
        picture = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "BGR")
        screen = replace(read_picture(picture, file.path, file.sha256, engine, region), path="", time=time)
        cache.put(screen, "frame", file.sha256, time, region)
        return screen

    with (gauges / file.sha256).open("wb", buffering=0) as gauge:

        def report(done: float, seconds: float) -> None:
            with suppress(OSError, ZeroDivisionError):
                gauge.write(b" " * (int(100 * done / seconds) - gauge.tell()))

        return replace(read_recording(file.path, file.sha256, read, report, threads), path="")
