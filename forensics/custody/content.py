"""A file's plain bytes. Compressing a log does not change them."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import zstandard

from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import describe_os_error

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BLOCK_BYTES = limits.MEBIBYTE // 4


@dataclass(frozen=True, slots=True)
class Content:
    path: str
    sha256: str
    size: int
    is_packed: bool = False


def blocks_of(path: str, lines: int | None = None) -> Iterator[bytes]:
    """All of the file, or its first so many lines."""
    for block, _ in _blocks(path):
        if lines is not None and block.count(b"\n") >= lines:
            yield block[: len(block) - len(block.split(b"\n", lines)[-1])]
            return
        lines = lines and lines - block.count(b"\n")
        yield block


def _blocks(path: str) -> Iterator[tuple[bytes, bool]]:
    """Each with whether it was unpacked."""
    try:
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123 - a Path costs as much as a small log's hash
            first = stream.read(_BLOCK_BYTES)
            if not first.startswith(_ZSTD_MAGIC):
                yield first, False
                while block := stream.read(_BLOCK_BYTES):
                    yield block, False
                return
            stream.seek(0)
            unpacked = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
            while block := unpacked.read(_BLOCK_BYTES):
                if unpacked.tell() > limits.DECOMPRESSED_BYTES:
                    raise InputError("unpacks to more than any log holds. Check the file.", path)
                yield block, True
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error
    except zstandard.ZstdError as error:
        raise InputError(f"is damaged zstd data ({error}). Copy the original again.", path) from error


def content_of(path: str) -> Content:
    digest, size, is_packed = hashlib.sha256(), 0, False
    for block, is_unpacked in _blocks(path):
        is_packed = is_unpacked
        digest.update(block)
        size += len(block)
    return Content(path, digest.hexdigest(), size, is_packed)


def prefix_hashes(path: str, sizes: Collection[int]) -> set[str]:
    """The hash of the file's first so many bytes, for each of `sizes` that it reaches."""
    waiting, found = sorted(set(sizes), reverse=True), set()
    digest, done = hashlib.sha256(), 0
    for block in blocks_of(path) if waiting else ():
        rest = memoryview(block)
        while waiting and waiting[-1] <= done + len(rest):
            step = waiting.pop() - done
            digest.update(rest[:step])
            found.add(digest.hexdigest())
            rest, done = rest[step:], done + step
        if not waiting:
            break
        digest.update(rest)
        done += len(rest)
    return found
