import errno
import json
import os
import plistlib
import shlex
import shutil
import signal
import sys
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

import forensics
from forensics.custody import settled_files
from forensics.custody import watching as watching_module
from forensics.custody.file_events import _beneath, backlog
from forensics.custody.places import Place, _macos_captures
from forensics.study.selection import Selection
from tests import logs
from tests.command import home_at, run
from tests.conftest import ROOT
from tests.custody.archive import append, edit, session_id, turn
from tests.custody.sitting import rows_of, watching

SAMPLES = ROOT / "samples/study"


posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM, and ignores HOME")


@pytest.fixture
def once(archive, tmp_path):
    return partial(
        run, "watch", archive.home, "--once", "--store", archive.store, **home_at(tmp_path / "home")
    )


@posix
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

    watch = watching_module.BatchHandler(archive.store, [Place(archive.home)], Selection())
    with monkeypatch.context() as patch:
        patch.setattr(watching_module, "copies_of", find_then_move)
        assert not watch.take(backlog([Place(archive.home)])).changed
    assert watch.take(backlog([Place(archive.home)])).runs


def test_a_refused_folder_is_named_and_does_not_stop_the_others(archive, tmp_path, monkeypatch):
    log, desktop, listed = archive.write(), tmp_path / "Desktop", os.scandir
    desktop.mkdir()

    def refuse(path):
        if str(path) == str(desktop):
            raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
        return listed(path)

    monkeypatch.setattr(os, "scandir", refuse)
    monkeypatch.setattr(sys, "platform", "darwin")
    batch = backlog([Place(desktop, "Screenshots", "captures"), Place(archive.home)])
    assert list(batch.files) == [str(log)]
    assert [(each.path, "Files and Folders" in each.message) for each in batch.problems] == [
        (str(desktop), True)
    ]


def test_macos_has_a_folder_for_each_kind_and_falls_back_on_the_desktop(home, monkeypatch):
    for folder in ("Library/Preferences", "Shots"):
        (home / folder).mkdir(parents=True)
    settings = {
        "location": "~/Library",
        "location-screenshot": "~/Shots",
        "location-screenrecording": "~/Gone",
    }
    (home / "Library/Preferences/com.apple.screencapture.plist").write_bytes(plistlib.dumps(settings))
    assert _macos_captures() == [home / "Shots", home / "Desktop"]


def test_an_event_is_known_in_the_folders_true_spelling():
    event = Path("/Users/a/Desktop/Cafe\u0301/day/Shot.png")
    assert _beneath(event, Path("/users/a/desktop/caf\xe9")) == Path("day/Shot.png")
    assert _beneath(event, Path("/Users/a/Desk")) is None


@posix
def test_a_log_that_grows_without_events_is_logged_and_stopping_makes_a_last_pass(archive, tmp_path):
    """A write through a link from outside gives no event, as on macOS while the file is open."""
    table = tmp_path / "rows.csv"
    for number in (1, 2):
        log = archive.write(number, logs.jsonl(*logs.prompt(f"Test ID: BL-{number}")))
        os.link(log, tmp_path / str(number))
    with watching(archive.home, "--store", archive.store, "--csv", table, **home_at(tmp_path)) as started:
        process, wait_for = started
        wait_for("Sealing into")
        archive.write(3, turn("Test ID: BL-3"))
        wait_for("BL-3: row added")
        append(tmp_path / "1", logs.jsonl(*logs.answer("Done.")))
        wait_for("BL-1: row added")
        append(tmp_path / "2", logs.jsonl(*logs.answer("Done.")))
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 0
    assert [row["test_id"] for row in rows_of(table)] == ["BL-3", "BL-1", "BL-2"]
    assert len(list(tmp_path.glob("rows.csv.*.bak"))) == 1


@posix
def test_a_row_that_a_spreadsheet_lost_is_a_problem_whose_remedy_works(archive, tmp_path):
    table, saved = tmp_path / "rows.csv", None
    arguments = (archive.home, "--store", archive.store, "--csv", table)
    with watching(*arguments, **home_at(tmp_path)) as (process, wait_for):
        wait_for("Sealing into")
        for number in (1, 2):
            archive.write(number, turn(f"Test ID: BL-{number}"))
            wait_for("row added")
            saved = saved or table.read_bytes()
        table.write_bytes(saved)
        remedy = wait_for("has gone").partition("run: forensics ")[2]
        process.terminate()
        assert process.wait() == 3
    assert (run("watch", *arguments, "--once", **home_at(tmp_path)).returncode, table.read_bytes()) == (
        3,
        saved,
    )
    run(*shlex.split(remedy))
    assert [row["test_id"] for row in rows_of(table)] == ["BL-1", "BL-2"]
    assert run("watch", *arguments, "--once", **home_at(tmp_path)).returncode == 0


