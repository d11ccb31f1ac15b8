"""Counts tokens with tiktoken, or estimates them. Only `download_vocabulary` ever uses the network."""

import hashlib
import os
import tempfile
from base64 import b64decode
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from forensics import limits
from forensics.errors import ForensicsError
from forensics.folders import cache_folder
from forensics.inputs.files import PathArgument
from forensics.output import replace_file

if TYPE_CHECKING:
    from tiktoken import Encoding

ENCODING = "o200k_base"
ESTIMATE = "estimate"
BYTES_A_TOKEN = 4
VOCABULARY_URL = f"https://openaipublic.blob.core.windows.net/encodings/{ENCODING}.tiktoken"
VOCABULARY_SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
# As it is downloaded, and as tiktoken names it in its cache.
_FILE_NAMES = (f"{ENCODING}.tiktoken", "fb374d419588a4632f3f557e76b4b70aebbca790")
# How o200k_base cuts a text into pieces before it merges bytes. The vocabulary's file does not say.
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_WORDS = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{letters}(?i:'(?:[stmd]|re|ve|ll))?"
    for letters in (f"{_UPPER}*{_LOWER}+", f"{_UPPER}+{_LOWER}*")
)
_PIECES = "|".join((*_WORDS, r"\p{N}{1,3}", r" ?[^\s\p{L}\p{N}]+[\r\n/]*", r"\s*[\r\n]+|\s+(?!\S)|\s+"))
_LARGEST_VOCABULARY = 8 * limits.MEBIBYTE


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


class Tokenizer:
    """Finds the vocabulary in `folder`, or else in our cache or tiktoken's. Nothing there is ever changed."""

    def __init__(self, folder: PathArgument | None = None) -> None:
        self._folder = None if folder is None else Path(folder)
        if self._folder and not self.vocabulary:
            message = f"holds no intact {_FILE_NAMES[0]}. Copy it there again, or use --download-tokenizer."
            raise ForensicsError(message, self._folder)

    @property
    def vocabulary(self) -> Path | None:
        """The file in use, or None if counts are estimates."""
        if self._folder:
            return _first_intact((self._folder, *(self._folder / name for name in _FILE_NAMES)))
        named = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR"))
        theirs = Path(tempfile.gettempdir(), "data-gym-cache") if named is None else named and Path(named)
        return _first_intact(
            (cache_folder() / _FILE_NAMES[0], *([theirs / _FILE_NAMES[1]] if theirs else []))
        )


class Meter:
    """Sizes the texts of one file. Tokenizing is slow, so a huge log has estimates past a limit."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._room = limits.TOKENIZED_CHARACTERS

    @cached_property
    def _vocabulary(self) -> Path | None:
        return self._tokenizer.vocabulary

    def measure(self, text: str) -> dict[str, object]:
        tokens, method = -(-byte_length(text) // BYTES_A_TOKEN), ESTIMATE
        if len(text) <= self._room and self._vocabulary:
            self._room -= len(text)
            # tiktoken gives up on some texts, such as a million spaces.
            with suppress(ValueError):
                tokens, method = (
                    len(_encoding(self._vocabulary).encode(text, disallowed_special=())),
                    ENCODING,
                )
        return {"characters": len(text), "tokens": tokens, "tokens_by": method}


def download_vocabulary(url: str = VOCABULARY_URL, seconds: float = limits.DOWNLOAD_SECONDS) -> Path:
    """Saves the vocabulary in our cache, unless it is there already."""
    from concurrent.futures import Future
    from threading import Thread
    from urllib.request import urlopen

    target = cache_folder() / _FILE_NAMES[0]
    if _intact(target):
        return target
    outcome: Future[bytes] = Future()

    def fetch() -> None:
        try:
            with urlopen(url, timeout=seconds) as response:
                outcome.set_result(response.read(_LARGEST_VOCABULARY))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's time-out covers neither the name look-up nor a server that trickles.
    Thread(target=fetch, daemon=True).start()
    remedy = "Leave out --download-tokenizer to get estimates, or copy the file and use --tokenizer-dir."
    try:
        data = outcome.result(seconds)
    except Exception as error:
        reason = f"no answer in {seconds:g} s" if isinstance(error, TimeoutError) else error
        raise ForensicsError(f"could not be downloaded ({reason}). {remedy}", url) from None
    if hashlib.sha256(data).hexdigest() != VOCABULARY_SHA256:
        raise ForensicsError(f"gave something other than the vocabulary. {remedy}", url)
    replace_file(target, data)
    return target


def _first_intact(paths: tuple[Path, ...]) -> Path | None:
    return next(filter(_intact, paths), None)


def _intact(path: Path) -> bool:
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_VOCABULARY:
            return False
        # Git on Windows changes line ends.
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() == VOCABULARY_SHA256
    except OSError:
        return False


@cache
def _encoding(vocabulary: Path) -> "Encoding":
    """tiktoken's loader downloads with no time-out and deletes files, so it is given the ranks instead."""
    from tiktoken import Encoding

    ranks = {
        b64decode(token): int(rank) for token, rank in map(bytes.split, vocabulary.read_bytes().splitlines())
    }
    return Encoding(ENCODING, pat_str=_PIECES, mergeable_ranks=ranks, special_tokens={})
