"""Writes result files. No output lands on an input, or on any file that forensics did not write."""

import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.provenance import is_ours


def write_file(path: Path, content: str | bytes, *, inputs: Iterable[str] = ()) -> None:
    """Writes to a place that the user chose. For a later run to replace it, `is_ours` must know it."""
    check_replaceable(path, inputs=inputs)
    # A link is the user's, so the file that it names is written.
    replace_file(path.resolve() if path.is_symlink() else path, content)


def check_replaceable(path: Path, *, inputs: Iterable[str] = ()) -> None:
    """Raises what `write_file` would, for a caller that has long work to do first."""
    if not os.path.lexists(path):
        return
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise ForensicsError("is one of the inputs and will not be overwritten. Choose another name.", path)
    # An empty file, as mktemp makes, holds nothing to lose.
    if not (path.is_file() and (not path.stat().st_size or is_ours(path))):
        remedy = "Choose another name, or move it away."
        raise ForensicsError(f"exists, and is not as forensics wrote it, so it stays. {remedy}", path)


def replace_file(path: Path, content: str | bytes) -> None:
    """For the cache and other folders that are ours alone. One step, so no reader meets half a file."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    draft = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        message = f"cannot be written ({error.strerror or error}). Choose another place, or free some space."
        raise ForensicsError(message, path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def inert_cell(text: str) -> str:
    """`text` for a spreadsheet: on one line, and never a formula."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text).strip()
    return "'" + text if text.startswith(tuple("=+-@＝＋－＠")) else text
