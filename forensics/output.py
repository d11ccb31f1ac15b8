"""Writes files, each in one step. No output lands on an input, or on what a person wrote or changed."""

import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.provenance import is_as_written, note_written

# A program that opens these would call our text damaged.
_OTHER_FORMATS = re.compile(
    r"\.(?:xls[xmb]?|od[st]|numbers|pages|docx?|rtf|pptx?|pdf|zip|gz|png|jpe?g)", re.I
)


def write_file(path: Path, content: str | bytes, *, inputs: Iterable[str] = ()) -> None:
    """Writes to a place that the user chose."""
    check_replaceable(path, inputs=inputs)
    # A link is the user's, so the file that it names is written.
    target, data = _through_link(path), _encoded(content)
    with _named_on_failure(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        note_written(target, [data])
    replace_file(target, data)


def check_replaceable(path: Path, *, inputs: Iterable[str] = ()) -> None:
    """Raises what `write_file` would, for a caller that has long work to do first."""
    if not os.path.lexists(path):
        return
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise ForensicsError("is one of the inputs and will not be overwritten. Choose another name.", path)
    # An empty file, as mktemp makes, holds nothing to lose.
    if not (path.is_file() and (not path.stat().st_size or is_as_written(_through_link(path)))):
        remedy = "Choose another name, or move it away."
        raise ForensicsError(f"exists, and is not as forensics wrote it, so it stays. {remedy}", path)


def check_suffix(path: Path, suffix: str) -> None:
    """Refuses a name that promises a workbook or a document. `suffix` is that of what will be written."""
    if _OTHER_FORMATS.fullmatch(path.suffix):
        form, name = suffix[1:].upper(), path.with_suffix(suffix).name
        remedy = f"Name it {name}. If you have such a file, export it as {form} first."
        raise ForensicsError(f"ends in {path.suffix}, but forensics writes {form} here. {remedy}", path)


def replace_file(path: Path, content: str | bytes) -> None:
    """For the cache and other folders that are ours alone."""
    with _named_on_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path.with_name(f".{uuid.uuid4().hex}.tmp"), [_encoded(content)], durable=False) as draft:
            draft.replace(path)


@contextmanager
def drafted(draft: Path, blocks: Iterable[bytes], *, durable: bool = True) -> Iterator[Path]:
    """Writes `blocks` to `draft`, for the caller to rename, so that no reader ever meets half a file.

    A draft that was not renamed is removed. A `durable` one is on the disk before the caller gets it.
    """
    try:
        # What a kill left there may be a link to another file.
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.writelines(blocks)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _named_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot be written ({error.strerror or error}). Choose another place, or free some space."
        raise ForensicsError(message, path) from error


def _through_link(path: Path) -> Path:
    return path.resolve() if path.is_symlink() else path


def _encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def inert_cell(text: str) -> str:
    """`text` for a spreadsheet: on one line, and never a formula."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text).strip()
    return "'" + text if text.startswith(tuple("=+-@＝＋－＠")) else text
