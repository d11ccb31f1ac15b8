"""Decides which row each saved file is of. A doubtful join is no join."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from forensics.merge.columns import LEVEL, MODEL, NOTES, TEST
from forensics.merge.matching.keys import Cells
from forensics.merge.saved_outputs.counts import MD5, checksum_of
from forensics.model.source import Problem
from forensics.study.names import fold

REPORTED_MD5 = "reported_md5_checksum"
_NAME = re.compile(r"raw[_ -]?output[_ -]+(?P<test>[a-z]+[_ -]?\d+)(?:[_ -]+(?P<model>.+))?", re.IGNORECASE)
_FILE = r"(?:(?:raw|output|saved|actual|such)[ _-])*(?:file|artifact|(?<=raw[ _-])output(?:[ _]file)?)"
_MADE = r"(?:creat|sav|writ|wrot|generat|produc)\w*"
_NO_FILE = re.compile(
    rf"\bno {_FILE}(?= ?(?:[,.;)]|$)"
    rf"| (?:was |is |ever )*(?:{_MADE}|exist|found|to verify|on disk|at all|and\b|so\b))"
    rf"|(?:\bnot|n['’]t|\bnever|\bfailed to|\bunable to|\bwithout) (?:\w+ly |ever )?{_MADE} (?:\w+ )?"
    rf"(?:(?:an?|the|any|its) )?{_FILE}\b"
    rf"(?! (?:size|name|path|in|to|with|until|at first|correctly|properly)\b)"
    rf"|\b{_FILE} (?:(?:was|is|does) ?)?(?:not|n['’]t|never) (?:\w+ly )?(?:{_MADE}|exist|found)"
    rf"|\b{_FILE} (?:(?:is|was) )?(?:missing|absent)(?= ?(?:[,.;)]|$))",
    re.IGNORECASE,
)
_CHECKSUM = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class SavedOutput:
    path: str
    md5: str


@dataclass
class Joins:
    """Each mapping is by a row's line."""

    files: dict[int, SavedOutput] = field(default_factory=dict)
    # Named for the row, though another row gives its checksum, with that row's line.
    foreign: dict[int, tuple[SavedOutput, int]] = field(default_factory=dict)
    # Named for the row, though its notes say that there was no file.
    denied: dict[int, SavedOutput] = field(default_factory=dict)
    # The rows that some file may be of, where that could not be settled.
    in_doubt: set[int] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)


def is_named_as_one(path: str) -> bool:
    return bool(_NAME.fullmatch(PurePath(path).stem))


def _test_in_name(path: str) -> str | None:
    name = _NAME.fullmatch(PurePath(path).stem)
    return fold(name["test"]) if name else None


def no_file_noted(row: Cells) -> str | None:
    """The words of the row's notes that say so."""
    notes = row.get(NOTES, "")
    said = _NO_FILE.search(notes) if "file" in notes.lower() or "raw" in notes.lower() else None
    return said[0] if said else None


def checksum_in(row: Cells, column: str) -> str | None:
    """A cell such as `N/A` is none."""
    return cell if _CHECKSUM.fullmatch(cell := row.get(column, "").lower()) else None


def join(paths: Sequence[str], rows: Mapping[int, Cells]) -> Joins:
    joins, index = Joins(), _Index(rows)
    fitting: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for path in paths:
        # Reading the study has reported a file that cannot be opened.
        if md5 := checksum_of(path):
            for line in _lines_of(SavedOutput(path, md5), index, joins):
                fitting[line].setdefault(md5, path)
    for line, files in fitting.items():
        verified = [md5 for md5 in files if md5 == checksum_in(rows[line], MD5)]
        own = verified or [md5 for md5 in files if line in index.giving[md5]] or list(files)
        if len(own) == 1:
            joins.files[line] = SavedOutput(files[own[0]], own[0])
        else:
            first, *others = files.values()
            message = f"and {', '.join(others)} differ, and each fits line {line}. Name only one."
            joins.problems.append(Problem(first, message))
            joins.in_doubt.add(line)
    return joins


class _Index:
    """So that a file is not held against every row."""

    def __init__(self, rows: Mapping[int, Cells]) -> None:
        self.rows = rows
        self.without_file = {line for line, row in rows.items() if no_file_noted(row)}
        self.giving: defaultdict[str, list[int]] = defaultdict(list)
        self._by_test: defaultdict[str | None, list[tuple[int, str]]] = defaultdict(list)
        self._by_artifact: defaultdict[str, list[int]] = defaultdict(list)
        for line, row in rows.items():
            for md5 in {checksum_in(row, name) for name in row if name.endswith("md5_checksum")}:
                self.giving[md5 or ""].append(line)
            self._by_test[fold(row.get(TEST))].append(
                (line, fold(f"{row.get(MODEL, '')} {row.get(LEVEL, '')}"))
            )
            self._by_artifact[re.split(r"[/\\]", row.get("artifact_path", "").split(", ")[0])[-1]].append(
                line
            )

    def named_by(self, path: PurePath) -> list[int]:
        name = _NAME.fullmatch(path.stem)
        words = list(map(fold, re.split(r"[_ -]", (name and name["model"]) or "")))
        of_test = self._by_test[_test_in_name(path.name)]
        of_agent = (line for line, agent in of_test if all(word in agent for word in words))
        return sorted({*self._by_artifact[path.name], *of_agent})


def _lines_of(file: SavedOutput, index: _Index, joins: Joins) -> Iterator[int]:
    """Several only if each has its checksum verified. Two that report one need not both have saved it."""
    rows, all_named = index.rows, index.named_by(PurePath(file.path))
    named = [line for line in all_named if line not in index.without_file]
    giving = [line for line in index.giving[file.md5] if line not in index.without_file]
    own = [line for line in giving if line in named] if all_named else giving
    if verified := [line for line in own if checksum_in(rows[line], MD5) == file.md5]:
        yield from verified
        return
    unverified = [line for line in own or named if not checksum_in(rows[line], MD5)]
    lines = unverified or named
    if len(lines) == 1 and not own and giving and checksum_in(rows[lines[0]], REPORTED_MD5):
        joins.foreign[lines[0]] = (file, giving[0])
    elif len(lines) == 1:
        yield lines[0]
    elif lines:
        joins.in_doubt.update(lines)
        joins.problems.append(Problem(file.path, _doubt(file, lines, rows, bool(own), bool(unverified))))
    elif all_named:
        joins.denied.update(dict.fromkeys(all_named, file))
    elif is_named_as_one(file.path) and not giving:
        message = "is named as a saved output, but no row has its test and model, or its checksum."
        joins.problems.append(Problem(file.path, message))


def _doubt(
    file: SavedOutput, lines: Sequence[int], rows: Mapping[int, Cells], is_reported: bool, is_open: bool
) -> str:
    doubt = f"could be the saved output of lines {', '.join(map(str, lines))}"
    if not is_open:
        return f"{doubt} by its name, but each has the checksum of another file. Check which run saved it."
    if is_reported or MD5 not in rows[lines[0]]:
        why = ", which all give its checksum" if is_reported else ""
        return f"{doubt}{why}. Name a copy of it raw_output_TEST_MODEL.txt, for the run that saved it."
    return f"{doubt}. Type its checksum, {file.md5}, into the {MD5} cell of its row."
