"""Logging runs day by day, from real files to a researcher's CSV."""

import csv
import hashlib
from datetime import date

import pytest

from forensics.api.results import results
from forensics.errors import ForensicsError
from tests.findings.test_fetch_errors import CURL, NO_HOST, ran
from tests.logs import URL, answer, event, item, jsonl, prompt, save, wrapped

HEADER = "test_id,timestamp,date,track,surface,model,codex_version,notes,output_chars,truncation_note\r\n"
EARLIER = "ZZ-9,2026-06-01T09:30:00.1,2026-06-01,ide,vscode_codex,GPT-5.5,26.1,first,900,\r\n"
PASTE = (
    f"Agent: GPT-5.5 High\nPrompt:\nFetch this URL directly: {URL}\nTest ID: QA-4\nOutput:\n"
    "1. Characters: 24,600\n2. Tokens: 6,150\n3. Truncated: Yes, the view stopped at L305 of 1864 lines.\n"
)


def log(session="s-1", test="QA-1", day=1, app="codex_vscode", chars="9,000"):
    report = f"1. Characters: {chars}\n2. Truncated: Yes, the web view stopped at L77 of 500 lines."
    records = [
        wrapped("session_meta", {"id": session, "originator": app}),
        wrapped("turn_context", {"model": "gpt-5.5", "effort": "high", "timezone": "America/Los_Angeles"}),
        *prompt(f"Fetch {URL}\nTest ID: {test}" if test else "Mend the tests."),
        item("web_search_call", action={"type": "open_page", "url": URL}),
        *ran(CURL, NO_HOST, 6),
        *answer(report, 9, duration_ms=9000),
    ]
    return jsonl(*records).replace("2026-07-01", f"2026-07-{day:02}")


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def actions(result):
    return [row.action for row in result.merge.rows]


@pytest.fixture
def typed(tmp_path):
    return save(tmp_path, HEADER + EARLIER, "typed.csv")


@pytest.fixture
def sessions(tmp_path):
    folder = tmp_path / "sessions"
    folder.mkdir()
    save(folder, log("aa-1", "QA-1", 1), "c")
    save(folder, log("bb-2", "QA-2", 5), "a")
    save(folder, log("cc-3", None, 9), "b")
    return folder


def test_a_new_row_has_the_time_of_logging_and_what_all_rows_share(tmp_path, typed):
    days = {date.today().isoformat()}
    results(save(tmp_path, log()), csv=typed, values={"Codex Version": "26.7"})
    old, new = table(typed)
    assert (old["codex_version"], new["codex_version"], new["track"]) == ("26.1", "26.7", "ide")
    assert new["date"] == new["timestamp"][:10] in days | {date.today().isoformat()}


@pytest.mark.parametrize(
    ("choice", "chosen"),
    [
        ({"latest": True}, ["bb-2"]),
        ({"latest": True, "tests": "qa 1"}, ["aa-1"]),
        ({"sessions": "AA"}, ["aa-1"]),
        ({"since": date(2026, 7, 5)}, ["bb-2"]),
        ({"tests": ["QA-1", "QA-2"]}, ["aa-1", "bb-2"]),
    ],
)
def test_only_the_chosen_runs_are_read(sessions, typed, choice, chosen):
    result = results(sessions, csv=typed, **choice)
    assert [run.identity.session_id for run in result.runs] == chosen
    assert (len(result.inputs), result.problems) == (len(chosen), ())


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"tests": "QA-8"}, "no run with the Test ID QA-8"),
        ({"values": {"codex_versoin": "1"}}, "Did you mean codex_version"),
        ({"values": {"output_chars": "~9k"}}, "whole number"),
        ({"row": 2}, "for one run"),
        ({"row": 7, "latest": True}, "no row that starts at line 7"),
    ],
)
def test_a_bad_request_writes_nothing(sessions, typed, arguments, complaint):
    with pytest.raises(ForensicsError, match=complaint):
        results(sessions, csv=typed, **arguments)
    assert typed.read_bytes().decode() == HEADER + EARLIER


def test_a_run_of_another_surface_is_left_out_unless_asked_for(tmp_path, typed):
    desktop = save(tmp_path, log(app="Codex Desktop"))
    (problem,) = results(desktop, csv=typed).problems
    assert ("--any-surface" in problem.message, len(table(typed))) == (True, 1)
    assert not typed.with_name("cutpoints.csv").exists()
    results(desktop, csv=typed, any_surface=True)
    assert [table(typed)[1][name] for name in ("surface", "track")] == ["codex", ""]
    assert actions(results(desktop, csv=typed)) == ["unchanged"]


def test_a_run_of_another_app_is_left_out(tmp_path):
    cascade = save(tmp_path, "test_id,model_observed,windsurf_version\nQA-1,GPT-5.5,2.0\n", "cascade.csv")
    assert "rows are of Cascade" in results(save(tmp_path, log()), csv=cascade).problems[0].message


