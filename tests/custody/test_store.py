import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import forensics
from tests import logs
from tests.command import run
from tests.conftest import ROOT, need
from tests.custody.archive import LATER_TURN, append, edit, turn
from tests.transcripts.examples import EXAMPLES


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_sealing_the_same_bytes_again_adds_nothing(archive):
    log = archive.write()
    first, before = archive.seal(), files_in(archive.store)
    shutil.copy(log, archive.home / "copy.jsonl")
    again = archive.seal()
    assert [file.added for file in (*first.sealed, *again.sealed)] == [True, False, False]
    assert (again.head, files_in(archive.store)) == (first.head, before)
    assert Path(first.sealed[0].sealed_copy).read_bytes() == log.read_bytes()


def test_a_growing_log_is_stored_once_and_every_seal_is_still_checked(archive):
    log = archive.write()
    early = log.read_bytes()
    for _ in range(5):
        archive.seal()
        append(log, LATER_TURN)
    copy = Path(archive.seal().sealed[0].sealed_copy)
    assert (list(archive.store.glob("files/*/*")), copy.read_bytes()) == ([copy], log.read_bytes())
    assert [(each.status, each.seals) for each in archive.verify().sessions] == [("intact", 6)]
    log.write_bytes(early)
    assert [(each.added, each.sealed_copy) for each in archive.seal().sealed] == [(False, str(copy))]
    assert archive.statuses() == ["edited"]
    copy.chmod(0o644)
    edit(copy, "L305", "L385")
    assert [each.path for each in archive.verify().problems if "damaged" in each.message] == [str(copy)]


def test_settings_keys_and_the_store_itself_are_not_sealed(archive):
    log = archive.write()
    logs.save(archive.home, 'model = "gpt-a"\napi_key = "secret"\n', "config.toml")
    logs.save(archive.home, '{"token": "secret"}', "auth.json")
    archive.store = archive.home / "sealed"
    archive.seal()
    result = archive.seal()
    assert [file.path for file in result.sealed] == [str(log)]
    assert len(result.passed_over) == 2
    assert not any(b"secret" in data for data in files_in(archive.store).values())


@pytest.mark.parametrize("name", ["copilot-answer", "copilot-fetch-output"])
def test_a_saved_fragment_in_a_folder_is_not_sealed_as_a_chat(archive, name):
    log, fragment = archive.write(), logs.save(archive.home, EXAMPLES[name], "saved.txt")
    result = archive.seal()
    assert [file.path for file in result.sealed] == [str(log)]
    assert [each.path for each in result.passed_over] == [str(fragment)]


def test_a_named_file_of_an_unknown_format_is_sealed_all_the_same(archive):
    file = logs.save(archive.home, '{"novel": 1}\n{"novel": 2}\n', "new.jsonl")
    assert archive.seal(file).exit_code == 3
    assert archive.statuses() == ["intact"]
    edit(file, "2", "3")
    assert archive.statuses() == ["inconclusive"]


def test_a_folder_with_other_files_is_not_made_a_store(archive):
    archive.write()
    archive.store = archive.day
    with pytest.raises(forensics.ForensicsError, match="folder of its own"):
        archive.seal()
    assert len(list(archive.day.iterdir())) == 1


def test_a_folder_with_somebody_elses_ledger_is_left_as_it_is(archive, tmp_path):
    folder = tmp_path / "accounts"
    folder.mkdir()
    theirs = {"ledger.jsonl": '{"paid": 12}\n', ".lock": "4711", ".draft": "unsent"}
    for name, text in theirs.items():
        (folder / name).write_text(text)
    with pytest.raises(forensics.ForensicsError, match="folder of its own"):
        forensics.seal(archive.write(), store=folder)
    assert {path.name: path.read_text() for path in folder.iterdir()} == theirs


def test_any_changed_byte_of_a_store_is_a_problem_and_never_an_edit(archive):
    log = archive.write()
    archive.write(2)
    archive.seal()
    append(log, LATER_TURN)
    archive.seal()
    chance = random.Random(1)
    for path, data in files_in(archive.store).items():
        for at in {0, len(data) - 1, *chance.sample(range(len(data)), 25)} if path.name[0] != "." else ():
            path.chmod(0o644)
            path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
            try:
                result = archive.verify()
                assert (result.exit_code, result.store_is_sound) == (3, False), (path, at)
            except forensics.ForensicsError:
                assert path.name == "ledger.jsonl"
            path.write_bytes(data)
    assert archive.verify().exit_code == 0


