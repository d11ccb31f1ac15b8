"""Runs the camera while a test's turn runs, and after it until its answer has been seen."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from forensics.custody.capture.answer import Answer
from forensics.custody.capture.camera import Camera, Subject, describe
from forensics.custody.capture.choosing import showing, to_keep
from forensics.custody.capture.stills import Still, StillReader
from forensics.identity.fingerprints import Fingerprint, fingerprint_of
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.study.pairing.index import Candidate

# How long after a turn's end, or after the last new part of its answer, the camera waits for the rest.
LINGER_SECONDS = 45.0
_MOST_BYTES = 400 * 1024 * 1024
_ALL_SEEN = "all of the answer has been seen."
_NOT_IN_VIEW = "bring its chat into view"

Rivals = Callable[[Fingerprint, str | None], Sequence[Candidate]]
"""Gives the sealed runs that could be taken for this one, but for the log with that key."""


@dataclass
class Captured:
    """What a step brought."""

    # By the key of each log whose capture is over. The list may be empty.
    stills: dict[str, list[Still]] = field(default_factory=dict)
    # Each for the user to read now.
    news: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class _EndedTurn:
    log: Conversation
    fingerprint: Fingerprint
    answer: Answer
    ended: float
    due: float
    stills: list[Still] = field(default_factory=list)
    # What the user was last asked to do.
    request: str | None = None
    is_up_to_date: bool = False


class TurnCapturer:
    def __init__(self, reader: StillReader, rivals: Rivals) -> None:
        self._reader, self._rivals, self._camera = reader, rivals, Camera(reader)
        self._stills: list[Still] = []
        self._running: dict[str, tuple[Conversation, Fingerprint]] = {}
        self._ended: dict[str, _EndedTurn] = {}

    @property
    def awaited(self) -> list[str]:
        """The keys of the logs whose verdict must wait for the camera."""
        return list(self._ended)

    def step(
        self, running: Sequence[Conversation], ended: Mapping[str, Conversation], *, is_last: bool
    ) -> Captured:
        """`ended` are the logs whose turn has just ended, by key."""
        captured, now = Captured(), time.time()
        ended = {key: log for key, log in ended.items() if log.path in self._running or _is_fresh(log)}
        started = self._follow(running)
        captured.news += (f"{_name(each)}: capturing the screen while its turn runs." for each in started)
        for key, log in ended.items():
            self._ended[key] = _EndedTurn(log, fingerprint_of(log), Answer(log), now, now + LINGER_SECONDS)
        if is_last:
            self._camera.stop()
        else:
            self._aim()
        self._collect(captured)
        for key, turn in list(self._ended.items()):
            if self._is_over(key, turn, captured, is_last):
                del self._ended[key]
                captured.stills[key] = to_keep(turn.stills, turn.log, turn.answer, turn.ended, self._reader)
                self._stills = [still for still in self._stills if still not in turn.stills]
        if not (self._running or self._ended):
            self.close()
        # Reading every sealed log takes a while, and there is time for that now.
        for fingerprint in started:
            self._rivals(fingerprint, None)
        return captured

    def close(self) -> None:
        self._camera.stop()
        self._collect(Captured())
        self._stills = []

    def _follow(self, running: Sequence[Conversation]) -> list[Fingerprint]:
        """Gives those that have just started."""
        known, self._running = self._running, {}
        for log in running:
            is_same = log.path in known and known[log.path][0] is log
            self._running[log.path] = known[log.path] if is_same else (log, fingerprint_of(log))
        return [fingerprint for path, (_, fingerprint) in self._running.items() if path not in known]

    def _aim(self) -> None:
        wanted = [*self._running.values(), *((turn.log, turn.fingerprint) for turn in self._ended.values())]
        if wanted:
            logs, fingerprints = zip(*wanted, strict=True)
            prompts = [next((each.text for each in log.events if each.kind == "prompt"), "") for log in logs]
            ended = max((turn.ended for turn in self._ended.values()), default=None)
            self._camera.aim(Subject(reduce(Fingerprint.joined, fingerprints), prompts, ended))

    def _collect(self, captured: Captured) -> None:
        for result in self._camera.results():
            if isinstance(result, Exception):
                captured.problems.append(Problem("", describe(result)))
            else:
                self._stills.append(result)
                for turn in self._ended.values():
                    turn.is_up_to_date = False
        if sum(len(still.png) for still in self._stills) > _MOST_BYTES:
            del self._stills[: len(self._stills) // 4]
            captured.problems.append(Problem("", "the turn is so long that its first frames were let go."))

    def _is_over(self, key: str, turn: _EndedTurn, captured: Captured, is_last: bool) -> bool:
        others = [each for path, (_, each) in self._running.items() if path != turn.log.path]
        # A running chat's log lags behind its screen, where this run of the same test would be the best fit.
        if not is_last and any(each.test_ids & turn.fingerprint.test_ids for each in others):
            turn.due = time.time() + LINGER_SECONDS
            return False
        is_due = is_last or time.time() >= turn.due or turn.log.path in self._running
        if not is_due and not self._camera.has_looked_since(turn.ended):
            return False
        self._collect(captured)
        if not turn.is_up_to_date:
            self._pair(key, turn)
        name = _name(turn.fingerprint)
        request = turn.answer.where_unseen(turn.stills) if turn.stills else _NOT_IN_VIEW
        if request is None:
            captured.news.append(f"{name}: {_ALL_SEEN}")
        elif is_due:
            when = time.strftime("%H:%M:%S", time.localtime(turn.ended))
            seen = "not all of its answer was seen" if turn.stills else "its chat was not seen on any display"
            message = f"{name} at {when}: {seen}. To add to its capture, {request} and take a screenshot."
            captured.problems.append(Problem("", message))
        elif request != turn.request:
            captured.news.append(f"{name}: not all of the answer has been seen yet. Please {request}.")
        turn.request = request
        return is_due or request is None

    def _pair(self, key: str, turn: _EndedTurn) -> None:
        def seen() -> int:
            return len({word for still in turn.stills for word in turn.answer.span(still)})

        before = seen()
        turn.stills = showing(self._stills, turn.fingerprint, self._rivals(turn.fingerprint, key))
        turn.is_up_to_date = True
        if seen() > before:
            turn.due = max(turn.due, time.time() + LINGER_SECONDS)


def _is_fresh(log: Conversation) -> bool:
    """A turn may be over before it is seen to run. But an old log that is copied in has no chat on screen."""
    ended = log.session.ended
    return ended is None or time.time() - ended.timestamp() < LINGER_SECONDS


def _name(fingerprint: Fingerprint) -> str:
    return min(fingerprint.test_ids, default="A chat")