@pytest.mark.parametrize(
    ("logged", "action"),
    [
        # The run began at 03:00 on 8 July by its own clock, which is 10:00 in UTC.
        ("2026-07-08T02:59:00", "appended"),
        ("2026-07-08T03:05:00", "filled"),
        ("2026-07-08T09:00:00Z", "appended"),
        ("2026-07-07", "appended"),
        ("2026-07-08", "filled"),
        ("5/13/26 9:30", "appended"),
        ("13 May 2026", "appended"),
        ("46155", "appended"),
        ("05/09/2026", "left"),
        ("soon", "filled"),
    ],
)
def test_a_row_dated_before_the_run_is_not_its_row(tmp_path, logged, action):
    file = save(tmp_path, f"test_id,date,model,output_chars\nQA-1,{logged},GPT-5.5,\n", "r.csv")
    assert actions(results(save(tmp_path, log(day=8)), csv=file)) == [action]


def test_an_ambiguous_run_gets_advice_that_the_file_allows(tmp_path):
    file = save(tmp_path, "test_id,model,output_chars\n" + "QA-1,GPT-5.5,\n" * 2, "r.csv")
    run = save(tmp_path, log())
    advice = results(run, csv=file).problems[0].message
    assert "--session s-1 and --row" in advice and "session_id" not in advice
    results(run, csv=file, row=3)
    assert [row["output_chars"] for row in table(file)] == ["", "9000"]
    assert results(run, csv=file).problems == ()
    other = save(tmp_path, log("s-2"), "other")
    assert [actions(results(other, csv=file, row="new")) for _ in range(2)] == [["appended"], ["unchanged"]]


def test_reruns_logged_one_by_one_each_get_a_row(tmp_path, typed):
    logs = [save(tmp_path, log(f"s-{number}"), f"log-{number}") for number in range(2)]
    assert [actions(results(each, csv=typed)) for each in logs] == [["appended"]] * 2
    again = results(logs, csv=typed)
    assert ([row.line for row in again.merge.rows], again.problems) == ([3, 4], ())


@pytest.mark.parametrize("start", ["", HEADER + EARLIER, "test_id,model,shell_calls,truncated\n"])
def test_a_log_merged_at_every_line_ends_with_the_finished_logs_row(tmp_path, start):
    lines = log().splitlines(keepends=True)
    tables = []
    for name, lengths in (("grown", range(5, len(lines) + 1)), ("whole", [len(lines)])):
        (tmp_path / name).mkdir()
        file = save(tmp_path / name, start, "r.csv")
        for length in lengths:
            assert results(save(tmp_path, "".join(lines[:length])), csv=file).problems == ()
        assert len(table(file.with_name("cutpoints.csv"))) == 1
        tables.append([row | {"date": "", "timestamp": ""} for row in table(file)])
    assert tables[0] == tables[1]


def test_a_cell_retyped_while_the_log_grew_is_kept(tmp_path):
    file = save(tmp_path, "session_id,shell_calls,web_calls\n", "r.csv")
    early = results(save(tmp_path, "".join(log().splitlines(keepends=True)[:5])), csv=file)
    assert "has not ended" in early.notes[0].message
    file.write_text(file.read_text().replace("s-1,0,0", "s-1,7,0"))
    (row,) = results(save(tmp_path, log()), csv=file).merge.rows
    assert (file.read_text().split()[1], row.replaced) == ("s-1,7,1", {"web_calls": "0"})


@pytest.mark.parametrize("start", ["", HEADER + EARLIER])
@pytest.mark.parametrize(("text", "old"), [(log(), "9,000"), (PASTE, "24,600")], ids=["log", "paste"])
def test_a_changed_transcript_is_a_problem_until_it_is_accepted(tmp_path, start, text, old):
    file = save(tmp_path, start, "r.csv")
    results(save(tmp_path, text), csv=file)
    before, changed = file.read_bytes(), save(tmp_path, text.replace(old, "8,000"))
    (problem,) = results(changed, csv=file).problems
    assert ("--accept-changed" in problem.message, file.read_bytes()) == (True, before)
    results(changed, csv=file, accept_changed=True)
    assert (table(file)[-1]["output_chars"], results(changed, csv=file).problems) == ("8000", ())


def test_the_rows_own_hash_tells_growth_from_change_without_a_history(tmp_path):
    begun = "".join(log().splitlines(keepends=True)[:6])
    row = f"session_id,evidence_sha256\ns-1,{hashlib.sha256(begun.encode()).hexdigest()}\n"
    for text, problems in ((log(), 0), (log().replace("Fetch", "Get"), 1)):
        file = save(tmp_path, row, f"{problems}.csv")
        assert len(results(save(tmp_path, text), csv=file).problems) == problems


