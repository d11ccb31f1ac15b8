"""Keeps conversations and screens on disk between two passes, so that a study of any size fits in memory."""

import os
import pickle
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Generic, TypeVar, cast

from forensics.errors import ForensicsError

T = TypeVar("T")
_IN_MEMORY_BYTES = 32 * 1024 * 1024


class DiskStore(Generic[T]):
    """Values by path. Only this process can reach the file, which has no name and goes when it ends."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._places: dict[str, tuple[int, int]] = {}

    def __setitem__(self, path: str, value: T) -> None:
        data = zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)
        try:
            self._places[path] = (self._stream.seek(0, os.SEEK_END), len(data))
            self._stream.write(data)
        except OSError as error:
            message = f"cannot hold a working file ({error.strerror or error}). Free some space."
            raise ForensicsError(message, tempfile.gettempdir()) from error

    def __getitem__(self, path: str) -> T:
        start, size = self._places[path]
        self._stream.seek(start)
        return cast(T, pickle.loads(zlib.decompress(self._stream.read(size))))

    def __contains__(self, path: str) -> bool:
        return path in self._places

    def values(self) -> Iterator[T]:
        return map(self.__getitem__, self._places)


@contextmanager
def working_file() -> Iterator[IO[bytes]]:
    """Several stores may share it."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as stream:
        yield stream
