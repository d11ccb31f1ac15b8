import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

import forensics
from tests import logs
from tests.command import run
from tests.custody.archive import ANSWER, LATER_TURN, PROMPT, append, edit, reserialised, session_id, turn


def quoted(session):
    return [(change.before, change.after) for change in session.changes]


def rewrite(log, extra=""):
    log.write_bytes(reserialised(log.read_text(encoding="utf-8") + extra).encode())


def archived(log):
    folder = log.parents[4] / "archived_sessions"
    folder.mkdir(exist_ok=True)
    return log.rename(folder / log.name)


def compressed(log):
    Path(f"{log}.zst").write_bytes(zstandard.compress(log.read_bytes()))
    log.unlink()


def without_last(log, count):
    log.write_bytes(b"".join(log.read_bytes().splitlines(True)[:-count]))


@pytest.mark.parametrize(
    ("happening", "status"),
    [
        (lambda log: None, "intact"),
        (archived, "intact"),
        (lambda log: compressed(archived(log)), "intact"),
        (lambda log: append(log, LATER_TURN), "continued"),
        (lambda log: append(log, '{"timestamp":"20'), "continued"),
        (lambda log: (append(log, LATER_TURN), compressed(log)), "continued"),
        (rewrite, "rewritten"),
        (lambda log: rewrite(log, LATER_TURN), "rewritten"),
        (lambda log: rewrite(log, logs.jsonl(logs.event("thread_rolled_back", num_turns=1))), "rewritten"),
        (lambda log: log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n")), "rewritten"),
        (lambda log: log.unlink(), "missing"),
        (lambda log: log.write_bytes(b"\0" * 99), "inconclusive"),
        (lambda log: edit(log, '"function_call_output",', '"function_call_output,'), "inconclusive"),
        (lambda log: without_last(log, 3), "edited"),
        (lambda log: edit(log, "…900 tokens truncated…", ""), "edited"),
        (lambda log: (edit(log, "L305", "L385"), append(log, LATER_TURN)), "edited"),
        (lambda log: (edit(log, "L305", "L385"), log.rename(log.with_name("renamed.txt"))), "edited"),
    ],
)
def test_what_happens_to_a_log(archive, happening, status):
    log = archive.write()
    archive.write(2)
    archive.seal(log)
    happening(log)
    result = archive.verify()
    assert [session.status for session in result.sessions] == [status]
    assert result.exit_code == {"edited": 1, "missing": 3, "inconclusive": 3}.get(status, 0)


@pytest.mark.parametrize(
    ("word", "copy"), [("L305", 0), ("L305", 1), ("L305", 2), ("directly:", 0), ("directly:", 1)]
)
def test_an_edit_of_only_one_copy_of_a_message_is_found(archive, word, copy):
    log = archive.write()
    archive.seal()
    parts = log.read_text(encoding="utf-8").split(word)
    log.write_bytes((word.join(parts[: copy + 1]) + "L385" + word.join(parts[copy + 1 :])).encode())
    (session,) = archive.verify().sessions
    assert (session.status, quoted(session)) == ("edited", [(word, "L385")])


@pytest.mark.parametrize("answer", ["Everything arrived whole; nothing went missing anywhere.", "Done."])
def test_a_wholly_reworded_answer_is_an_edit(archive, answer):
    log = archive.write()
    archive.seal()
    edit(log, ANSWER, answer)
    result = archive.verify()
    (session,) = result.sessions
    assert (session.status, result.exit_code) == ("edited", 1)
    assert "L305" in " ".join(before for before, _ in quoted(session))
    assert answer.split()[0] in " ".join(after for _, after in quoted(session))


def said_as(*messages):
    return logs.jsonl(
        *logs.prompt(PROMPT),
        *(logs.event("agent_message", message=text) for text in messages),
        logs.event("task_complete"),
    )


PARTS = ("I will open the tide tables first, and then count their lines.", ANSWER, "Nothing else was amiss.")
JOINED = ("\n\n".join(PARTS),)


@pytest.mark.parametrize(("sealed", "present"), [(PARTS, JOINED), (JOINED, PARTS)])
def test_the_same_words_in_other_messages_are_no_edit(archive, sealed, present):
    archive.write(turns=said_as(*sealed))
    archive.seal()
    archive.write(turns=said_as(*present))
    assert archive.statuses() in (["rewritten"], ["inconclusive"])


@pytest.mark.parametrize("lost", PARTS)
def test_a_lost_message_is_an_edit(archive, lost):
    archive.write(turns=said_as(*PARTS))
    archive.seal()
    archive.write(turns=said_as(*(part for part in PARTS if part != lost)))
    assert archive.statuses() == ["edited"]


def test_a_lost_turn_is_an_edit(archive):
    log = archive.write(turns=turn() + LATER_TURN)
    archive.seal()
    without_last(log, LATER_TURN.count("\n"))
    assert archive.statuses() == ["edited"]


def test_every_stage_of_a_logs_growth_may_be_sealed(archive):
    log = archive.write(turns=turn() + LATER_TURN)
    lines = log.read_bytes().splitlines(True)
    for count in range(1, len(lines)):
        archive.store = archive.home.with_name(f"store-{count}")
        log.write_bytes(b"".join(lines[:count]))
        archive.seal()
        log.write_bytes(reserialised(b"".join(lines).decode()).encode())
        assert archive.statuses() == ["rewritten"], count


def test_neither_a_new_seal_nor_a_spare_copy_nor_deleting_hides_an_edit(archive):
    log = archive.write()
    archive.seal()
    spare = Path(shutil.copy(log, archive.day / "a-backup.jsonl"))
    edit(log, "L305", "L385")
    archive.seal()
    for gone in (None, spare, log):
        if gone:
            gone.unlink()
        (session,) = archive.verify().sessions
        assert (session.status, session.seals) == ("edited", 2)
        assert set(quoted(session)[0]) == {"L305", "L385"}


def test_a_copy_that_was_made_while_the_chat_ran_is_no_edit(archive):
    log = archive.write()
    shutil.copy(log, archive.day / "early.jsonl")
    append(log, LATER_TURN)
    archive.seal(log)
    assert archive.statuses() == ["intact"]
    archive.seal()
    assert archive.statuses() == ["intact"]


def test_an_old_copy_from_before_a_rewrite_is_no_edit(archive):
    log = archive.write()
    shutil.copy(log, archive.day / "z-old.jsonl")
    rewrite(log, LATER_TURN)
    archive.seal()
    assert archive.statuses() == ["rewritten"]


def test_a_spare_copy_does_not_hide_that_the_log_lost_its_end(archive):
    log = archive.write(turns=turn() + LATER_TURN)
    archive.seal()
    shutil.copy(log, archive.day / "spare.jsonl")
    without_last(archived(log), LATER_TURN.count("\n"))
    assert archive.statuses() == ["edited"]


def branch(archive, number, suffix="", **fields):
    base = {"thread_id": session_id(1), "end_ordinal_exclusive": 9}
    return archive.write(number, LATER_TURN, suffix, history_base=base, **fields)


def test_a_forks_parent_is_sealed_with_it_and_read_from_the_store(archive):
    parent = archive.write()
    fork = branch(archive, 2, forked_from_id=session_id(1))
    assert [file.path for file in archive.seal(fork).sealed] == [str(parent), str(fork)]
    assert archive.statuses() == ["intact", "intact"]
    shutil.rmtree(archive.home)
    study = forensics.audit(archive.store)
    assert (study.problems, [each.identity.test_id for each in study.runs]) == ((), ["BL-1", "BL-1"])


def test_a_revert_is_not_taken_for_the_file_that_it_left_behind(archive):
    original = archive.write(turns=turn() + turn("And the footer?", "It has no footer.", "c3"))
    archive.seal()
    branch(archive, 1, f"_{session_id(7)}")
    assert archive.statuses() == ["intact"]
    original.unlink()
    assert archive.statuses() == ["missing"]


@pytest.mark.parametrize(("rollback_was_sealed", "status"), [(True, "rewritten"), (False, "edited")])
def test_migration_erases_rolled_back_turns(archive, rollback_was_sealed, status):
    log = archive.write(turns=turn() + LATER_TURN)
    archive.seal()
    append(log, logs.jsonl(logs.event("thread_rolled_back", num_turns=1)))
    if rollback_was_sealed:
        archive.seal()
    archive.write(history_mode="paginated")
    (session,) = archive.verify().sessions
    assert session.status == status
    assert "Migration erases rolled-back turns" in " ".join(session.remarks)


def cursor_log(*texts):
    roles = ("user", "assistant") * len(texts)
    messages = ({"content": [{"type": "text", "text": text}]} for text in texts)
    return logs.jsonl(*({"role": role, "message": each} for role, each in zip(roles, messages, strict=False)))


def test_a_log_with_no_session_id_is_followed_but_never_confused_with_another_run(archive):
    first = logs.save(archive.home, cursor_log(PROMPT), "first.jsonl")
    archive.seal()
    other = logs.save(archive.home, cursor_log(PROMPT, ANSWER.replace("L305", "L477")), "other.jsonl")
    archive.seal()
    first.write_text(cursor_log(PROMPT, ANSWER))
    archive.seal()
    assert archive.statuses() == ["intact", "intact"]
    other.unlink()
    append(first.rename(archive.day / "moved.jsonl"), cursor_log("Sure?", "Yes."))
    assert archive.statuses() == ["continued", "missing"]


def test_sub_agents_that_began_at_one_instant_are_different_logs(archive):
    def sub_agent(name, url):
        shared = {"sessionId": "s-1", "isSidechain": True, "timestamp": "2026-07-21T10:00:00.000Z"}
        call = {"type": "tool_use", "id": name, "name": "WebFetch", "input": {"url": url}}
        said = (("user", "Fetch a page."), ("assistant", [call]))
        records = (
            {
                **shared,
                "type": role,
                "uuid": name + role,
                "parentUuid": None,
                "agentId": name,
                "message": {"role": role, "content": content},
            }
            for role, content in said
        )
        return logs.save(archive.home, logs.jsonl(*records), f"agent-{name}.jsonl")

    archive.write()
    first = sub_agent("a1", "https://example.com/tides")
    sub_agent("b2", "https://example.com/winds")
    archive.seal()
    assert archive.statuses() == ["intact"] * 3
    edit(first, "tides", "moons")
    assert sorted(archive.statuses()) == ["edited", "intact", "intact"]


def test_two_reverts_that_were_sealed_before_their_first_turn_are_different_logs(archive):
    archive.write()
    base = {"thread_id": session_id(1), "end_ordinal_exclusive": 2}
    reverts = [
        archive.write(1, "\n" * number, f"_{session_id(number)}", history_base=base) for number in (2, 3)
    ]
    archive.seal()
    for revert, line in zip(reverts, ("L116", "L240"), strict=True):
        append(revert, turn(answer=ANSWER.replace("L305", line)))
    archive.seal()
    assert archive.statuses() == ["intact"] * 3


def test_a_record_appended_to_a_copilot_log_can_be_an_edit(archive):
    request = {"requestId": "r1", "message": {"text": PROMPT}, "response": [{"value": ANSWER}]}
    state = {
        "version": 3,
        "sessionId": "chat-1",
        "responderUsername": "GitHub Copilot",
        "requests": [request],
    }
    log = logs.save(archive.home, logs.jsonl({"kind": 0, "v": state}), "chat-1.jsonl")
    archive.seal()
    append(log, logs.jsonl({"kind": 1, "k": ["customTitle"], "v": "Tides"}))
    assert archive.statuses() == ["continued"]
    answer = [{"value": ANSWER.replace("L305", "L385")}]
    append(log, logs.jsonl({"kind": 1, "k": ["requests", 0, "response"], "v": answer}))
    archive.seal()
    assert archive.statuses() == ["edited"]


@pytest.mark.parametrize(("shown", "changes"), [("L305", []), ("L385", [("L305", "L385")])])
def test_codexs_database_is_a_second_witness_and_is_left_alone(archive, shown, changes):
    item = {"type": "AgentMessage", "id": "m1", "content": [{"type": "Text", "text": ANSWER}]}
    archive.write(
        turns=logs.jsonl(*logs.prompt(PROMPT), {**logs.event("item_completed", item=item), "ordinal": 4})
    )
    archive.seal()
    rows = [("m1", ANSWER.replace("L305", shown)), ("reverted", "Another answer altogether.")]
    with closing(sqlite3.connect(archive.home / "thread_history_1.sqlite")) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE thread_items (thread_id, rollout_ordinal, item_json)")
        for name, text in rows:
            row = json.dumps({"type": "agentMessage", "id": name, "text": text})
            database.execute("INSERT INTO thread_items VALUES (?, 4, ?)", (session_id(1), row))
        database.commit()
        before = {path: path.stat().st_mtime_ns for path in archive.home.iterdir()}
        result = archive.verify()
        assert {path: path.stat().st_mtime_ns for path in archive.home.iterdir()} == before
    (session,) = result.sessions
    assert (session.status, session.witness.compared, quoted(session.witness)) == ("intact", 1, changes)
    assert result.exit_code == (3 if changes else 0)


def test_a_revert_is_found_by_its_rollouts_id_in_a_database_that_was_moved(archive, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(archive.home))
    monkeypatch.setenv("CODEX_SQLITE_HOME", str(tmp_path))
    item = {"type": "AgentMessage", "id": "m1", "content": [{"type": "Text", "text": ANSWER}]}
    turns = logs.jsonl(*logs.prompt(PROMPT), logs.event("item_completed", item=item))
    archive.write(turns=turns, suffix=f"_{session_id(2)}")
    archive.seal()
    with closing(sqlite3.connect(tmp_path / "thread_history_1.sqlite")) as database, database:
        database.execute("CREATE TABLE thread_items (thread_id, rollout_ordinal, item_json)")
        row = json.dumps({"type": "agentMessage", "id": "m1", "text": ANSWER.replace("L305", "L385")})
        database.execute("INSERT INTO thread_items VALUES (?, 4, ?)", (session_id(2), row))
    assert quoted(archive.verify().sessions[0].witness) == [("L305", "L385")]


def test_the_command_names_the_words_and_writes_an_evidence_page(archive, tmp_path):
    untouched, log = archive.write(), archive.write(2)
    archive.seal()
    edit(log, "L305", "L385")
    done = run("verify", "--store", archive.store, "--html", tmp_path / "pages")
    assert done.returncode == 1
    assert "[-L305-] {+L385+}" in " ".join(done.stdout.split())
    assert log.name in done.stdout
    assert untouched.name not in done.stdout
    (page,) = tmp_path.glob("pages/*.html")
    assert "L385" in page.read_text(encoding="utf-8")
