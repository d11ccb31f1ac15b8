import csv
import json
import os
import queue
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

import forensics
from forensics.custody import watching as watching_module
from forensics.custody.file_events import backlog
from forensics.custody.places import Place
from forensics.recognition.options import ReadOptions
from tests import logs
from tests.command import COMMAND, home_at, run
from tests.conftest import ROOT
from tests.custody.archive import append, edit, session_id, turn

SAMPLES = ROOT / "samples/study"
# Only a broken watch waits this long.
PATIENCE_SECONDS = 180


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@contextmanager
def watching(*arguments, **variables):
    """Gives the process, and a function that waits for a line with the given words."""
    process = subprocess.Popen(
        [*COMMAND, "watch", *map(str, arguments), "--jobs", "1", "--json"],
        env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "400"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    lines, seen = queue.Queue(), []
    threading.Thread(target=lambda: [*map(lines.put, process.stderr), lines.put(None)], daemon=True).start()

    def wait_for(words):
        with suppress(queue.Empty):
            while (line := lines.get(timeout=PATIENCE_SECONDS)) is not None:
                seen.append(line)
                if words in line:
                    return line
        pytest.fail("".join(seen))

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM, and its folders ignore HOME")
def test_a_sitting_with_a_growing_log_a_late_screenshot_and_a_later_edit(tmp_path):
    home, store, table, cache = (tmp_path / name for name in ("home", "sealed", "rows.csv", "cache"))
    sessions = home / ".codex/sessions"
    shots = home / ("Desktop" if sys.platform == "darwin" else "Pictures/Screenshots")
    for folder in (sessions, shots):
        folder.mkdir(parents=True)
    lines = (SAMPLES / "1-untouched/rollout.jsonl").read_text(encoding="utf-8").splitlines(True)

    def small_run(number, prompt):
        first = logs.wrapped("session_meta", {"id": session_id(number)})
        logs.save(sessions, logs.jsonl(first) + turn(prompt), f"rollout-{number}.jsonl")

    small_run(1, "Test ID: ZZ-1")
    with watching(
        "--store", store, "--csv", table, **home_at(home), FORENSICS_CACHE_DIR=str(cache)
    ) as started:
        process, wait_for = started
        wait_for(f"Watching {sessions}")
        wait_for(f"Watching {shots}")
        wait_for("ZZ-1")

        (sessions / "07").mkdir()
        log = logs.save(sessions / "07", "".join(lines[:-3]) + lines[-3][:40], "rollout-a.jsonl")
        small_run(2, "Plan my holiday.")
        small_run(3, "Test ID: ZZ-3")
        wait_for("ZZ-3")
        assert len(forensics.verify(sessions, store=store).sessions) == 2
        append(log, lines[-3][40:] + "".join(lines[-2:]))
        line = wait_for("cutpoint L")
        assert "capture the whole answer" in line

        shutil.copy(SAMPLES / "3-cascade/shot-1.png", shots / "private.png")
        for name in ("shot-1.png", "shot-2.png"):
            shutil.copy(SAMPLES / "1-untouched" / name, shots)
        wait_for("100% that was captured")

        archived = home / ".codex/archived_sessions"
        archived.mkdir()
        log = log.rename(archived / log.name)
        small_run(4, "Test ID: ZZ-4")
        wait_for("ZZ-4")
        edit(log, "curl", "wget")
        assert str(log) in wait_for("edited")
        wait_for("[-curl-] {+wget+}")
        process.terminate()
        document = json.loads(process.stdout.read())
        assert process.wait() == 3

    assert [session["status"] for session in document["sessions"]] == ["edited"]
    names = {path.name for path in store.glob("files/*/*")}
    assert names == {"shot-1.png", "shot-2.png", *(f"rollout-{name}.jsonl" for name in "134a")}
    assert len(rows_of(table)) == 4
    kept = b"".join(path.read_bytes() for path in cache.rglob("*") if path.is_file())
    private = forensics.ocr(shots / "private.png").images[0].conversation_lines
    assert max((line.text for line in private), key=len).encode() not in kept
    assert b"Worked for" in kept


def test_a_restart_catches_up_and_repeats_nothing(archive, tmp_path):
    table = tmp_path / "rows.csv"

    def once(*flags):
        arguments = (archive.home, "--once", "--store", archive.store, "--json", *flags)
        return json.loads(run("watch", *arguments, **home_at(tmp_path / "home")).stdout)

    log = archive.write()
    archive.write(2, turn("Plan my holiday."))
    archive.write(3, logs.jsonl(*logs.prompt("Test ID: BL-3")))
    once()
    once("--csv", table)
    assert [row["session_id"] for row in rows_of(table)] == [session_id(1)]
    edit(log, "L305", "L385")
    document = once()
    assert (document["runs"], [each["status"] for each in document["sessions"]]) == ([], ["edited"])
    assert [each["session_id"] for each in once("--all")["runs"]] == [session_id(2)]


def test_a_log_that_moves_while_it_is_checked_does_not_end_the_watch(archive, monkeypatch):
    log = archive.write()
    archive.seal()
    append(log, turn("And now?"))
    moved, find = log.with_name("moved.jsonl"), watching_module.copies_of

    def find_then_move(*arguments):
        found = find(*arguments)
        log.rename(moved)
        return found

    watch = watching_module.BatchHandler(archive.store, [Place(archive.home)], ReadOptions(), takes_all=False)
    with monkeypatch.context() as patch:
        patch.setattr(watching_module, "copies_of", find_then_move)
        assert not watch.take(backlog([Place(archive.home)])).changed
    assert watch.take(backlog([Place(archive.home)])).runs


def test_a_capture_folder_that_may_not_be_listed_is_named(tmp_path, monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(type(tmp_path), "iterdir", refuse)
    with pytest.raises(forensics.ForensicsError, match="permission denied") as raised:
        backlog([Place(tmp_path, "Screenshots", "captures")])
    assert raised.value.path == str(tmp_path)


def test_it_refuses_to_write_into_an_apps_folder(tmp_path):
    sessions = tmp_path / ".codex/sessions"
    sessions.mkdir(parents=True)
    done = run("watch", "--once", "--store", sessions / "sealed", **home_at(tmp_path))
    assert (done.returncode, list(sessions.iterdir())) == (2, [])
