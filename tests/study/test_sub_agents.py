"""A sub-agent's calls are its parent's, once. Neither it, the app's reviewer nor a rewound turn is a run."""

import pytest

import forensics
from tests import logs
from tests.command import run
from tests.custody.archive import first_record, session_id
from tests.privacy.chats import PRIVATE, REPORT, TEST, rows_of, text_under, turn, write

SPAWN = [logs.item("function_call", name="spawn_agent", call_id="spawn", arguments="{}")]
OPEN = [logs.item("web_search_call", action={"type": "open_page", "url": logs.URL})]
CURL = logs.shell("<html>", f"curl {logs.URL}")


def spawned_by(number, **more):
    return {"source": {"subagent": {"thread_spawn": {"parent_thread_id": session_id(number)}}}, **more}


@pytest.fixture
def sessions(home):
    return home / ".codex/sessions/2026/07/01"


def calls_in(path):
    return [(row["retrieval_path"], row["web_calls"], row["shell_calls"]) for row in rows_of(path)]


@pytest.fixture
def parent(sessions):
    """Its sub-agent copied its history, opened the page again, and had a third agent download it."""
    history = [*logs.prompt(TEST), *OPEN]
    copy = [first_record(1), *history]
    write(
        sessions, 2, copy, turn("Open it", "Done", OPEN, SPAWN), **spawned_by(1, forked_from_id=session_id(1))
    )
    write(sessions.with_name("02"), 3, turn("Download it", "I lost nothing.", CURL), **spawned_by(2))
    write(sessions, 4, turn(f"Review this:\n{TEST}", "allow"), source={"subagent": {"other": "guardian"}})
    write(sessions, 5, turn(PRIVATE, "Done", SPAWN))
    write(sessions, 6, turn(TEST, PRIVATE, CURL), **spawned_by(5))
    return write(sessions, 1, history, SPAWN, logs.answer(REPORT))


@pytest.mark.parametrize("way", ["folder", "named", "latest", "watch", "sealed by name"])
def test_every_way_to_a_row_has_each_call_once(parent, sessions, way):
    if way == "watch":
        run("watch", "--once", "--csv", "results/rows.csv")
    elif way == "sealed by name":
        forensics.results(forensics.seal(parent).store, csv="results/rows.csv")
    else:
        path = parent if way == "named" else sessions.parent
        forensics.results(path, csv="results/rows.csv", latest=way == "latest")
    assert calls_in("results/rows.csv") == [("web_then_shell", "2", "1")]
    assert PRIVATE not in text_under("results")


def test_extract_lists_the_copied_calls_once(parent, sessions):
    findings = forensics.extract(sessions, kinds="tool_call").findings
    assert [each.details.get("sub_agent") for each in findings if each.value == "web.run"] == [None, True]


def test_without_its_sub_agents_log_a_row_does_not_say_that_nothing_was_fetched(sessions):
    write(sessions, 1, turn(TEST, REPORT, SPAWN))
    run("watch", "--once", "--csv", "rows.csv")
    assert calls_in("rows.csv") == [("", "", "")]
    write(sessions, 2, turn("Download it", "Done", CURL), **spawned_by(1))
    run("watch", "--once", "--csv", "rows.csv")
    assert calls_in("rows.csv") == [("shell_only", "0", "1")]


def test_with_one_of_two_sub_agents_logs_the_calls_are_not_counted_and_a_note_says_so(sessions):
    second = [logs.item("function_call", name="spawn_agent", call_id="again", arguments="{}")]
    write(sessions, 1, turn(TEST, REPORT, SPAWN, second))
    write(sessions, 2, turn("Download it", "Done", CURL), **spawned_by(1))
    assert "sub-agent" in forensics.results(sessions, csv="rows.csv").notes[0].message
    assert calls_in("rows.csv") == [("", "", "")]
    write(sessions, 3, turn("Think", "No call was needed."), **spawned_by(1))
    forensics.results(sessions, csv="rows.csv")
    assert calls_in("rows.csv") == [("shell_only", "0", "1")]


def test_alone_neither_a_sub_agent_nor_the_reviewer_is_a_run(home):
    write(home / "study", 2, turn(), **spawned_by(1))
    write(home / "study", 3, turn(), thread_source="guardian_review")
    result = forensics.audit("study")
    assert (result.runs, len(result.passed_over)) == ((), 2)


def claude(own, parent, role, content, **more):
    message = {"role": role, "content": content}
    return {"type": role, "uuid": own, "parentUuid": parent, "sessionId": "s", "message": message, **more}


FETCH = [{"type": "tool_use", "id": "t", "name": "WebFetch", "input": {"url": logs.URL}}]
FIRST = [
    claude("a", None, "user", "Hello"),
    claude("b", "a", "assistant", "Hi."),
    claude("c", "b", "user", TEST),
    claude("d", "c", "assistant", FETCH),
    claude("e", "d", "assistant", REPORT),
]
BOUNDARY = {
    "type": "system",
    "subtype": "compact_boundary",
    "uuid": "x",
    "parentUuid": None,
    "sessionId": "s",
}


@pytest.mark.parametrize(
    ("between", "parent_id", "is_rewound"),
    [
        ([], "b", True),
        ([], None, True),
        ([{"type": "attachment", "uuid": "x", "parentUuid": "b", "sessionId": "s"}], "x", True),
        ([], "e", False),
        ([], "d", False),
        ([], "lost", False),
        ([BOUNDARY], "x", False),
    ],
)
def test_a_row_follows_a_rewind(tmp_path, between, parent_id, is_rewound):
    log, rows = logs.save(tmp_path, logs.jsonl(*FIRST)), tmp_path / "rows.csv"
    forensics.results(log, csv=rows)
    again = [claude("f", parent_id, "user", "Test ID: QA-2"), claude("g", "f", "assistant", "Nothing to do.")]
    forensics.results(logs.save(tmp_path, logs.jsonl(*FIRST, *between, *again)), csv=rows)
    (row,) = rows_of(rows)
    found = (row["test_id"], row["cutpoint_line"], row["web_calls"], len(rows_of(tmp_path / "cutpoints.csv")))
    assert found == (("QA-2", "", "0", 0) if is_rewound else ("QA-1", "305", "1", 1))
