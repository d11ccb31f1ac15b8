"""Tells the files that forensics wrote from everybody else's, and from those that a person has changed since.

A signature in a file's first bytes says who made it. Whether it is still as we wrote it, only a hash can say,
and a CSV or text file has no room for one. So each folder of outputs has a hidden list of them.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

OVERLAY_SUFFIX = ".overlay.png"
WRITTEN = ".forensics-written"

_SIGNATURE = re.compile(
    rb'\A<!doctype html>.*<meta name="generator" content="forensics |\A<!-- Made by forensics '
    rb'|\A(?:\xef\xbb\xbf)?\s*\{\s*"schema":\s*\d+,\s*"tool":\s*\{\s*"name":\s*"forensics"'
    rb"|\A\x89PNG.*tEXtSoftware\x00forensics ",
    re.DOTALL,
)
_HEAD_BYTES = 1024


def is_signed(path: str | os.PathLike[str]) -> bool:
    """Every page, Markdown file, JSON document and picture of ours is."""
    return bool(_SIGNATURE.match(head_of(path)))


def head_of(path: str | os.PathLike[str], size: int = _HEAD_BYTES) -> bytes:
    with suppress(OSError), Path(path).open("rb") as stream:
        return stream.read(size)
    return b""


def note_written(path: Path, contents: Iterable[bytes]) -> None:
    """Lists a file's content, or each of its rows, as ours. The list only grows, so no kill can spoil it."""
    with path.with_name(WRITTEN).open("a+b") as stream:
        stream.seek(0)
        listed = set(stream.read().split())
        stream.write(b"".join(each + b"\n" for each in {_digest(path, data) for data in contents} - listed))


def written_as(path: Path) -> Callable[[bytes], bool]:
    """Gives a test of whether forensics once wrote these very bytes under this name."""
    try:
        listed = set(path.with_name(WRITTEN).read_bytes().split())
    except OSError:
        listed = set()
    return lambda data: _digest(path, data) in listed


def is_as_written(path: Path) -> bool:
    try:
        return written_as(path)(path.read_bytes())
    except OSError:
        return False


def _digest(path: Path, data: bytes) -> bytes:
    """With the name, since a copy that a person made is theirs."""
    return hashlib.sha256(os.fsencode(path.name) + b"/" + data).hexdigest().encode()