@pytest.mark.parametrize("logged", ["2026-08-03", "2026-08-03T09:30:00+02:00", "08/08/2026", ""])
def test_runs_from_before_the_newest_row_get_one_only_with_since(archive, once, tmp_path, logged):
    table = tmp_path / "rows.csv"
    table.write_bytes(typed := f"test_id,date,notes\r\nEC-6,{logged},typed\r\n".encode())
    archive.write(1, turn(answer="Done."))
    archive.write(2, turn("Test ID: BL-2"))
    first = once("--csv", table)
    assert (first.returncode, table.read_bytes(), archive.statuses()) == (0, typed, ["intact"] * 2)
    assert "2 sealed runs" in " ".join(first.stderr.split())
    assert "900 tokens cut  sealed\n" in first.stdout
    once("--csv", table, "--since", "2026-01-01", "--test", "bl-2")
    assert [row["test_id"] for row in rows_of(table)] == ["EC-6", "BL-2"]


def test_a_restart_opens_only_what_changed_even_with_its_times_kept(archive, monkeypatch):
    log, _ = archive.write(), archive.write(2, turn("Plan my holiday."))
    opened, hash_all = [], watching_module.hash_all
    monkeypatch.setattr(watching_module, "hash_all", lambda paths: opened.extend(paths) or hash_all(paths))
    monkeypatch.setattr(settled_files, "_FINE_STEP_NS", -(10**9))
    monkeypatch.setattr(settled_files, "_COARSE_STEP_NS", -(10**9))

    def start():
        places = [Place(archive.home)]
        return watching_module.BatchHandler(archive.store, places, Selection()).take(backlog(places))

    assert (len(start().runs), start().runs, opened) == (1, {}, [str(log)] * (sys.platform == "win32"))
    edit(log, "L305", "L385")
    assert [[each.status for each in start().changed] for _ in range(2)] == [["edited"]] * 2


def test_a_damaged_picture_or_log_is_a_problem_and_an_empty_file_is_none(archive, once):
    archive.write()
    (archive.home / "cut.png").write_bytes((SAMPLES / "2-edited/shot-1.png").read_bytes()[:900])
    (archive.home / "rollout-b.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd" + b"\xff" * 40)
    (archive.home / "new.png").touch()
    problems = json.loads(once("--json").stdout)["problems"]
    assert sorted(Path(each["path"]).name for each in problems) == ["cut.png", "rollout-b.jsonl.zst"]


def test_a_folder_of_pictures_is_watched_beside_the_apps_logs(home):
    for folder, name in ((".codex/sessions", "rollout.jsonl"), ("shots", "shot-1.png")):
        (home / folder).mkdir(parents=True)
        shutil.copy(SAMPLES / "2-edited" / name, home / folder / name.replace("rollout", "rollout-a"))
    assert "no screenshot folder" in " ".join(run("watch", "--once").stderr.split())
    (home / "empty").mkdir()
    assert "not the apps' logs" in " ".join(run("watch", "empty", "--once").stderr.split())
    shutil.rmtree(home / "results")
    assert [
        each["verdict"] for each in json.loads(run("watch", "shots", "--once", "--json").stdout)["runs"]
    ] == ["edited"]


def test_each_run_of_a_recording_gets_its_stretch_and_nothing_else_is_kept(archive, once):
    for name in ("1-untouched", "2-edited"):
        shutil.copy(SAMPLES / name / "rollout.jsonl", archive.home / f"{name}.jsonl")
    names = (
        "1-untouched/shot-1.png",
        "1-untouched/shot-2.png",
        "3-cascade/shot-1.png",
        "2-edited/shot-1.png",
    )
    first, *rest = (Image.open(SAMPLES / name).convert("RGB").crop((0, 0, 2080, 1520)) for name in names)
    first.save(archive.home / "film.gif", save_all=True, append_images=rest, duration=2500)
    verdicts = [each["verdict"] for each in json.loads(once("--json").stdout)["runs"]]
    assert sorted(verdicts) == sorted(each.verdict for each in forensics.audit(archive.store).runs)
    assert (len(verdicts), verdicts.count("edited"), verdicts.count("inconclusive")) == (2, 1, 0)
    kept = sorted(path.name for path in archive.store.glob("files/*/film*"))
    assert kept == [f"film-{second:08.3f}s.png" for second in (0, 2.5, 7.5)]
    assert json.loads(once("--json").stdout)["runs"] == []


def test_it_refuses_to_write_into_an_apps_folder(tmp_path):
    sessions = tmp_path / ".codex/sessions"
    sessions.mkdir(parents=True)
    done = run("watch", "--once", "--store", sessions / "sealed", **home_at(tmp_path))
    assert (done.returncode, list(sessions.iterdir())) == (2, [])
