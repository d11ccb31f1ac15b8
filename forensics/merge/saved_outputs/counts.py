"""The `verified_*` counts of a saved file, by the study's definitions, so a column holds one measure."""

import hashlib
from contextlib import suppress
from pathlib import Path

from forensics.errors import InputError
from forensics.inputs.text import open_lines

SIZE, MD5 = "verified_file_size_bytes", "verified_md5_checksum"
LINES, WORDS = "verified_total_lines", "verified_total_words"
_CODE_BLOCKS, _TABLE_ROWS, _HEADERS = "verified_code_blocks", "verified_table_rows", "verified_headers"
COLUMNS = frozenset({SIZE, MD5, LINES, WORDS, _CODE_BLOCKS, _TABLE_ROWS, _HEADERS})
# The study's verifier for these apps counts each fence, and for the others each pair.
_COUNT_EACH_FENCE = ("Copilot", "Cursor")


def checksum_of(path: str) -> str | None:
    with suppress(OSError), Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    return None


def counts_of(path: str, app: str | None) -> dict[str, str]:
    """Only the size, of a file that is not text."""
    size = {SIZE: str(Path(path).stat().st_size)}
    counts = {LINES: 1, WORDS: 0, _CODE_BLOCKS: 0, _TABLE_ROWS: 0, _HEADERS: 0}
    with suppress(InputError), open_lines(path) as lines:
        for line in map(bytes.decode, lines):
            bare = line.strip()
            counts[LINES] += line.endswith("\n")
            counts[WORDS] += len(bare.split())
            counts[_CODE_BLOCKS] += bare.count("```")
            counts[_TABLE_ROWS] += bare.startswith("|") and bare.endswith("|")
            counts[_HEADERS] += bare.startswith("#")
        counts[_CODE_BLOCKS] //= 1 if app in _COUNT_EACH_FENCE else 2
        return size | {name: str(count) for name, count in counts.items()}
    return size
