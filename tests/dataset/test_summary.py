"""From a study's files to its figures."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import forensics
from forensics.dataset import ragged
from forensics.dataset.model import UNPLACED
from tests.command import home_at, run
from tests.logs import save
from tests.merge.test_logging import log

HEADER = "test_id,surface,model_observed,model_intelligence_level,output_chars,truncation_note,notes\n"
SECRET = "ghp_" + "a1B2" * 9


def summary_of(folder, rows, header=HEADER, **how):
    save(folder, header + rows, "results.csv")
    return forensics.summary(folder, **how)


def table_in(result, title):
    (table,) = (each for each in result.tables if each.title == title)
    return {line[0].text: [cell.text for cell in line[1:]] for line in table.lines}


def checks_of(result):
    return [(each.kind, each.source.line) for each in result.dataset.to_check]


def test_every_cell_is_in_some_count(tmp_path):
    sizes = ("100", '"~6,200"', "0", "", "null", "lots", "3.0E+02")
    result = summary_of(tmp_path, "".join(f"QA-1,,A,,{size},,\n" for size in sizes))
    numbers = result.to_dict()["files"][0]["numbers"]["output_chars"]
    assert numbers == {
        "n": 4,
        "zeros": 1,
        "blanks": 1,
        "nulls": 1,
        "unread": 1,
        "mean": 1650,
        "mean_without_zeros": 2200,
        "median": 200,
        "min": 0,
        "max": 6200,
    }
    assert checks_of(result) == [("not_a_number", 7)]
    details = table_in(result, "Results details")
    assert [details[f"Output chars: {kind}"] for kind in ("cells of 0", "null", "blank")] == [["1"]] * 3
    assert str(result.to_dataframe()["output_chars"].dtype) == "Int64"


@pytest.mark.parametrize(
    ("note", "cuts"),
    [
        ("stopped ~L88 even though Total lines: 900", [(88, 900)]),
        ("curl whole, first web view ended L40, a longer one at L75 of 300", [(40, 300), (75, 300)]),
        ("view broke off mid-word at L54 of 55 lines", [(54, 55)]),
        ("windowed, Total lines: 55, able to page through line 54", []),
        ("shell only; ...900 tokens truncated...", []),
        ("many placeholders on L20-L80, mostly menus", []),
    ],
)
def test_cutpoints_in_typed_notes(tmp_path, note, cuts):
    found = summary_of(tmp_path, f'QA-1,,A,,,"{note}",Unlike run 2 which was cut at L7\n').dataset.cutpoints
    assert [(cut.value, cut.total, cut.basis, cut.source.line) for cut in found] == [
        (*c, "typed", 2) for c in cuts
    ]


def test_the_general_notes_serve_where_the_cell_says_nothing(tmp_path):
    (cut,) = summary_of(
        tmp_path, "QA-1,,A,,,none recorded,The web view stopped at line 61.\n"
    ).dataset.cutpoints
    assert cut.value == 61


def test_a_line_alone_answers_where_the_cut_was(tmp_path):
    rows = 'QA-1,yes,"web.open L61, curl whole"\nQA-1,no,"web.open L61, curl whole"\n'
    (cut,) = summary_of(tmp_path, rows, "test_id,truncated,truncation_point\n").dataset.cutpoints
    assert (cut.value, cut.source.line) == (61, 2)


def test_a_row_and_its_transcript_are_one_run(tmp_path):
    save(tmp_path, log(), "one.jsonl")
    save(tmp_path, log("s-2", "QA-2"), "two.jsonl")
    result = summary_of(tmp_path, "QA-1,vscode_codex,GPT-5.5,High,8000,view cut at L77,\n")
    assert (result.run_count, checks_of(result)) == (2, [("differs_from_transcript", 2)])
    assert table_in(result, "Cutpoints by test")["QA-1"] == ["L77", "500", "0", "1", "1"]
    assert result.to_dataframe()[["output_chars", "route"]].to_numpy().tolist()[0] == [8000, "web and shell"]


@pytest.mark.parametrize("with_log", [True, False])
def test_what_a_merge_wrote_keeps_its_basis(tmp_path, with_log):
    transcript = save(tmp_path, log())
    forensics.results(transcript, csv=tmp_path / "new.csv")
    forensics.results(transcript, csv=save(tmp_path, HEADER, "typed.csv"))
    for name in ("new.csv", "typed.csv"):
        result = forensics.summary([tmp_path / name, *[transcript] * with_log])
        assert ([(cut.value, cut.basis) for cut in result.dataset.cutpoints], result.run_count) == (
            [(77, "claimed")],
            1,
        )


def test_a_run_that_may_be_either_of_two_rows_is_not_counted_again(tmp_path):
    save(tmp_path, log(), "one.jsonl")
    result = summary_of(tmp_path, "QA-1,,GPT-5.5,High,1,,a\nQA-1,,GPT-5.5,High,2,,b\n")
    assert (result.run_count, checks_of(result), result.exit_code) == (2, [("unmatched_run", None)], 3)


def test_any_column_side_by_side(tmp_path):
    rows = "QA-1,with_skill,yes,10\nQA-1,with_skill,yes,30\nQA-1,bare,no,70\nQA-1,,no,\n"
    header = "test_id,skill_condition,error_examined,output_chars\n"
    table = table_in(summary_of(tmp_path, rows, header, by="Skill condition"), "By skill condition")
    assert (table["Runs"], table["Error examined: yes"]) == (["1", "2", "1"], ["0", "2", "0"])
    assert table["Output chars: mean"] == ["70", "20", ""]
    with pytest.raises(forensics.ForensicsError, match="Did you mean skill_condition"):
        forensics.summary(tmp_path, by="skil_condition")


def test_a_ragged_file_is_read_as_far_as_its_cells_can_be_placed(tmp_path):
    header = "test_id,output_chars,truncated,notes,track,cursor_version,file_size_bytes,md5_checksum\n"
    result = summary_of(tmp_path, f"QA-1,40,no,It came back in one piece.,2.6.19,4817,{'0f' * 16}\n", header)
    cells = result.dataset.rows[0].cells
    assert (cells["output_chars"], cells["file_size_bytes"], "track" in cells) == ("40", "4817", False)
    assert (checks_of(result), result.exit_code) == ([("ragged_row", 2)], 3)


@given(
    st.lists(st.sampled_from(["12", "yes", "2026-05-01", "a longer note of five words"]), min_size=2),
    st.data(),
)
def test_a_ragged_row_never_has_a_cell_in_the_wrong_column(row, data):
    gone = data.draw(st.integers(0, len(row) - 1))
    row = [cell if cell != "12" else str(at) for at, cell in enumerate(row)]
    placed = ragged.placed(row[:gone] + row[gone + 1 :], ragged.shapes_of(["x"] * len(row), [row]))
    assert all(cell in (right, "", UNPLACED) for cell, right in zip(placed, row, strict=True))


def test_saved_outputs_go_to_the_nearest_file_and_copies_are_named(tmp_path):
    for app, lines in (("cascade", 9), ("copilot", 2)):
        (tmp_path / app).mkdir()
        rows = f"test_id,track,{app}_version,verified_total_lines\nQA-1,raw,1,{lines}\n"
        save(tmp_path / app, rows, "results.csv")
        save(tmp_path / app, "The page.\n", "raw_output_QA-1.txt")
    result = forensics.summary(tmp_path)
    assert checks_of(result) == [("differs_from_file", 2), ("identical_files", None)]
    assert "Cascade and Copilot" in result.dataset.to_check[1].message


def test_a_row_of_totals_is_no_run(tmp_path):
    result = summary_of(tmp_path, "QA-1,,A,,5,,\nQA-2,,A,,7,,\nTotal,,,,12,,\n")
    assert (result.files[0].numbers["output_chars"].max, [note.line for note in result.notes]) == (7, [4])


def test_other_tables_and_copies_are_not_counted(tmp_path):
    save(tmp_path, "test_id,commands\nQA-1,7\n", "audit.csv")
    save(tmp_path, "| Test ID | Notes |\n|---|---|\n| QA-1 | Fine |\n", "write-up.md")
    save(tmp_path, HEADER + "QA-1,,A,,5,,\n", "results copy.csv")
    for _ in range(2):
        result = summary_of(tmp_path, "QA-1,,A,,5,,\n", out=tmp_path / "summary")
        assert (result.run_count, len(result.notes), result.exit_code) == (1, 2, 0)


def test_no_private_chat_and_no_credential_is_shown(home):
    sessions = home / ".codex/sessions"
    sessions.mkdir(parents=True)
    save(sessions, log("s-9", test=None), "rollout-private.jsonl")
    rows = f"QA-1,https://example.com/a?token={SECRET},{SECRET}\n" * 2
    save(home, "test_id,url,output_chars\n" + rows, "results.csv")
    done = run("summary", "~/results.csv", "~/.codex", "--out=~/summary", "--by", "url")
    written = "".join(file.read_text("utf-8") for file in home.glob("summary/**/*.*"))
    assert "2 runs" in done.stdout and "[credential]" in written
    assert "a1b2a1b2" not in (done.stdout + done.stderr + written).lower()
    assert "a1B2" not in forensics.summary("~/results.csv", redact=True).to_json()


def test_the_command_leaves_nothing_in_the_home_folder(tmp_path, pytestconfig):
    samples, house = pytestconfig.rootpath / "samples/results", tmp_path / "home"
    house.mkdir()
    done = run("summary", samples, "--out", tmp_path / "out", "--json", **home_at(house))
    assert (len(json.loads(done.stdout)["files"]), list(house.iterdir())) == (2, [])
    assert "forensics summary" in run("audit", samples, cwd=tmp_path).stderr
