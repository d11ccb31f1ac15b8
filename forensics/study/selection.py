"""Chooses runs by test, session or date. Among thousands of chats, it reads only those that may be chosen."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from forensics.errors import ForensicsError, InputError
from forensics.identity.mentions import find_test_ids
from forensics.inputs.files import PathArgument, discover, files_under
from forensics.inputs.text import TooDeep, open_lines, parse_json
from forensics.model.conversation import Conversation
from forensics.privacy.app_folders import in_app_folder
from forensics.privacy.chats import is_test
from forensics.study.facts.identity import identify
from forensics.study.names import fold
from forensics.study.pairing.clock import local_span
from forensics.study.pairing.sealed import LEDGER
from forensics.study.run import Run
from forensics.transcripts import read_transcript
from forensics.transcripts.codex.threads import Thread, thread_in
from forensics.transcripts.sub_agents import working_for
from forensics.transcripts.unescaping import flatten
from forensics.transcripts.values import first_text, object_of, time_of

_LONGEST_HEAD_BYTES = 1 << 20
_IN_A_PROMPT = (b'"user"', b"user_message", b"UserMessage")
# A log's times are UTC, and --since is by the researcher's clock.
_ZONE_SLACK = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class _Rollout:
    """What a Codex log's first line says."""

    path: Path
    session_id: str
    started: datetime
    thread: Thread


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A run must meet every condition that is given."""

    tests: Sequence[str] = ()
    # Whole ids, or their beginnings.
    sessions: Sequence[str] = ()
    since: date | None = None
    latest: bool = False
    all_chats: bool = False

    def __bool__(self) -> bool:
        return bool(self.tests or self.sessions or self.since or self.latest)

    def narrowed(self, roots: Sequence[PathArgument]) -> Sequence[PathArgument]:
        """`roots` without the Codex logs that cannot be chosen."""
        paths, problems = files_under(roots)
        rollouts = {path: rollout for path in paths if (rollout := _first_line(path))}
        others = [path for path in paths if path not in rollouts]
        # A store is read through its ledger.
        if any(str(path).endswith(LEDGER) for path in others):
            return roots
        # A screenshot is paired by holding it against every run.
        if not rollouts or problems or any(file.is_capture for file in discover(others)[0]):
            return roots
        newest_first = sorted(rollouts.values(), key=lambda each: each.started.timestamp(), reverse=True)
        possible = filter(self._may_hold, newest_first)
        if self.latest:
            newest = next(
                (each for each in possible if self._has_test(self._tests_read(each.path, roots))), None
            )
            possible = filter(None, [newest])
        sessions = {rollout.session_id for rollout in possible}
        sub_agents = set(working_for(sessions, {path: each.thread for path, each in rollouts.items()}))
        kept = [
            p for p in paths if p not in rollouts or rollouts[p].session_id in sessions or p in sub_agents
        ]
        if not kept:
            raise self.no_match(roots)
        return kept

    def choose(self, runs: Sequence[Run]) -> list[Run]:
        chosen = [
            run
            for run in runs
            if self._has_session(run.identity.session_id or "")
            and self._has_test(list(filter(None, [run.identity.test_id])))
            and (not self.since or (run.local_start is not None and run.local_start.date() >= self.since))
        ]
        if not self.latest or len(chosen) < 2:
            return chosen
        dated = {run.identity.started.timestamp(): run for run in chosen if run.identity.started}
        if not dated:
            raise ForensicsError("these runs record no time, so none is the latest. Name the run's own file.")
        return [dated[max(dated)]]

    def takes(self, log: Conversation) -> bool:
        """Whether the log's test and start are among those chosen."""
        span = local_span(log.path, log.session) if self.since and log.session.started else None
        is_recent = not self.since or (span is not None and span[0].date() >= self.since)
        return is_recent and (not self.tests or self._has_test([identify(log).test_id or ""]))

    def no_match(self, roots: Sequence[PathArgument]) -> ForensicsError:
        conditions = (
            f"the Test ID {' or '.join(self.tests)}" if self.tests else "a Test ID" * self._needs_test,
            f"the session {' or '.join(self.sessions)}" * bool(self.sessions),
            f"a recorded start on or after {self.since}" * bool(self.since),
        )
        message = (
            f"holds no run with {' and '.join(filter(None, conditions))}. Check the path and the options."
        )
        if not (self._needs_test or self.all_chats):
            message += " In an app's own folder, a chat that is no test needs --all."
        return ForensicsError(message, ", ".join(map(str, roots[:3])))

    @property
    def _needs_test(self) -> bool:
        """The latest chat, or those since Monday, may be about anything."""
        return bool(self.tests) or not self.sessions

    def _has_test(self, tests: Sequence[str]) -> bool:
        wanted = set(map(fold, self.tests))
        return not self._needs_test or any(not wanted or fold(test) in wanted for test in tests)

    def _has_session(self, session_id: str) -> bool:
        return not self.sessions or session_id.lower().startswith(tuple(map(str.lower, self.sessions)))

    def _tests_read(self, path: Path, roots: Sequence[PathArgument]) -> list[str]:
        """None for a private chat, which must not take the place of the latest test."""
        is_open = self.all_chats or path in map(Path, roots) or not in_app_folder()(str(path))
        with suppress(InputError):
            logs = (read_transcript(file) for file in discover(path)[0])
            return [test for log in logs if (is_open or is_test(log)) and (test := identify(log).test_id)]
        return []

    def _may_hold(self, rollout: _Rollout) -> bool:
        return (
            self._has_session(rollout.session_id)
            and not rollout.thread.is_sub_agent
            and not (self.since and (rollout.started + _ZONE_SLACK).date() < self.since)
            and (not self._needs_test or self._has_test(_tests_mentioned(rollout.path)))
        )


@contextmanager
def _lines(path: Path) -> Iterator[Iterator[bytes]]:
    """`open_lines` reads far ahead, which is most of the time when only a first line is wanted."""
    if path.suffix == ".zst":
        with open_lines(str(path)) as lines:
            yield lines
    else:
        with path.open("rb") as stream:
            yield iter(lambda: stream.readline(_LONGEST_HEAD_BYTES), b"")


def _first_line(path: Path) -> _Rollout | None:
    """None for any other file, which is then read in the usual way."""
    with suppress(OSError, ValueError, InputError, TooDeep):
        if not path.is_file():
            return None
        with _lines(path) as lines:
            record = object_of(parse_json(next(lines, b"")))
        meta = object_of(record, "payload")
        session, started = first_text(meta, "id", "session_id"), time_of(record.get("timestamp"))
        if record.get("type") == "session_meta" and session and started:
            return _Rollout(path, session, started, thread_in(meta))
    return None


def _tests_mentioned(path: Path) -> list[str]:
    """On any line that may hold a prompt. It is quick, and may find too many."""
    with suppress(OSError, InputError), _lines(path) as lines:
        prompts = (line for line in lines if any(mark in line for mark in _IN_A_PROMPT))
        texts = (_unescaped(line) for line in prompts if b"test" in line.lower())
        return [test for text in texts for test in find_test_ids(text)]
    return []


def _unescaped(line: bytes) -> str:
    with suppress(ValueError, TooDeep):
        return flatten(parse_json(line))
    return line.decode(errors="replace")
