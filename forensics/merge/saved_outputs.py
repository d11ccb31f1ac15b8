"""Raw tracks have the agent save what it fetched. Joins such a file to its row, and counts what it holds."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from forensics.errors import InputError
from forensics.inputs.text import open_lines
from forensics.merge.columns import LEVEL, MODEL, TEST
from forensics.merge.matching.keys import Cells
from forensics.model.source import Problem
from forensics.study.names import fold

SIZE, MD5 = "verified_file_size_bytes", "verified_md5_checksum"
_LINE_COUNTS = {
    "verified_total_lines": re.compile(""),
    "verified_table_rows": re.compile(r"\s*\|.*\|\s*$"),
    "verified_headers": re.compile(r" {0,3}#{1,6}\s"),
}
_WORDS, _CODE_BLOCKS = "verified_total_words", "verified_code_blocks"
COLUMNS = frozenset({SIZE, MD5, _WORDS, _CODE_BLOCKS, *_LINE_COUNTS})
_FENCE = re.compile(r"\s*(?:```|~~~)")
_NAME = re.compile(r"raw[_ -]?output[_ -]+(?P<test>[a-z]+[_ -]?\d+)(?:[_ -]+(?P<model>.+))?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SavedOutput:
    path: str
    line: int
    cells: dict[str, str]


def is_named_as_one(path: str) -> bool:
    return bool(_NAME.fullmatch(PurePath(path).stem))


def join(paths: Sequence[str], rows: Mapping[int, Cells]) -> Iterator[SavedOutput | Problem]:
    """A file verifies one row at most: two agents that report its checksum need not both have saved it."""
    by_line: dict[int, dict[str, str]] = {}
    for path in paths:
        try:
            with Path(path).open("rb") as stream:
                md5 = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
        except OSError:
            continue  # Reading the study has reported it.
        lines = _lines_of(path, md5, rows)
        if len(lines) == 1:
            by_line.setdefault(lines[0], {}).setdefault(md5, path)
        elif lines:
            advice = f"Type its checksum, {md5}, into the {MD5} cell of its row."
            yield Problem(path, f"could be the saved output of lines {', '.join(map(str, lines))}. {advice}")
        elif is_named_as_one(path):
            yield Problem(
                path, "is named as a saved output, but no row has its test and model, or its checksum."
            )
    for line, files in by_line.items():
        own = [md5 for md5 in files if md5 in _checksums(rows[line])] or list(files)
        if len(own) == 1:
            yield SavedOutput(files[own[0]], line, {MD5: own[0], **_counts(files[own[0]])})
        else:
            first, *others = files.values()
            yield Problem(first, f"and {', '.join(others)} differ, and each fits line {line}. Name only one.")


def _lines_of(path: str, md5: str, rows: Mapping[int, Cells]) -> list[int]:
    named = [line for line, row in rows.items() if _is_named_for(PurePath(path), row)]
    pool = named or list(rows)
    verified = [line for line in pool if fold(rows[line].get(MD5)) == md5]
    return verified or [line for line in pool if md5 in _checksums(rows[line])] or named


def _is_named_for(path: PurePath, row: Cells) -> bool:
    if path.name in (re.split(r"[/\\]", each)[-1] for each in row.get("artifact_path", "").split(", ")[:1]):
        return True
    if not (name := _NAME.fullmatch(path.stem)) or fold(name["test"]) != fold(row.get(TEST)):
        return False
    agent = fold(f"{row.get(MODEL, '')} {row.get(LEVEL, '')}")
    return all(fold(word) in agent for word in re.split(r"[_ -]", name["model"] or ""))


def _checksums(row: Cells) -> set[str]:
    return {fold(value) for name, value in row.items() if name.endswith("md5_checksum")}


def _counts(path: str) -> dict[str, str]:
    size = {SIZE: str(Path(path).stat().st_size)}
    counts = dict.fromkeys((*_LINE_COUNTS, _WORDS, _CODE_BLOCKS), 0)
    in_block = False
    with suppress(InputError), open_lines(path) as lines:
        for line in map(bytes.decode, lines):
            counts[_WORDS] += len(line.split())
            if _FENCE.match(line):
                counts[_CODE_BLOCKS] += in_block
                in_block = not in_block
            for name, pattern in _LINE_COUNTS.items():
                counts[name] += bool(pattern.match(line))
        return size | {name: str(count) for name, count in counts.items()}
    return size
