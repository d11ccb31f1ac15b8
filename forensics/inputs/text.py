"""From a file's bytes to lines and JSON, whatever the encoding or compression, within the limits."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import orjson
import zstandard

from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import describe_os_error

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_CONTROL_BYTES = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
# UTF-32 comes first, since its mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class NotATranscript(InputError):
    """The file is something else altogether, as opposed to a damaged transcript."""


class TooDeep(Exception):
    """JSON nested past the limit."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("forensics-1252", _as_windows_1252)


def decode(data: bytes) -> str:
    """UTF-8, with any byte that is not taken as Windows-1252, so that files of mixed origin read too."""
    return data.decode("utf-8", "forensics-1252")


def parse_json(data: bytes | str) -> Any:
    """Raises ValueError for what is not JSON, and TooDeep."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        if re.search("depth|recursion", error.msg):
            raise TooDeep from None
    # orjson refuses lone surrogates, NaN and Windows-1252, all of which turn up in logs.
    try:
        return json.loads(decode(data) if isinstance(data, bytes) else data, strict=False)
    except RecursionError:
        raise TooDeep from None


def first_value(data: bytes) -> Any:
    """The JSON value that `data` begins with, or None."""
    try:
        return json.JSONDecoder().raw_decode(decode(data))[0]
    except (ValueError, RecursionError):
        return None


@contextmanager
def open_lines(path: str) -> Iterator[Iterator[bytes]]:
    """The file's lines, split at LF alone and keeping their ends. Wide encodings arrive as UTF-8."""
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(Path(path).open("rb", buffering=limits.MEBIBYTE))
            buffered = cast("io.BufferedReader", stream)
            if buffered.peek(4).startswith(_ZSTD_MAGIC):
                _check_unpacked_size(stream, path)
                buffered = io.BufferedReader(cast("io.RawIOBase", _unpacking(stream)), limits.MEBIBYTE)
            yield _within_limit(_lines_of(buffered, path), path)
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error
    except zstandard.ZstdError as error:
        raise InputError(f"is damaged zstd data ({error}). Copy the original again.", path) from error
    except TooDeep:
        message = f"nests JSON past the limit of {limits.JSON_DEPTH} levels. Check that it is the right file."
        raise InputError(message, path) from None


def read_whole(lines: Iterable[bytes], path: str) -> bytes:
    """For the formats that cannot be streamed."""
    whole = bytearray()
    for line in lines:
        whole += line
        if len(whole) > limits.DOCUMENT_BYTES:
            raise _too_large("is larger than", limits.DOCUMENT_BYTES, path)
    return bytes(whole)


def split_text(data: bytes, path: str) -> list[str]:
    text = re.sub(r"\r+\n|\r", "\n", decode(data)) if b"\r" in data else decode(data)
    if text.count("\n") > limits.TEXT_LINES:
        raise InputError(f"has more than the limit of {limits.TEXT_LINES:,} lines. Split it.", path)
    return text.removesuffix("\n").split("\n")


def _unpacking(stream: IO[bytes]) -> IO[bytes]:
    return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)


def _check_unpacked_size(stream: IO[bytes], path: str) -> None:
    """A dry run costs little, and spares parsing gigabytes only to refuse them."""
    declared = zstandard.frame_content_size(stream.read(18))
    stream.seek(0)
    size = 0
    blocks = iter(partial(_unpacking(stream).read, limits.MEBIBYTE), b"")
    while max(size, declared) <= limits.DECOMPRESSED_BYTES and (block := next(blocks, None)):
        size += len(block)
    if max(size, declared) > limits.DECOMPRESSED_BYTES:
        raise _too_large("unpacks to more than", limits.DECOMPRESSED_BYTES, path)
    if size < max(declared, 1):
        raise InputError("is compressed data that is cut short or empty. Copy the original again.", path)
    stream.seek(0)


def _lines_of(stream: "io.BufferedReader", path: str) -> Iterator[bytes]:
    head = stream.peek(4096)[:4096]
    if encoding := _wide_encoding(head):
        text = io.TextIOWrapper(stream, encoding, errors="replace", newline="\n")
        return (line.encode() for line in iter(partial(text.readline, limits.LINE_BYTES + 1), ""))
    if len(_CONTROL_BYTES.findall(head)) > max(len(head) // 50, 1):
        raise NotATranscript("is binary data, neither a known image nor a transcript. Check the file.", path)
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return iter(partial(stream.readline, limits.LINE_BYTES + 1), b"")


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) * 0.35 and min(even, odd) < len(head) * 0.02:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _within_limit(lines: Iterator[bytes], path: str) -> Iterator[bytes]:
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_BYTES:
            raise _too_large(f"line {number} is longer than", limits.LINE_BYTES, path)
        yield line


def _too_large(what: str, limit: int, path: str) -> InputError:
    return InputError(f"{what} the limit of {limit / limits.MEBIBYTE:g} MiB. Split the file.", path)
