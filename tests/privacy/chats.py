"""Invented Codex logs in an app's own folder, and a look at all that a command wrote."""

import csv
from pathlib import Path

from tests import logs
from tests.custody.archive import first_record, session_id

TEST = f"Fetch this URL directly: {logs.URL}\n\nTest ID: QA-1"
REPORT = "1. Characters: 24,600\n2. Tokens: 6,150\n3. Truncated: Yes, the view stopped at L305 of 1864 lines."
PRIVATE = "Draft a letter about my divorce"


def turn(prompt=TEST, answer=REPORT, *steps):
    return [*logs.prompt(prompt), *(record for step in steps for record in step), *logs.answer(answer)]


def write(folder, number, *turns, **meta):
    folder.mkdir(parents=True, exist_ok=True)
    first = first_record(number, **meta) | {"timestamp": f"2026-07-01T09:{number:02}:00.000Z"}
    name = f"rollout-2026-07-01T09-{number:02}-00-{session_id(number)}.jsonl"
    return logs.save(folder, logs.jsonl(first, *(record for each in turns for record in each)), name)


def text_under(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in files)


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))
