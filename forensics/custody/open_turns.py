"""The logs whose turn has not ended."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from forensics.custody.places import Place
from forensics.errors import InputError
from forensics.inputs.files import InputFile, has_capture_name
from forensics.model.conversation import Conversation
from forensics.transcripts.turns import TurnState, turn_state

# How long a turn may be silent before it is taken as over: after the agent spoke, and at any other point.
_SILENCE_SECONDS = {"paused": 10.0, "running": 600.0}
# A large log that keeps growing is read so much less often, which keeps it to a twentieth of a core.
_REST_FACTOR = 20


@dataclass(frozen=True, slots=True)
class _OpenTurn:
    log: Conversation
    place: Place
    due: float


class OpenTurns:
    def __init__(self) -> None:
        self._turns: dict[str, _OpenTurn] = {}
        # By path: the size at the last look, and when the next may be.
        self._looks: dict[str, tuple[int, float]] = {}

    @property
    def logs(self) -> list[Conversation]:
        return [turn.log for turn in self._turns.values()]

    def wait_for(self, log: Conversation, place: Place, state: TurnState, silent: float = 0.0) -> bool:
        """False if the turn is over, or has been `silent` for too many seconds."""
        if is_open := silent < _SILENCE_SECONDS.get(state, 0):
            self._turns[log.path] = _OpenTurn(log, place, time.monotonic() + _SILENCE_SECONDS[state] - silent)
        return is_open

    def close(self, path: str) -> bool:
        """Whether it was open."""
        return self._turns.pop(path, None) is not None

    def forget_missing(self) -> None:
        self._turns = {path: turn for path, turn in self._turns.items() if Path(path).exists()}

    def overdue(self, *, is_last: bool) -> dict[str, Place]:
        now = time.monotonic()
        return {path: turn.place for path, turn in self._turns.items() if is_last or turn.due <= now}

    def ended_among(
        self, growing: Mapping[str, Place], read: Callable[[InputFile], Conversation | None]
    ) -> Iterator[str]:
        """A busy log never rests, so turns are seen to start here. Gives those whose end is now logged."""
        self._looks = {path: look for path, look in self._looks.items() if path in growing}
        for path, place in growing.items():
            with suppress(OSError, InputError):  # It comes again when it is at rest.
                size, began = Path(path).stat().st_size, time.monotonic()
                known_size, due = self._looks.get(path, (0, 0.0))
                if has_capture_name(path) or size == known_size or began < due:
                    continue
                self._looks[path], work = (size, began), time.thread_time()
                log = read(InputFile(path, "", size, is_image=False, named=False))
                self._looks[path] = size, began + _REST_FACTOR * (time.thread_time() - work)
                if log and not self.wait_for(log, place, turn_state(log)) and path in self._turns:
                    yield path