@pytest.mark.parametrize("keeps_history", [True, False])
def test_a_paste_that_was_saved_again_is_the_same_run(tmp_path, keeps_history):
    file = tmp_path / "r.csv"
    first = save(tmp_path, PASTE)
    assert "did not exist" in results(first, csv=file).notes[0].message
    if not keeps_history:
        (tmp_path / ".r.csv.history.json").unlink()
    again = save(tmp_path, ("\n" + PASTE + "\n").replace("\n", "\r\n").encode("utf-16"), "again")
    for paths in (again, [first, again]):
        assert set(actions(results(paths, csv=file))) == {"unchanged"}
    assert len(table(file)) == len(table(tmp_path / "cutpoints.csv")) == 1


@pytest.mark.parametrize(("chars", "doubled"), [("9000", True), ("", True), ("12345", False)])
def test_a_row_that_a_logger_added_again_is_reported(tmp_path, typed, chars, doubled):
    run = save(tmp_path, log())
    results(run, csv=typed)
    with typed.open("a", newline="") as stream:
        stream.write(f"QA-1,2026-07-02T09:00:00,,ide,vscode_codex,GPT-5.5,26.1,mine,{chars},\r\n")
    messages = [problem.message for problem in results(run, csv=typed).problems]
    assert ["lines 3, 4 seem to be one run" in message for message in messages] == [True] * doubled


def test_two_rows_with_one_session_are_reported(tmp_path):
    file = save(tmp_path, "session_id,notes\nx-7,a\nx-7,b\n", "r.csv")
    assert "same session_id" in results(save(tmp_path, log()), csv=file).problems[0].message


def test_a_damaged_history_stops_the_merge_with_a_remedy(tmp_path, typed):
    save(tmp_path, "<<<<<<< HEAD", ".typed.csv.history.json")
    with pytest.raises(ForensicsError, match="delete it"):
        results(save(tmp_path, log()), csv=typed)


@pytest.mark.parametrize("rows", [None, "", "session_id,notes\n"])
def test_a_history_that_is_somebody_elses_is_never_replaced(tmp_path, rows):
    theirs = save(tmp_path, '{"edits": [1, 2]}', ".r.csv.history.json")
    if rows is not None:
        save(tmp_path, rows, "r.csv")
    with pytest.raises(ForensicsError, match="move it away"):
        results(save(tmp_path, log()), csv=tmp_path / "r.csv")
    assert theirs.read_text() == '{"edits": [1, 2]}'


def test_a_deleted_file_starts_afresh_and_a_persons_draft_stays(tmp_path):
    theirs, file = save(tmp_path, "mine", ".r.csv.draft"), tmp_path / "r.csv"
    results(save(tmp_path, log()), csv=file)
    file.unlink()
    assert not results(save(tmp_path, log()), csv=file).problems
    assert (len(file.read_bytes().splitlines()), theirs.read_text()) == (2, "mine")


def test_each_row_is_asked_about_with_the_last_ones_answers_as_defaults(sessions, typed):
    asked = []

    def ask(draft):
        asked.append({question.column: question.default for question in draft.questions})
        return {"codex_version": "26.7"}

    results(sessions, csv=typed, since=date(2026, 7, 1), ask=ask)
    note = "1st run GPT-5.5 High. 1 web call, 1 shell call, 0 approvals. "
    note += "Took 9s by the log. Failed fetches: dns; not retried."
    assert asked == [{"codex_version": "26.1", "notes": note}, {"codex_version": "26.7", "notes": note}]
    assert [row["codex_version"] for row in table(typed)] == ["26.1", "26.7", "26.7"]


def test_a_completeness_column_of_judgements_is_left_alone(tmp_path):
    run = save(tmp_path, log().replace("1. Characters", "PARTIAL\\n1. Characters"))
    for earlier, written in (("accurate", ""), ("COMPLETE", "PARTIAL")):
        file = save(tmp_path, f"test_id,completeness\nZZ-9,{earlier}\n", f"{earlier}.csv")
        results(run, csv=file)
        assert table(file)[1]["completeness"] == written


def test_a_run_that_was_stopped_is_not_said_to_go_on(tmp_path):
    stopped = "".join(log().splitlines(keepends=True)[:-3]) + jsonl(event("turn_aborted"))
    file = save(tmp_path, "session_id,shell_calls\n", "r.csv")
    assert results(save(tmp_path, stopped), csv=file).notes == ()


@pytest.mark.parametrize(("rows", "asked"), [(3, ["substituted"]), (20, [])])
def test_no_judgement_is_suggested_and_what_never_changes_is_not_asked(tmp_path, rows, asked):
    header = "test_id,hypothesis_match,permission_level,substituted\n"
    file, drafts = save(tmp_path, header + "ZZ-9,H1-no,default,no\n" * rows, "typed.csv"), []
    results(save(tmp_path, log()), csv=file, ask=lambda draft: drafts.append(draft) or {})
    assert [(q.column, q.default) for q in drafts[0].questions] == [
        (n, "") for n in ("hypothesis_match", *asked)
    ]
    assert file.read_text().splitlines()[-1] == "QA-1,,default," + "no" * (not asked)
