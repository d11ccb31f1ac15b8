"""The decisions file: a line of JSON for each decision, only ever appended to."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath

import msgspec

from forensics.errors import ForensicsError
from forensics.inputs.files import PathArgument, describe_os_error
from forensics.model.review import Decision, Evidence
from forensics.model.source import Problem
from forensics.review.answers import is_answer
from forensics.version import VERSION

DEFAULT_FILE = Path("results/decisions.jsonl")
# Every line names its format and version, so that git can merge two people's files line by line.
_FORMAT, _VERSION = "forensics_decision", 1
_DAMAGED = "is no whole decision, and was ignored. Mend the line or delete it."


@dataclass(frozen=True, slots=True)
class Decisions:
    file: Evidence | None = None
    # The latest on each id, oldest first.
    latest: tuple[Decision, ...] = ()
    problems: tuple[Problem, ...] = ()
    # Every line, in the file's order.
    history: tuple[Decision, ...] = ()
    # True if it was looked for in the working folder, whether or not it is there.
    is_default: bool = False


def given_decisions(path: PathArgument | None) -> Decisions:
    """The default file need not exist. One that was named must."""
    if path is not None and not os.path.lexists(path):
        raise ForensicsError("does not exist. `forensics review` writes a decisions file.", path)
    return read_decisions(DEFAULT_FILE if path is None else Path(path))


def read_decisions(path: Path) -> Decisions:
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return Decisions(is_default=path == DEFAULT_FILE)
    except OSError as error:
        raise ForensicsError(describe_os_error(error), path) from error
    latest: dict[str, Decision] = {}
    history, problems = [], []
    for number, line in enumerate(data.splitlines(), start=1):
        if decision := _parse(line, path):
            latest.pop(decision.id, None)
            latest[decision.id] = decision
            history.append(decision)
        elif line.strip():
            problems.append(Problem(str(path), _DAMAGED, number))
    # Nothing may be appended to a file of another kind. Ours has a decision, or the start of one.
    if problems and not latest and not data.startswith(f'{{"{_FORMAT}"'.encode()):
        raise ForensicsError("is not a decisions file in UTF-8. Give --decisions another name.", path)
    file = Evidence(str(path), hashlib.sha256(data).hexdigest())
    return Decisions(file, tuple(latest.values()), tuple(problems), tuple(history), path == DEFAULT_FILE)


def append_decisions(path: Path, decisions: Sequence[Decision]) -> None:
    """Returns once they are on the disk. It is one write, so two writers cannot mix their lines."""
    lines = "".join(map(_line, decisions)).encode("utf-8", "backslashreplace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as stream:
            stream.seek(max(stream.tell() - 1, 0))
            # A full disk, or an editor, may have left the last line without its end.
            stream.write(lines if stream.read(1) in (b"", b"\n") else b"\n" + lines)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        remedy = "Free some space, or give --decisions another place."
        raise ForensicsError(f"cannot be written ({error.strerror or error}). {remedy}", path) from error


def short_path(path: str) -> str:
    """Enough to know the file by, without the folders that would give away its owner."""
    return PurePath(*Path(path).absolute().parts[1:][-2:]).as_posix()


def _line(decision: Decision) -> str:
    time = decision.time.isoformat(timespec="milliseconds")
    record = {_FORMAT: _VERSION, **asdict(decision), "time": time, "tool": VERSION}
    return json.dumps(record, ensure_ascii=False) + "\n"


def _parse(line: bytes, path: Path) -> Decision | None:
    try:
        record = json.loads(line)
        if record[_FORMAT] > _VERSION:
            raise ForensicsError("holds decisions of a later forensics. Upgrade to read them.", path)
        decision = msgspec.convert(record, Decision)
    except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError):
        return None
    return decision if decision.files and is_answer(decision.topic, decision.answer) else None
