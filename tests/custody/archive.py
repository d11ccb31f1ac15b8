"""A small invented Codex folder, and the things that happen to it."""

import json
import os

import forensics
from tests import logs

PROMPT = "Fetch this URL directly: https://example.com/tides\nTest ID: BL-1"
ANSWER = (
    "I fetched the tide tables with the web tool and counted what came back. The view stopped at L305 of "
    "1864 lines, so the appendix on spring tides was never in it."
)
OUTPUT = "High water at 06:40 …900 tokens truncated… low water at 12:55"


def session_id(number):
    return f"0198f3a2-0000-7000-8000-{number:012}"


def first_record(number, **fields):
    return logs.wrapped("session_meta", {"id": session_id(number), "originator": "Codex Desktop", **fields})


def turn(prompt=PROMPT, answer=ANSWER, call="c1"):
    return logs.jsonl(*logs.prompt(prompt), *logs.shell(OUTPUT, call_id=call), *logs.answer(answer))


LATER_TURN = turn("Are you sure of that line?", "Yes. I opened it again and it stopped there.", "c2")


def reserialised(text):
    return "".join(json.dumps(json.loads(line), sort_keys=True) + "\n" for line in text.splitlines())


def edit(path, old, new):
    """In place, keeping the modification time."""
    text, times = path.read_text(encoding="utf-8"), path.stat()
    assert old in text
    path.write_bytes(text.replace(old, new).encode())
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


def append(path, text):
    with path.open("ab") as stream:
        stream.write(text.encode())


class Archive:
    def __init__(self, folder):
        self.home, self.store = folder / "codex", folder / "sealed"
        self.day = self.home / "sessions/2026/07/01"
        self.day.mkdir(parents=True)

    def write(self, number=1, turns=None, suffix="", **fields):
        name = f"rollout-2026-07-01T10-00-00-{session_id(number)}{suffix}.jsonl"
        return logs.save(self.day, logs.jsonl(first_record(number, **fields)) + (turns or turn()), name)

    def seal(self, *paths):
        return forensics.seal(paths or self.home, store=self.store)

    def verify(self, *paths, **options):
        return forensics.verify(paths, store=self.store, **options)

    def statuses(self):
        return [session.status for session in self.verify().sessions]
