"""Finds the folders that each hold one run."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path


def folder_of(path: str) -> Path:
    return Path(os.path.abspath(path)).parent  # noqa: PTH100 - resolve() would follow a link out of its run


class Folders:
    def __init__(self, transcripts: Sequence[str]) -> None:
        self._directly_in = {folder_of(path) for path in transcripts}
        self._beneath: defaultdict[Path, list[int]] = defaultdict(list)
        for run, path in enumerate(transcripts):
            for folder in (folder_of(path), *folder_of(path).parents):
                self._beneath[folder].append(run)
        self._has_several_runs = len(transcripts) > 1

    def run_beside(self, screenshot: str) -> int | None:
        """The only run in the screenshot's folder, or in the one above, as with `run-7/shots/a.png`."""
        folder = folder_of(screenshot)
        runs = self._beneath.get(folder, [])
        # With one transcript in all, the folder above is just the study's.
        if not runs and self._has_several_runs:
            runs = self._beneath.get(folder.parent, [])
        return runs[0] if len(runs) == 1 else None

    def has_transcript(self, folder: Path) -> bool:
        return folder in self._directly_in
