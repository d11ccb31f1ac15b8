import codecs
import csv
import io
from dataclasses import replace

import pytest

from forensics.errors import ForensicsError
from forensics.merge.plan import Disagreement
from forensics.merge.planner import plan_merge
from forensics.study.run import Facts

HEADER = "test_id,model_observed,model_intelligence_level,output_chars,truncation_note\n"
NOTE = "agent says the web view stopped at L120 of 900 lines"


def merge(text, *runs):
    return plan_merge("results.csv", text.encode(), runs)


def table(plan):
    return list(csv.DictReader(io.StringIO(plan.content.decode(), newline="")))


def actions(plan):
    return [row.action for row in plan.rows]


def test_only_blank_cells_change_and_the_rest_keep_their_bytes(make_run):
    others = 'ZZ-9,"None",N/A,007,1.10\r\n\n,,,,\n'
    plan = merge(HEADER + others + '"qa 1",gpt 5.4 mini,Light/Low,"007",\n', make_run())
    assert plan.content.decode() == HEADER + others + f'"qa 1",gpt 5.4 mini,Light/Low,"007",{NOTE}\n'
    assert plan.rows[0].line == 5
    assert plan.rows[0].disagreements == (Disagreement("output_chars", "007", "41000"),)
    assert plan.problems == ()


@pytest.mark.parametrize(
    ("typed", "disagrees"),
    [("cut near L120", False), ("cut near line 300", True), ("none recorded", True), ("my words", False)],
)
def test_a_typed_note_disagrees_only_if_it_gives_another_line_or_none(make_run, typed, disagrees):
    plan = merge(HEADER + f'QA-1,GPT-5.4-Mini,Low,"41,000",{typed}\n', make_run())
    assert [d.column for d in plan.rows[0].disagreements] == ["truncation_note"] * disagrees


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_the_way_a_file_was_saved_survives(make_run, separator, newline, mark, encoding):
    def saved(*lines):
        return mark + newline.join(lines).replace(",", separator).encode(encoding)

    top = ("Café study,,", "", "Test ID, Model Observed ,OUTPUT_CHARS", "ZZ-9,it’s,5")
    plan = plan_merge("r.csv", saved(*top, "QA-1,GPT-5.4-Mini,"), [make_run(), make_run("s2", "QA-2")])
    assert plan.content == saved(*top, "QA-1,GPT-5.4-Mini,41000", "QA-2,GPT-5.4-Mini,41000", "")


def test_new_rows_follow_the_files_spelling_and_quoting(make_run):
    text = '"test_id","model_observed","model_intelligence_level"\n"ZZ-9","GPT-5.4 Mini","Light/Low"\n'
    assert merge(text, make_run()).content.decode() == text + '"QA-1","GPT-5.4 Mini","Light/Low"\n'


def test_a_level_folded_into_the_model_is_matched_and_written_so(make_run):
    text = "test_id,model_observed,output_chars\nQA-1,GPT-5.4-Mini Low,\n"
    rows = table(merge(text, make_run(), make_run("s2", level="High")))
    assert [list(row.values())[1:] for row in rows] == [
        ["GPT-5.4-Mini Low", "41000"],
        ["GPT-5.4-Mini High", "41000"],
    ]


def test_a_line_number_never_goes_in_a_character_offset_column(make_run):
    text = "test_id,truncation_char_num,agent_reported_truncation_point,truncation_point\n"
    assert list(table(merge(text, make_run()))[0].values()) == ["QA-1", "", "", NOTE]


@pytest.mark.parametrize(
    ("typed", "says", "written"),
    [("no", "mixed", "yes"), ("no", "implicit", ""), ("implicit", "mixed", "mixed")],
)
def test_the_verdict_keeps_to_the_files_vocabulary(make_run, typed, says, written):
    rows = table(merge(f"test_id,truncated,tools_used\nZZ-9,{typed},\n", make_run(says=says)))
    assert rows[1] == {"test_id": "QA-1", "truncated": written, "tools_used": ""}


def test_a_raw_track_gets_the_reported_columns(make_run):
    header = "test_id,output_chars,truncated,tools_used,app_reported_output_chars,app_reported_truncated\n"
    text = header + 'ZZ-9,,,"a, b",5,no\n'
    assert list(table(merge(text, make_run()))[1].values()) == [
        "QA-1",
        "",
        "",
        "web.run, curl",
        "41000",
        "yes",
    ]


def test_the_session_outranks_the_key(make_run):
    text = (
        "session_id,test_id,model_observed,output_chars\nother,QA-1,GPT-5.4-Mini,\ns1,TYPO-1,GPT-5.4-Mini,\n"
    )
    plan = merge(text, make_run(), make_run("s2"))
    assert [row["output_chars"] for row in table(plan)] == ["", "41000", "41000"]
    assert actions(plan) == ["filled", "appended"]


@pytest.mark.parametrize(("rows", "runs"), [(2, 1), (1, 2), (2, 2)])
def test_an_ambiguous_key_is_left_alone(make_run, rows, runs):
    text = HEADER + "QA-1,GPT-5.4-Mini,Low,,\n" * rows
    plan = merge(text, *(make_run(f"s{n}", line=100 + n) for n in range(runs)))
    assert plan.content.decode() == text
    assert actions(plan) == ["left"] * runs
    assert len(plan.problems) == runs


