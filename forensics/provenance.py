"""Tells the files that forensics wrote from everybody else's, and from those that a person has changed since.

A signature in a file's first bytes says who made it. Whether it is still as we wrote it, only a hash can say,
and a CSV or text file has no room for one. So each folder of outputs has a hidden list of them.
"""

import hashlib
import os
import re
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


def note_written(path: Path, data: bytes) -> None:
    """Lists `data` as ours. The list only grows, so neither a kill nor a second writer can spoil it."""
    with path.with_name(WRITTEN).open("a+b") as stream:
        stream.seek(0)
        if (digest := _digest(path, data)) not in stream.read():
            stream.write(digest + b"\n")


def is_as_written(path: Path) -> bool:
    """Whether the file holds the very bytes that forensics once wrote under this name."""
    try:
        listed = path.with_name(WRITTEN).read_bytes()
        return _digest(path, path.read_bytes()) in listed
    except OSError:
        return False


def _digest(path: Path, data: bytes) -> bytes:
    """With the name, since a copy that a person made is theirs."""
    return hashlib.sha256(os.fsencode(path.name) + b"/" + data).hexdigest().encode()
