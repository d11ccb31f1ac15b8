"""Finds the decisions that a command misses because they were made from another working folder."""

import os
import shlex
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.folders import cache_folder
from forensics.model.review import Topic
from forensics.model.source import Problem
from forensics.output import replace_file
from forensics.plurals import counted
from forensics.review.answers import OPEN
from forensics.review.decisions import DEFAULT_FILE, Decisions, read_decisions

# In the cache: the decisions files that were last written on this machine, a path a line.
_LIST = "decisions-files"
_MOST_REMEMBERED = 20


def remember(file: Path) -> None:
    """A cache that cannot be written must not cost an answer."""
    known, path = _remembered(), file.resolve()
    if known[:1] != [path]:
        latest = list(dict.fromkeys((path, *known)))[:_MOST_REMEMBERED]
        with suppress(ForensicsError):
            replace_file(cache_folder() / _LIST, b"\n".join(map(os.fsencode, latest)))


def unseen_decisions(
    followed: Decisions, digests: Mapping[str, str], topics: Collection[Topic]
) -> Iterator[Problem]:
    """A note for each other file with answers about the files in `digests`. A named file gets none."""
    if not followed.is_default:
        return
    folders = {Path(path).parent for path in digests}
    above = {each for folder in folders for each in (folder.resolve() / "_").parents}
    near = (folder / DEFAULT_FILE for folder in above)
    files = {path.resolve() for path in (*_remembered(), *near) if os.path.isfile(path)}  # noqa: PTH113
    present, known = set(digests.values()), {(each.id, each.time) for each in followed.history}
    for file in sorted(files - {DEFAULT_FILE.resolve()}):
        with suppress(ForensicsError):
            count = sum(
                each.answer != OPEN and each.topic in topics and (each.id, each.time) not in known
                for each in read_decisions(file).latest
                if present.issuperset(evidence.sha256 for evidence in each.files)
            )
            if count:
                found = f"holds {counted(count, 'decision')} about these files, which this command ignored."
                yield Problem(
                    str(file), f"{found} To use that file, add --decisions {shlex.quote(str(file))}"
                )


def _remembered() -> list[Path]:
    try:
        return [Path(os.fsdecode(line)) for line in (cache_folder() / _LIST).read_bytes().splitlines()]
    except OSError:
        return []
