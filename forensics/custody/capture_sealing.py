"""Seals the captures of a sitting: the user's own, and those that `--capture` takes."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from forensics.custody.capture_pairing import Capture, CapturePairer
from forensics.custody.file_events import Batch
from forensics.custody.places import portable
from forensics.custody.store import opened
from forensics.custody.watching import BatchHandler, BatchOutcome
from forensics.errors import InputError
from forensics.inputs.files import arrived, problem_from
from forensics.model.source import Problem
from forensics.plurals import counted
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from forensics.custody.capture.stills import Still, StillReader
    from forensics.custody.capture.turns import TurnCapturer


class _StoppedError(Exception):
    pass


class CaptureSealer:
    def __init__(self, logs: BatchHandler, options: ReadOptions, stop: Event | None, *, grabs: bool) -> None:
        self._logs, self._options, self._stop = logs, options, stop
        self._pairer = CapturePairer(options)
        self._turns: TurnCapturer | None = None
        if grabs:
            from forensics.custody.capture import turns

            self._turns = turns.TurnCapturer(
                self._reader, lambda *run: self._pairer.rivals(logs.ledger, *run)
            )

    @property
    def awaited(self) -> list[str]:
        """The keys of the logs whose verdict must wait for the camera."""
        return self._turns.awaited if self._turns else []

    def take(self, batch: Batch, outcome: BatchOutcome) -> list[str]:
        """Adds to `outcome`, and gives what the camera has to tell the user."""
        news = self._take_screen(batch, outcome)
        ledger = self._logs.ledger
        outcome.problems += self._pairer.add(batch.files, ledger, is_backlog=batch.is_backlog)
        if self._pairer.unread and ledger.seals:
            self._read(batch, outcome)
        for capture, key in list(self._pairer.paired(ledger, self._logs.turns.logs)):
            try:
                self._seal(capture, key, outcome)
            except InputError as error:
                outcome.problems.append(problem_from(error))
        return news

    def close(self) -> None:
        if self._turns:
            self._turns.close()

    @cached_property
    def _reader(self) -> "StillReader":
        from forensics.custody.capture.stills import StillReader

        return StillReader(self._options)

    def _read(self, batch: Batch, outcome: BatchOutcome) -> None:
        """A backlog can take minutes, and is still there at the next start."""

        def go_on(*_: object) -> None:
            if batch.is_backlog and self._stop and self._stop.is_set():
                raise _StoppedError

        try:
            outcome.problems += self._pairer.read(go_on)
        except _StoppedError:
            count, self._pairer.unread = counted(len(self._pairer.unread), "capture"), {}
            outcome.notes.append(Problem("", f"stopped before reading {count}. The next start goes on."))

    def _take_screen(self, batch: Batch, outcome: BatchOutcome) -> list[str]:
        if not self._turns:
            return []
        running = [log for log in self._logs.turns.logs if not log.of_sub_agent]
        captured = self._turns.step(running, outcome.ended, is_last=batch.is_last)
        outcome.problems += captured.problems
        for key, stills in captured.stills.items():
            names = [
                f"screen-{datetime.fromtimestamp(each.time):%Y-%m-%d-%H.%M.%S.%f}"[:-3] for each in stills
            ]
            self._seal_stills(
                key, [(each, name, f"screen/{name}.png") for each, name in zip(stills, names, strict=True)]
            )
            outcome.runs[key] = None
        return captured.news

    def _seal(self, capture: Capture, key: str, outcome: BatchOutcome) -> None:
        file = capture.file
        # Another picture may have taken its name since it was read.
        if arrived(file.path) != [file]:
            return
        if file.is_recording:
            from forensics.custody.capture.excerpts import stills_of

            stills, origin = stills_of(file, capture.frames, self._reader), portable(file.path)
            named = [(each, f"{Path(file.path).stem}-{each.time:08.3f}s", origin) for each in stills]
            self._seal_stills(key, named, file.sha256)
        else:
            with opened(self._logs.ledger.folder) as store:
                store.add(file.path, "capture", log=key)
        outcome.runs[key] = None

    def _seal_stills(
        self, key: str, stills: "Sequence[tuple[Still, str, str]]", recording: str | None = None
    ) -> None:
        """Each comes with its name and its origin."""
        with opened(self._logs.ledger.folder) as store:
            for still, name, origin in stills:
                second = still.time if recording else None
                store.add_picture(still.png, f"{name}.png", origin, key, recording=recording, second=second)
                self._reader.cache(still)
