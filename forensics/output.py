"""Writes result files. Inputs are evidence, so no output may land on one."""

import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from forensics.errors import ForensicsError


def write_file(path: Path, content: str | bytes, *, inputs: Iterable[str] = ()) -> None:
    """Replaces `path` in one step, so that a reader never meets half a file."""
    if os.path.lexists(path) and os.path.realpath(path) in map(os.path.realpath, inputs):
        raise ForensicsError("is one of the inputs and will not be overwritten. Choose another name.", path)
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
