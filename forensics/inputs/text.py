"""From a file's bytes to lines and JSON, whatever the encoding or compression, within the limits."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, cast

import msgspec
import zstandard

from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import InputFile, describe_os_error
from forensics.inputs.other_files import what_else

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_CONTROL_BYTES = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_WIDE = ("utf-16", "utf-32")
# What editors and spreadsheets on Windows and macOS save in.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", *(wide + order for wide in _WIDE for order in ("", "-le", "-be"))),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"),
    *("cp932", "cp949", "gb18030", "big5"),
)
_HEAD_BYTES = 4096
# What a crash leaves of blocks that were never written. In fours, so that UTF-16 and UTF-32 stay in step.
_PADDING = re.compile(rb"(?:\x00{4}){2,}")
_LINE_END = re.compile(rb"\r+\n|\r|\n")
# An escaped backslash, a whole surrogate pair, or half of one.
_SURROGATE = re.compile(rb"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")


class NotATranscript(InputError):
    """The file is something else altogether, as opposed to a damaged transcript."""


class TooDeep(Exception):
    """JSON nested deeper than Python can follow."""


def is_another_kind(error: InputError, file: InputFile) -> bool:
    """Whether a file that could not be read as a transcript is merely something else, and not damaged."""
    return isinstance(error, NotATranscript) and not file.has_capture_name


def encoding_of(data: bytes) -> str:
    """Python's name for it. Most files are UTF-8, and are spared the library's start-up."""
    if b"\0" not in data and _is_utf8(data):
        return "utf-8"
    import chardet

    return codecs.lookup(chardet.detect(data, include_encodings=_ENCODINGS)["encoding"] or "utf-8").name


def parse_json(data: bytes | str) -> Any:
    """Raises ValueError for what is not JSON, and TooDeep."""
    try:
        return msgspec.json.decode(data)
    except RecursionError:
        raise TooDeep from None


def without_half_characters(data: bytes) -> bytes:
    """JavaScript apps cut text through an emoji, and log half a surrogate pair. That becomes U+FFFD."""
    if b"\\u" not in data:
        return data
    return _SURROGATE.sub(lambda escape: escape[1] or rb"\ufffd", data)


@contextmanager
def open_lines(path: str, on_guess: Callable[[str], object] = str) -> Iterator[Iterator[bytes]]:
    """The file's lines in UTF-8, split at LF alone and keeping their ends.

    `on_guess` is told the code page, if one had to be guessed.
    """
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(Path(path).open("rb", buffering=limits.MEBIBYTE))
            buffered = cast("io.BufferedReader", stream)
            if buffered.peek(4).startswith(_ZSTD_MAGIC):
                _check_unpacked_size(stream, path)
                buffered = io.BufferedReader(cast("io.RawIOBase", _unpacking(stream)), limits.MEBIBYTE)
            yield _within_limit(_lines_of(buffered, path, on_guess), path)
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error
    except zstandard.ZstdError as error:
        raise InputError(f"is damaged zstd data ({error}). Copy the original again.", path) from error
    except TooDeep:
        raise InputError("nests JSON too deeply to be read. Check that it is the right file.", path) from None


def read_whole(lines: Iterable[bytes], path: str) -> bytes:
    """For the formats that cannot be streamed."""
    whole = bytearray()
    for line in lines:
        whole += line
        if len(whole) > limits.DOCUMENT_BYTES:
            raise _too_large("is larger than", limits.DOCUMENT_BYTES, path)
    return bytes(whole)


def split_text(data: bytes, path: str) -> list[str]:
    text = (_LINE_END.sub(b"\n", data) if b"\r" in data else data).decode()
    if text.count("\n") > limits.TEXT_LINES:
        raise InputError(f"has more than the limit of {limits.TEXT_LINES:,} lines. Split it.", path)
    return text.removesuffix("\n").split("\n")


def line_numbers(data: bytes) -> list[int] | None:
    """For each line of `split_text`, its number as `grep -n` counts. None where the two agree.

    A progress meter's lone CR begins a line on the screen, and none in the file.
    """
    if not re.search(rb"\r(?![\r\n])", data) or b"\n" not in data.rstrip():
        return None
    return list(accumulate((end.endswith(b"\n") for end in _LINE_END.findall(data)), initial=1))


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


def _lines_of(stream: "io.BufferedReader", path: str, on_guess: Callable[[str], object]) -> Iterator[bytes]:
    sample = stream.peek(limits.MEBIBYTE)
    head = (_PADDING.sub(b"", sample) if b"\0" in sample else sample)[:_HEAD_BYTES]
    if other := what_else(sample):
        raise NotATranscript(other, path)
    if b"\0" in head and (encoding := encoding_of(head)).startswith(_WIDE):
        text = io.TextIOWrapper(stream, encoding, errors="replace", newline="\n")
        _refuse_if_binary(head.decode(encoding, "ignore").encode(), path)
        return (line.encode() for line in iter(partial(text.readline, limits.LINE_BYTES + 1), ""))
    _refuse_if_binary(head, path)
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return _as_utf8(iter(partial(stream.readline, limits.LINE_BYTES + 1), b""), sample, on_guess)


def _as_utf8(lines: Iterator[bytes], sample: bytes, on_guess: Callable[[str], object]) -> Iterator[bytes]:
    """Line by line, so that one torn or pasted line cannot garble the rest."""
    encoding = ""
    for line in lines:
        if _is_utf8(line):
            yield line
            continue
        if not encoding:
            encoding = encoding_of(
                b"\n".join(each for each in sample.splitlines() if not _is_utf8(each)) or line
            )
            if encoding != "utf-8":
                on_guess(encoding)
        yield line.decode(encoding, "replace").encode()


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _refuse_if_binary(head: bytes, path: str) -> None:
    if not head.strip(b"\0") or len(_CONTROL_BYTES.findall(head.rstrip(b"\0"))) > max(len(head) // 50, 1):
        raise NotATranscript("is binary data, neither a known image nor a transcript. Check the file.", path)


def _within_limit(lines: Iterator[bytes], path: str) -> Iterator[bytes]:
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_BYTES:
            raise _too_large(f"line {number} is longer than", limits.LINE_BYTES, path)
        yield line


def _too_large(what: str, limit: int, path: str) -> InputError:
    return InputError(f"{what} the limit of {limit / limits.MEBIBYTE:g} MiB. Split the file.", path)
