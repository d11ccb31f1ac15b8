"""Of an app's own folder, every command takes the tests and nothing else."""

import json
import subprocess

import pytest
import zstandard

import forensics
from forensics.privacy.app_folders import in_app_folder
from forensics.privacy.chats import stated_test_ids
from tests import logs
from tests.command import COMMAND, run
from tests.custody.archive import edit, session_id
from tests.drawing import chat_picture
from tests.privacy.chats import PRIVATE, REPORT, TEST, rows_of, text_under, turn, write

COMMANDS = {
    "audit": ("--out", "out"),
    "results": ("--csv", "out/rows.csv"),
    "extract": ("--out", "out/findings.csv"),
    "seal": ("--store", "out"),
    "watch": ("--once", "--store", "out/store", "--csv", "out/rows.csv"),
}
# A fork of the first turn of session 1.
FORK = {
    "forked_from_id": session_id(1),
    "history_base": {"thread_id": session_id(1), "end_ordinal_exclusive": 7},
}


@pytest.fixture
def sessions(home):
    return home / ".codex/sessions/2026/07/01"


@pytest.mark.parametrize(
    ("prompt", "ids"),
    [
        ("Fetch it.\r\nTest ID: BL-1\r\nExpected size: 5KB", ["BL-1"]),
        ("- **Test ID:** `SC–3`.", ["SC-3"]),
        ("  test id: run7", ["run7"]),
        ("TEST_ID: EC-6", ["EC-6"]),
        ("Blood panel, Test ID: AB-4471, came back high.", []),
        ("Test ID: 4471 came back high. Why?", []),
        ("> Test ID: BL-1", []),
        ("Test ID:\n4471", []),
        ("Test ID: <ID>", []),
        ("test_id: 42", []),
        ("TEST_ID=42", []),
        ('<li data-testid="row-1">', []),
    ],
)
def test_only_a_line_of_its_own_names_a_test(prompt, ids):
    assert stated_test_ids(prompt) == ids


def test_an_apps_folder_is_known_by_name_by_variable_and_through_a_link(home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    (home / ".claude/projects").mkdir(parents=True)
    (home / "link").symlink_to(home / ".claude/projects")
    apps = ("backup/.codex/sessions/a", "elsewhere/sessions/a", "link/a", "Code/User/workspaceStorage/1/a")
    own = ("study/sessions/a", ".codex/worktrees/1/study/a")
    assert [path for path in (*apps, *own) if in_app_folder()(str(home / path))] == list(apps)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_private_chat_reaches_no_output_unless_it_is_asked_for(home, sessions, command):
    write(sessions, 1, turn())
    private = write(sessions, 2, turn(f"{PRIVATE}, Test ID: AB-4471 says the court. Read {logs.URL}"))
    done = run(command, home / ".codex", *COMMANDS[command])
    written = text_under("out") + done.stdout + done.stderr
    assert (done.returncode, "305" in written, session_id(2) in written, PRIVATE in written) == (
        0,
        True,
        False,
        False,
    )
    assert run(command, sessions, *COMMANDS[command], "--all").returncode == 0
    assert session_id(2) in text_under("out")
    assert [file.path for file in forensics.audit(private).inputs] == [str(private)]


def test_in_a_folder_of_the_users_own_every_chat_counts(home):
    write(home / "study", 1, turn())
    write(home / "study", 2, turn(PRIVATE))
    assert len(forensics.audit("study").runs) == 2


def test_choosing_runs_lets_no_private_chat_in(sessions):
    write(sessions, 1, turn())
    write(sessions, 2, turn("My result, Test ID: AB-4471, is in."))
    forensics.results(sessions, csv="rows.csv", latest=True)
    with pytest.raises(forensics.ForensicsError, match="holds no run"):
        forensics.results(sessions, csv="rows.csv", sessions=session_id(2))
    assert [row["session_id"] for row in rows_of("rows.csv")] == [session_id(1)]


def test_an_apps_notes_and_pictures_are_left_out(home, sessions):
    write(sessions, 1, turn())
    logs.save(home / ".codex", f"{PRIVATE}\n{TEST}\n{REPORT}", "memory.md")
    chat_picture([PRIVATE]).save(home / ".codex/pasted.png")
    result = forensics.audit(home / ".codex")
    assert (len(result.inputs), "left out 2 files" in result.notes[0].message) == (1, True)


def test_a_store_gives_a_private_chat_only_if_it_was_sealed_by_name(sessions):
    write(sessions, 1, turn())
    write(sessions, 2, turn(PRIVATE))
    forensics.seal(write(sessions, 3, turn("Another matter")))
    forensics.seal(sessions, all_chats=True)
    runs = forensics.audit("results/sealed").runs
    assert sorted(each.identity.session_id for each in runs) == [session_id(1), session_id(3)]


def test_a_hook_seals_only_tests(sessions):
    for log in (write(sessions, 1, turn()), write(sessions, 2, turn(PRIVATE))):
        event = json.dumps({"transcript_path": str(log)})
        done = subprocess.run([*COMMAND, "seal", "--hook"], input=event, capture_output=True, text=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [each.session_id for each in forensics.verify().sessions] == [session_id(1)]


@pytest.mark.parametrize("way", ["watch", "named", "own folder", "compressed"])
def test_a_fork_brings_only_the_turns_that_it_inherits(home, sessions, way):
    folder = home / "study" if way == "own folder" else sessions
    parent = write(folder, 1, turn("Good morning", "Hello there, friend."), turn(PRIVATE, "Here it is."))
    fork = write(folder, 2, turn(), **FORK)
    if way == "compressed":
        logs.save(folder, zstandard.compress(parent.read_bytes()), f"{parent.name}.zst")
        parent.unlink()
    for _ in range(2):
        run("watch", "--once", "--csv", "results/rows.csv") if way == "watch" else None
        forensics.seal(fork if way == "named" else folder)
    for source in (folder, "results/sealed"):
        result = forensics.audit(source, out="results/audit")
        assert ([each.identity.session_id for each in result.runs], result.problems) == ([session_id(2)], ())
        assert ("Good morning" in text_under("results/audit"), PRIVATE in text_under("results")) == (
            True,
            False,
        )
    assert sorted(each.status for each in forensics.verify().sessions) == ["continued", "intact"]


def test_an_edit_of_the_inherited_turns_is_found_and_shows_no_later_one(sessions):
    parent = write(sessions, 1, turn("Good morning", REPORT), turn(PRIVATE, "Here it is."))
    write(sessions, 2, turn(), **FORK)
    forensics.seal(sessions)
    edit(parent, "L305", "L385")
    run("watch", "--once")
    result = forensics.verify(html="results/pages")
    assert (result.exit_code, PRIVATE in text_under("results") + result.to_json()) == (1, False)


def test_another_chat_in_a_recording_stays_out_of_the_report(home):
    lines = [
        "The page gave me 24,600 characters of readable text.",
        "The web view stopped at L305 of 1864 lines.",
    ]
    other = [
        "Your divorce letter should name the court and the date first.",
        "Then ask for the hearing to be moved.",
    ]
    write(home / "run", 1, turn(TEST, "\n\n".join(lines)))
    test, private = chat_picture([("prompt", "Test ID: QA-1"), *lines], icons=True), chat_picture(other * 2)
    test.save("run/film.gif", save_all=True, append_images=[private.crop((0, 0, *test.size))], duration=2000)
    (found,) = forensics.audit("run", out="report").runs
    assert (found.screenshots != (), "divorce" in text_under("report")) == (True, False)
