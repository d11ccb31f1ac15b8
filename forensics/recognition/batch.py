"""Reads a batch of screenshots: from the cache where it can, else in worker processes."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from forensics import limits
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile
from forensics.model.progress import Progress, no_progress
from forensics.model.screen import Screen, screen_from
from forensics.model.source import Problem
from forensics.recognition.cache import Cache
from forensics.recognition.installed import engine_versions
from forensics.recognition.options import ReadOptions
from forensics.recognition.pool import ask_all, request_for, workers_for

__all__ = ["engine_versions", "read_screens"]


def read_screens(
    files: Sequence[InputFile], options: ReadOptions, progress: Progress | None = None
) -> tuple[list[Screen], list[Problem]]:
    """A screen or a problem for each file, in the files' order."""
    if not files:
        return [], []
    cache = Cache(options)
    distinct = {file.sha256: file for file in files}
    screens = {
        digest: screen_from(record) for digest in distinct if (record := cache.get(digest, options.region))
    }
    # Large files first, so that no worker is left alone with one at the end.
    missing = sorted(
        (file for file in distinct.values() if file.sha256 not in screens), key=lambda file: -file.size
    )
    jobs = workers_for(options)
    requests = [request_for(file.path, file.sha256, options, jobs // len(missing)) for file in missing]
    failures: dict[str, str] = {}
    report = progress or no_progress
    report("Reading screenshots", len(screens), len(distinct))
    with closing(ask_all(requests, jobs, limits.IMAGE_SECONDS)) as replies:
        for index, reply in replies:
            digest = missing[index].sha256
            if "fatal" in reply:
                raise ForensicsError(**reply["fatal"])
            if "problem" in reply:
                failures[digest] = reply["problem"]["message"]
            else:
                cache.put(reply["screen"] | {"path": ""}, digest, options.region)
                screens[digest] = screen_from(reply["screen"])
            report("Reading screenshots", len(screens) + len(failures), len(distinct))
    return (
        [replace(screens[file.sha256], path=file.path) for file in files if file.sha256 in screens],
        [Problem(file.path, failures[file.sha256]) for file in files if file.sha256 in failures],
    )
