"""Holds a row's report against its saved file. A flag accuses, so a difference of method raises none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from forensics.merge.columns import DATE, TEST, TIMESTAMP, cells_of, whole_number
from forensics.merge.matching.keys import Cells
from forensics.merge.saved_outputs.counts import LINES, MD5, SIZE, WORDS, counts_of
from forensics.merge.saved_outputs.joining import REPORTED_MD5, Joins, checksum_in, join, no_file_noted
from forensics.study.names import fold
from forensics.study.run import Flag, FlagKind, Quote, Run

KINDS: tuple[FlagKind, ...] = ("report_differs_from_file", "saved_file_missing", "saved_file_of_another_run")
# `wc -l` counts one line fewer, and tools disagree on which characters part words.
_COMPARED = {
    "reported_file_size_bytes": (SIZE, "bytes", 0, 0.0),
    "reported_lines": (LINES, "lines", 1, 0.0),
    "reported_words": (WORDS, "words", 1, 0.02),
}


@dataclass(frozen=True, slots=True)
class RowFlag:
    line: int
    kind: FlagKind
    message: str


def flags_of_rows(
    rows: Mapping[int, Cells], joins: Joins, counts: Mapping[int, Cells], noun: str = "line {}"
) -> Iterator[RowFlag]:
    """`counts` are those of each joined file. `noun` words a reference to another row."""
    for line, file in joins.files.items():
        if differences := report_differences(rows[line], counts[line]):
            message = f"The report gives {differences} in {PurePath(file.path).name}."
            yield RowFlag(line, "report_differs_from_file", message)
    for line, (file, other) in joins.foreign.items():
        message = f"{file.path} is named for it, but has the checksum that {noun.format(other)} gives."
        yield RowFlag(line, "saved_file_of_another_run", message)
    for line, file in joins.denied.items():
        message = f'Its notes say "{no_file_noted(rows[line])}", so {file.path} is not taken for its file.'
        yield RowFlag(line, "saved_file_of_another_run", message)
    yield from _copies(rows, joins, noun)
    yield from _missing(rows, joins)


def report_differences(row: Cells, counts: Cells) -> str | None:
    """Such as `366 bytes against 402`."""
    differences = []
    for reported, (verified, unit, slack, share) in _COMPARED.items():
        said, found = whole_number(row.get(reported, "")), whole_number(counts.get(verified, ""))
        if said is not None and found is not None and abs(said - found) > max(slack, share * found):
            differences.append(f"{said:,} {unit} against {found:,}")
    said_md5, md5 = checksum_in(row, REPORTED_MD5), checksum_in(counts, MD5)
    if said_md5 and md5 and said_md5 != md5:
        differences.append(f"the checksum {said_md5} against {md5}")
    return ", and ".join(differences) or None


def with_file_flags(runs: Sequence[Run], paths: Sequence[str]) -> list[Run]:
    """The runs, of which those of a raw track are held against the files at `paths`."""
    rows = {at: _as_row(run) for at, run in enumerate(runs) if run.report and run.report.file}
    if not rows or not paths:
        return list(runs)
    joins = join(paths, rows)
    counts = {at: {MD5: file.md5, **counts_of(file.path, None)} for at, file in joins.files.items()}
    flagged = [
        replace(r, saved_output=joins.files[at].path) if at in counts else r for at, r in enumerate(runs)
    ]
    for each in flags_of_rows(rows, joins, counts, "another run"):
        run = flagged[each.line]
        evidence = (Quote("The report", run.report.source),) if run.report else ()
        flagged[each.line] = replace(run, flags=(*run.flags, Flag(each.kind, each.message, evidence)))
    return flagged


def _as_row(run: Run) -> Cells:
    named = run.report and run.report.file and run.report.file.name
    started = run.identity.started.isoformat() if run.identity.started else ""
    return cells_of(run) | {TIMESTAMP: started} | ({"artifact_path": named} if named else {})


def _copies(rows: Mapping[int, Cells], joins: Joins, noun: str) -> Iterator[RowFlag]:
    """Two whole downloads of one page are alike too, so only files of different addresses are flagged."""
    by_checksum: defaultdict[str, list[int]] = defaultdict(list)
    for line in sorted(
        joins.files, key=lambda line: (rows[line].get(TIMESTAMP) or rows[line].get(DATE, ""), line)
    ):
        by_checksum[joins.files[line].md5].append(line)
    for first, *later in by_checksum.values():
        for line in later:
            if len({rows[each].get("url", "").rstrip("/") for each in (first, line)} - {""}) == 2:
                same = f"{joins.files[line].path} has the same bytes as {joins.files[first].path}"
                message = f"{same}, which {noun.format(first)} saved from another address."
                yield RowFlag(line, "saved_file_of_another_run", message)


def _missing(rows: Mapping[int, Cells], joins: Joins) -> Iterator[RowFlag]:
    """A file counts as missing only if other files of its test, or those of most tests, were given."""
    reporting = [line for line, row in rows.items() if _reports_a_file(row)]
    given = {fold(rows[line].get(TEST)) for line in joins.files}
    has_most = 2 * len(given) >= len({fold(rows[line].get(TEST)) for line in reporting})
    accounted = {*joins.files, *joins.foreign, *joins.denied, *joins.in_doubt}
    for line in reporting:
        if line not in accounted and given and (has_most or fold(rows[line].get(TEST)) in given):
            message = "It reports a saved file, but none among the inputs has its name or its checksum."
            noted = f' Its notes say "{words}".' if (words := no_file_noted(rows[line])) else ""
            yield RowFlag(line, "saved_file_missing", message + noted)


def _reports_a_file(row: Cells) -> bool:
    """A row of totals has a size too, and no test's ID."""
    is_reported = checksum_in(row, REPORTED_MD5) or whole_number(row.get("reported_file_size_bytes", ""))
    return bool(is_reported) and any(map(str.isdigit, row.get(TEST, "")))
