import hashlib

import pytest

from forensics.api.results import results
from tests.logs import answer, prompt, rollout, save

PAGE = "# Locks\n\n| a | b |\n|---|---|\n```sh\nopen gate\n```\nThé end"
MD5 = hashlib.md5(PAGE.encode()).hexdigest()
HEADER = (
    "test_id,model_observed,cascade_reported_md5_checksum,verified_file_size_bytes,verified_md5_checksum,"
    "verified_total_lines,verified_total_words,verified_tokens,verified_code_blocks,verified_table_rows,"
    "verified_headers\n"
)
COUNTS, BLANK = f"{len(PAGE.encode())},{MD5},8,14,,1,2,1", ",,,,,,,"


@pytest.mark.parametrize(
    ("name", "checksums", "filled"),
    [
        ("raw_output_QA-1_Opus.txt", ("", ""), [True, False]),
        ("raw_output_QA-1_Opus.txt", ("", MD5), [True, False]),
        ("page.md", ("", MD5.upper()), [False, True]),
        ("raw_output_QA-1.txt", ("", MD5), [False, True]),
        ("raw_output_QA-1.txt", ("", ""), None),
        ("page.md", (MD5, MD5), None),
        ("raw_output_QA-2_Opus.txt", ("", ""), None),
    ],
)
def test_a_saved_file_verifies_one_row(tmp_path, name, checksums, filled):
    def rows(done):
        cells = zip(("Claude Opus 4.6", "GLM-5"), checksums, done, strict=True)
        return HEADER + "".join(f"QA-1,{model},{md5},{COUNTS if ok else BLANK}\n" for model, md5, ok in cells)

    file = save(tmp_path, rows([False, False]), "results.csv")
    save(tmp_path, PAGE, name)
    for _ in range(2):
        assert results(tmp_path, csv=file).exit_code == (0 if filled else 3)
        assert file.read_text() == rows(filled or [False, False])


@pytest.mark.parametrize(("app", "blocks"), [("cascade", "1"), ("agent", "1"), ("copilot", "3")])
def test_the_counts_are_the_studys(tmp_path, app, blocks):
    header = f"test_id,{app}_reported_lines,verified_total_lines,verified_code_blocks,verified_headers"
    file = save(tmp_path, f"{header},verified_table_rows\nQA-1,,,,,\n", "results.csv")
    save(
        tmp_path, "#tag\n      # deep\nsee ```a``` and ```\n~~~\n~~~\n  | a |  \n| b\n", "raw_output_QA-1.txt"
    )
    results(tmp_path, csv=file)
    assert file.read_text().splitlines()[1] == f"QA-1,,8,{blocks},2,1"


def test_a_typed_count_is_kept_and_disputed(tmp_path):
    file = save(tmp_path, "test_id,verified_total_lines\nQA-1,7\n", "results.csv")
    (joined,) = results(save(tmp_path, PAGE, "raw_output_QA-1.txt"), csv=file).merge.saved_outputs
    assert [(each.typed, each.found) for each in joined.disagreements] == [("7", "8")]


def merged(folder, rows, **files):
    header = "test_id,model,url,notes,agent_reported_file_size_bytes,agent_reported_md5_checksum,"
    file = save(folder, f"{header}verified_md5_checksum,verified_total_lines\n{rows}", "results.csv")
    for name, text in files.items():
        save(folder, text, f"raw_output_{name.replace('_', '-', 1)}.txt")
    result = results(folder, csv=file)
    return result, [line.split(",")[-1] for line in file.read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    ("notes", "is_filled"),
    [
        ("No file created", False),
        ("claims a size but didn’t actually save a raw output file", False),
        ("the output file was never written; figures invented", False),
        ("no raw output. Chat only", False),
        ("File missing", False),
        ("no file size reported", True),
        ("no truncation in the file", True),
        ("didn't save the file to the folder asked for", True),
        ("file is missing its footer", True),
    ],
)
def test_a_row_whose_notes_deny_a_file_is_not_filled(tmp_path, notes, is_filled):
    result, lines = merged(tmp_path, f"QA-1,Opus,,{notes},,,,\n", QA_1_Opus=PAGE)
    assert (lines, len(result.merge.row_flags)) == ((["8"], 0) if is_filled else ([""], 1))


def test_rows_that_have_the_checksum_are_filled_and_not_asked_for_it(tmp_path):
    rows = f"QA-1,Auto,,,,,{MD5},\nQA-1,Auto,,,,,{MD5},\nQA-1,Auto,,,,,{'0' * 32},\n"
    result, lines = merged(tmp_path, rows, QA_1=PAGE)
    assert (lines, result.problems) == (["8", "8", ""], ())


def test_a_row_verified_with_other_bytes_gets_no_counts(tmp_path):
    result, lines = merged(tmp_path, f"QA-1,Opus,,,,,{'0' * 32},\n", QA_1_Opus=PAGE)
    assert (lines, result.merge.saved_outputs[0].disagreements[0].found) == ([""], MD5)


@pytest.mark.parametrize(
    ("rows", "files", "flags"),
    [
        (f"QA-1,Opus,,,{len(PAGE.encode())},{MD5},,\n", {"QA_1_Opus": PAGE}, []),
        ("QA-1,Opus,,,9000,,,\n", {"QA_1_Opus": PAGE}, [(2, "report_differs_from_file")]),
        ("QA-1,Opus,,,,,,\nQA-1,GLM,,,70,,,\n", {"QA_1_Opus": PAGE}, [(3, "saved_file_missing")]),
        ("".join(f"QA-{n},Opus,,,{70 if n > 1 else ''},,,\n" for n in range(1, 5)), {"QA_1_Opus": PAGE}, []),
        (
            f"QA-1,Opus,,,,{'0' * 32},,\nQA-1,GLM,,,,{MD5},,\n",
            {"QA_1_Opus": PAGE, "QA_1_GLM": PAGE},
            [(2, "saved_file_of_another_run")],
        ),
        (
            "QA-1,Opus,a,,,,,\nQA-2,Opus,b,,,,,\n",
            {"QA_1": PAGE, "QA_2": PAGE},
            [(3, "saved_file_of_another_run")],
        ),
        ("QA-1,Opus,a,,,,,\nQA-2,Opus,a,,,,,\n", {"QA_1": PAGE, "QA_2": PAGE}, []),
    ],
)
def test_a_row_is_flagged_for_its_file(tmp_path, rows, files, flags):
    assert [(each.line, each.kind) for each in merged(tmp_path, rows, **files)[0].merge.row_flags] == flags


def test_a_raw_run_fills_the_reported_columns_and_is_held_against_its_file(tmp_path):
    asked = "Save the page to raw_output_QA-1.txt and give its MD5.\nTest ID: QA-1"
    said = f"File size: 9,000 bytes\nMD5: {MD5}\nTotal lines: 7\nTruncated: no"
    log = save(tmp_path, rollout(prompt(asked), answer(said)), "log.jsonl")
    save(tmp_path, PAGE, "raw_output_QA-1.txt")
    header = (
        "test_id,truncated,agent_reported_truncated,agent_reported_file_size_bytes,agent_reported_lines,flags"
    )
    file = save(tmp_path, f"{header}\n", "results.csv")
    for given in (tmp_path, log):
        results(given, csv=file)
        assert file.read_text().splitlines()[1:] == ["QA-1,,no,9000,7,report_differs_from_file"]
