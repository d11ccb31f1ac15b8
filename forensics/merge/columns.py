"""Which fact goes in which column, and when a typed cell disagrees with it."""

import re
import unicodedata
from collections.abc import Sequence

from forensics.merge.sheet import Sheet
from forensics.study.names import fold, level_name, split_label
from forensics.study.run import Run

SESSION, EVIDENCE, TEST = "session_id", "evidence_sha256", "test_id"
MODEL, LEVEL, NOTE = "model_observed", "model_intelligence_level", "truncation_note"
DATE, TIMESTAMP, SURFACE, CHARS, NOTES = "date", "timestamp", "surface", "output_chars", "notes"
FLAGS, EDITED, VERDICT = "flags", "edited", "verdict"
KEY_COLUMNS = (SESSION, TEST)
KEY = (TEST, MODEL, LEVEL)
# A new row gets the value that all the file's rows have in these.
SHARED = ("track", SURFACE, "method")

_FIRST_COLUMNS = (
    SESSION,
    TEST,
    "url",
    MODEL,
    LEVEL,
    "cutpoint_line",
    "cutpoint_basis",
    "web_total_lines",
    "tokens_removed",
    "tokens_kept",
    "cache_miss",
    NOTE,
    "retrieval_path",
    "paginated",
    "input_est_chars",
    "output_chars",
    "tokens_est",
    "truncated",
    "tools_named",
    FLAGS,
    EVIDENCE,
    "hypothesis_match",
    NOTES,
)
_OF_THE_FILE = ("file_size_bytes", "md5_checksum", "lines", "words", "code_blocks", "table_rows", "headers")
_REPORTED_COLUMNS = tuple(
    f"reported_{name}" for name in (CHARS, "truncated", "truncation_point", "tokens_est", *_OF_THE_FILE)
)
REPORTED = frozenset({*_REPORTED_COLUMNS, f"reported_{NOTE}"})
ADDED_COLUMNS = (
    SURFACE,
    "last_50_chars",
    "completeness",
    "fetch_failures",
    "web_calls",
    "shell_calls",
    "approvals",
    "duration_seconds",
    "artifact_path",
    "artifact_size_bytes",
    "fetch_retried",
    "web_total_chars",
    "view_last_line",
    "view_end",
    "chunks_read",
    "chunks_total",
    "skills",
    "memory_cited",
    "chat_timer_seconds",
    VERDICT,
    *_REPORTED_COLUMNS,
    "chunks_basis",
    "lines_read",
    "tools_dropped",
    "redirect_target",
)
NEW_FILE_COLUMNS = (*_FIRST_COLUMNS, *ADDED_COLUMNS)
# The flash experiment has a `completeness` column for the researcher's own judgement.
FROM_EVIDENCE = frozenset(NEW_FILE_COLUMNS) - {"hypothesis_match", NOTES, SURFACE, "completeness"}
# The history stores these cells, to find the row again in a later merge.
IDENTIFYING = frozenset({*FROM_EVIDENCE, TIMESTAMP, SURFACE, f"reported_{CHARS}"})
# `truncation_char_num` and `*_reported_truncation_point` are character offsets. No line is ever put there.
_OLDER_NAMES = {NOTE: "truncation_point", MODEL: "model"}
_OF_AN_APP = re.compile(r"[a-z]+_(reported_\w+)")
_LINE_NUMBER = re.compile(r"\b(?:L|[Ll]ines? )(\d+)")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d\d?")
_NO_CUT = re.compile(r"(none|no)( recorded| truncation)?\.?", re.IGNORECASE)
_FREE_TEXT = frozenset(
    {
        "tools_named",
        "tools_used",
        "tools_dropped",
        "artifact_path",
        "last_50_chars",
        EVIDENCE,
        f"reported_{NOTE}",
    }
)
_TYPED_COUNT = re.compile(r"[~≈']? ?(\d{1,3}(?:([,. '’])\d{3})(?:\2\d{3})*|\d{1,15})(?:[.,]0{1,2})?")
# The study's analyser drops a whole row for anything but digits in these.
_WHOLE_NUMBER = re.compile(
    r"(?:reported_)?(?:output_chars|tokens_est)|input_est_chars|\w+_(?:char_num|size_bytes)"
    r"|reported_(?:truncation_point|lines|words|code_blocks|table_rows|headers)"
)


def positions(names: Sequence[str]) -> dict[str, int]:
    """Where each column is, under the name we use. Of two columns with one name, the first counts."""
    found: dict[str, int] = {}
    for position, name in enumerate(names):
        found.setdefault(_without_app(name), position)
    for name, older in _OLDER_NAMES.items():
        if older in found and name not in found:
            found[name] = found.pop(older)
    return found


def our_name(name: str) -> str:
    return next((ours for ours, older in _OLDER_NAMES.items() if name == older), _without_app(name))


def _without_app(name: str) -> str:
    reported = _OF_AN_APP.fullmatch(name)
    return reported[1] if reported and reported[1] in REPORTED else name