def test_a_damaged_copy_accuses_nobody_and_is_mended_by_sealing_again(archive):
    log = archive.write()
    copy = Path(archive.seal().sealed[0].sealed_copy)
    copy.chmod(0o644)
    edit(copy, "L305", "L385")
    edit(log, '"type": "session_meta"', '"type":"session_meta"')
    assert archive.statuses() == ["inconclusive"]
    edit(log, '"type":"session_meta"', '"type": "session_meta"')
    assert "mended" in archive.seal().notes[0].message
    assert archive.verify().exit_code == 0


def test_lost_lines_show_by_the_stores_head_or_by_a_published_one(archive):
    archive.write()
    early = archive.seal().head
    archive.write(2)
    late = archive.seal().head
    assert archive.verify(head=early[:16]).exit_code == 0
    ledger = archive.store / "ledger.jsonl"
    ledger.write_bytes(b"".join(ledger.read_bytes().splitlines(True)[:-1]))
    assert not archive.verify().store_is_sound
    with pytest.raises(forensics.ForensicsError, match="damaged"):
        archive.seal()
    (archive.store / "HEAD").write_text(early)
    assert (archive.verify().exit_code, archive.verify(head=late).exit_code) == (0, 3)


def test_half_a_line_left_by_a_kill_is_no_damage(archive):
    archive.write()
    archive.seal()
    append(archive.store / "ledger.jsonl", '{"previous":"12')
    assert archive.verify().exit_code == 0
    archive.write(2)
    archive.seal()
    assert archive.statuses() == ["intact", "intact"]


def test_writers_at_once_lose_nothing(archive):
    files = [archive.write(number) for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(archive.seal, files))
    assert archive.statuses() == ["intact"] * 24
    assert archive.verify().store_is_sound


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("padding", [0, 20_000], ids=["in the ledger", "in a copy"])
def test_a_full_disk_loses_nothing(archive, padding):
    import resource

    for number in range(16):
        archive.write(number, turn(answer="Done. " + "x" * padding * (number > 2)))
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, hard))
    try:
        with pytest.raises(forensics.ForensicsError, match="cannot be written"):
            archive.seal()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    kept = archive.verify()
    assert (kept.exit_code, 3 <= len(kept.sessions) < 16) == (0, True)
    archive.seal()
    assert archive.statuses() == ["intact"] * 16


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_200_kills_at_random_moments_leave_a_sound_store(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.custody.kills", tmp_path, "200"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    # Kills that all came before the first write would prove nothing.
    assert json.loads(done.stdout)["kills_after_a_seal"] >= 20


def test_the_store_survives_git_with_windows_line_ends(archive, tmp_path):
    need(shutil.which("git"), "needs git")
    archive.write()
    archive.seal()
    git = ("git", "-c", "core.autocrlf=true", "-c", "user.name=a", "-c", "user.email=a@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Seal"], ["clone", ".", tmp_path / "clone"]):
        subprocess.run([*git, *arguments], cwd=archive.store, check=True, capture_output=True)
    archive.store = tmp_path / "clone"
    assert archive.verify().exit_code == 0
    assert not (archive.store / ".lock").exists()


def test_the_manuals_check_with_sha256sum_works(archive):
    need(shutil.which("sha256sum") and shutil.which("sh"), "needs sha256sum and a shell")
    page = (ROOT / "docs/store.md").read_text(encoding="utf-8")
    script = page.partition("```sh\n")[2].partition("```")[0]
    log = archive.write()
    archive.write(2)
    for _ in range(3):
        append(log, LATER_TURN)
        result = archive.seal()

    def checked():
        return subprocess.run(["sh", "-c", script], cwd=archive.store, capture_output=True, text=True).stdout

    assert checked() == f"head {result.head}\n"
    Path(result.sealed[0].sealed_copy).chmod(0o644)
    append(Path(result.sealed[0].sealed_copy), " ")
    edit(archive.store / "ledger.jsonl", result.sealed[0].session_id + '"', 'another"')
    assert "FAILED" in checked()
    assert "broken before line 3" in checked()


@pytest.mark.parametrize(
    "event", [lambda path: {"transcript_path": path}, lambda p: {"tool_info": {"transcript_path": p}}]
)
def test_a_hook_seals_test_runs_alone_and_prints_nothing(archive, event):
    test, private = archive.write(), archive.write(2, turn("Plan my holiday."))
    for log in (test, private):
        arguments = ("seal", "--hook", "--tests-only", "--store", archive.store)
        done = subprocess.run(
            [sys.executable, "-m", "forensics", *arguments],
            input=json.dumps(event(str(log))),
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stdout) == (0, "")
    assert [session.path for session in archive.verify().sessions] == [str(test)]


def test_the_command_prints_the_head(archive):
    archive.write()
    done = run("seal", archive.home, "--store", archive.store)
    last = (archive.store / "ledger.jsonl").read_bytes().splitlines(True)[-1]
    assert f"Head: {hashlib.sha256(last).hexdigest()}" in done.stdout