def test_a_run_of_unknown_model_is_not_guessed_into_a_row(make_run):
    assert actions(merge(HEADER + "QA-1,GPT-5.5,Low,,\n", make_run(model=None, level=None))) == ["left"]


def test_reruns_are_appended_once_and_known_again(make_run):
    runs = [make_run(f"s{n}", line=100 + n) for n in range(3)]
    first = merge(HEADER, *runs[:2])
    second = merge(first.content.decode(), *runs)
    assert actions(second) == ["unchanged", "unchanged", "appended"]
    assert second.problems == ()


def test_a_rerun_does_not_fill_the_row_written_for_another(make_run):
    assert actions(merge(HEADER + f"QA-1,GPT-5.4-Mini,Low,,{NOTE}\n", make_run("s2", line=7))) == ["left"]


def test_a_ragged_row_is_reported_and_neither_filled_nor_repeated(make_run):
    text = HEADER + "QA-1,GPT-5.4-Mini,Low,,,,extra\n"
    plan = merge(text, make_run())
    assert plan.content.decode() == text
    assert (plan.problems[0].line, "7 cells under a header of 5" in plan.problems[0].message) == (2, True)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1"])
def test_a_formula_stays_text(make_run, text):
    assert table(merge("test_id,url\n", make_run(url=text)))[0]["url"] == "'" + text.strip()


def test_a_huge_cell_with_line_breaks_survives(make_run):
    text = 'test_id,notes\nZZ-9,"' + "a line\n" * 50_000 + '"\n'
    plan = merge(text, make_run())
    assert plan.content.decode() == text + "QA-1,\n"
    assert plan.rows[0].line == 50_003


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b'test_id,notes\nA,"open\nB,x\n', "line 2 opens a quote"),
        (b"name,age\nx,1\n", "no header with a session_id or test_id"),
        (b"PK\x03\x04....xl/workbook.xml", "workbook. Export the sheet as CSV"),
        (b"%PDF-1.7\n\xe2\xe3", "is a PDF. Name a CSV file"),
        (codecs.BOM_UTF16_LE + b"t\x00e", "damaged"),
    ],
)
def test_a_file_that_cannot_be_merged_safely_is_refused(make_run, data, complaint):
    with pytest.raises(ForensicsError, match=complaint):
        plan_merge("r.csv", data, [make_run()])


@pytest.mark.parametrize("name", ["codex", "cascade", "cursor-ragged"])
def test_real_files_keep_every_typed_cell(shared, make_run, name):
    data = (shared / f"acceptance/cases/public/results/{name}.csv").read_bytes()
    before = list(csv.reader(io.StringIO(data.decode(), newline="")))
    plan = plan_merge("r.csv", data, [make_run(), make_run("s2", "BL-1")])
    after = list(csv.reader(io.StringIO(plan.content.decode(), newline="")))
    for old, new in zip(before, after, strict=False):
        assert all(cell in ("", kept) for cell, kept in zip(old, new, strict=True))
    assert after[len(before)][0] == "QA-1"
    assert len(after[-1]) == len(before[0])


def test_a_chat_about_other_work_gets_no_row_among_tests(make_run):
    other = make_run("s2", test=None)
    assert actions(merge("", make_run(), other)) == ["appended", "left"]
    assert actions(merge("", other)) == ["appended"]


def test_a_chat_that_only_mentions_an_address_is_other_work(make_run):
    chat = replace(make_run("s2", test=None, url="https://example.org/issue/6"), report=None, facts=Facts())
    fetch = make_run("s3", test=None, url="https://example.org/page")
    rows = plan_merge("r.csv", b"", [make_run(), chat, fetch]).rows
    assert [row.action for row in rows] == ["appended", "left", "appended"]


def test_a_transcript_that_comes_later_fills_the_row_of_its_screenshots(make_run):
    pictured = replace(make_run(None), transcript=None, screenshots=("a.png",), sha256="hash-of-a")
    whole = replace(make_run("s1"), screenshots=("a.png",), hashes=("hash-of-a",))
    (row,) = plan_merge("r.csv", plan_merge("r.csv", b"", [pictured]).content, [whole]).rows
    assert (row.action, row.cells) == ("filled", {"session_id": "s1"})


def test_a_row_that_nothing_could_identify_is_not_appended(make_run):
    plan = merge(HEADER, make_run(test=None, url="https://example.org/"))
    assert (plan.content.decode(), "no Test ID" in plan.problems[0].message) == (HEADER, True)


def test_the_cells_that_pandas_would_rewrite_keep_their_bytes(make_run):
    text = "test_id,a,a,,b,output_chars\r\n007,12,None,true,1.10,N/A\r\nZZ-9,,,,,\r\nshifted,1,2,3,4,5,6\r\n"
    assert merge(text, make_run()).content.decode() == text + "QA-1,,,,,41000\r\n"