def rows_by_line(sheet: Sheet) -> dict[int, dict[str, str]]:
    """Every row that holds something, with its cells under the names that we use."""
    at = positions(sheet.names)
    rows = {row.line: {name: row.value(position) for name, position in at.items()} for row in sheet.rows}
    return {line: cells for line, cells in rows.items() if any(cells.values())}


def is_whole_number(name: str) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(name))


def whole_number(cell: str) -> int | None:
    """A count as people and spreadsheets write one: `~6,200`, `6 200`, `6200.0` or `6.2E+03`."""
    if cell.isascii() and cell.isdecimal() and len(cell) < 16:
        return int(cell)
    cell = unicodedata.normalize("NFKC", cell)
    if _SCIENTIFIC.fullmatch(cell):
        return round(float(cell.replace(",", ".")))
    return int(re.sub(r"\D", "", count[1])) if (count := _TYPED_COUNT.fullmatch(cell)) else None


def cells_of(run: Run) -> dict[str, str]:
    """Every value that we have for `run`, by column."""
    identity, facts = run.identity, run.facts
    model, level_in_label = split_label(identity.model)
    values: dict[str, object] = {
        SESSION: identity.session_id,
        TEST: identity.test_id,
        "url": identity.url,
        MODEL: model,
        LEVEL: identity.level or level_in_label,
        "cutpoint_line": facts.cutpoint_line,
        "cutpoint_basis": facts.cutpoint_basis,
        "web_total_lines": facts.web_total_lines,
        "web_total_chars": facts.web_total_chars,
        "tokens_removed": facts.tokens_removed,
        "tokens_kept": facts.tokens_kept,
        "cache_miss": facts.cache_miss,
        NOTE: facts.truncation_note,
        "retrieval_path": facts.retrieval_path,
        "paginated": facts.paginated,
        # Whether paging was the agent's idea or the prompt's is the researcher's call.
        "pagination_observed": "no" if facts.paginated is False else None,
        "approval_required": "yes" if facts.approvals else None,
        "tools_used": " -> ".join(facts.tools_used or ()),
        "artifact_path": ", ".join(facts.files_written or ()),
        "input_est_chars": identity.expected_chars,
        FLAGS: ", ".join([EDITED] * (run.verdict == "edited") + list(run.flag_kinds)),
        EVIDENCE: run.sha256,
        SURFACE: identity.surface,
        "fetch_failures": ", ".join(facts.fetch_failures or ()),
        "fetch_retried": facts.fetch_retried,
        "web_calls": facts.web_calls,
        "shell_calls": facts.shell_calls,
        "approvals": facts.approvals,
        "duration_seconds": None if facts.duration_seconds is None else round(facts.duration_seconds, 1),
        "artifact_size_bytes": facts.artifact_size_bytes,
        "view_last_line": facts.view_last_line,
        "view_end": facts.view_end,
        "lines_read": facts.lines_read,
        "chunks_read": facts.chunks_read,
        "chunks_total": facts.chunks_total,
        "chunks_basis": facts.chunks_basis,
        "skills": ", ".join(facts.skills or ()),
        "memory_cited": facts.memory_cited,
        "chat_timer_seconds": facts.chat_timer_seconds,
        VERDICT: run.verdict if run.comparison else None,
        "tools_dropped": ", ".join(facts.tools_dropped or ()),
        "redirect_target": facts.redirect_target,
    }
    if report := run.report:
        values |= {
            "output_chars": report.output_chars,
            "tokens_est": report.tokens_est,
            "truncated": report.truncated,
            "tools_named": ", ".join(report.tools_named),
            "last_50_chars": report.last_50_chars,
            "completeness": report.completeness,
        }
    if report and report.file:
        values |= {
            f"reported_{name}": getattr(report.file, name) for name in (*_OF_THE_FILE, "truncation_point")
        }
        values |= {
            f"reported_{CHARS}": report.output_chars,
            "reported_tokens_est": report.tokens_est,
            "reported_truncated": report.admits_a_cut,
        }
    return {column: as_text(value) for column, value in values.items() if as_text(value)}


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def disagrees(column: str, typed: str, found: str) -> bool:
    """True only where both say something and the two cannot both be right."""
    if column == FLAGS:
        return bool(typed) and (EDITED in typed.split(", ")) != (EDITED in found.split(", "))
    if column in _FREE_TEXT or fold(typed) in ("", "unknown", "null", "na", "nan"):
        return False
    if column == NOTE:
        ours, theirs = _LINE_NUMBER.search(found), _LINE_NUMBER.findall(typed)
        return ours is not None and (ours[1] not in theirs if theirs else bool(_NO_CUT.fullmatch(typed)))
    if column == MODEL:
        return fold(split_label(typed)[0]) != fold(split_label(found)[0])
    if column == LEVEL:
        return level_name(typed) != level_name(found)
    if column == "duration_seconds":
        return typed.replace(",", ".").partition(".")[0] != found.partition(".")[0]
    if found.isdecimal():
        typed = unicodedata.normalize("NFKC", typed)
        if _SCIENTIFIC.fullmatch(typed):
            return float(typed.replace(",", ".")) != int(found)
        return re.sub(r"[.,]0{1,2}$|\D", "", typed).lstrip("0") != found.lstrip("0")
    return fold(typed) != fold(found)
