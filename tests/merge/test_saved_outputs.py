import hashlib

import pytest

from forensics.api.results import results
from tests.logs import save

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


def test_a_typed_count_is_kept_and_disputed(tmp_path):
    file = save(tmp_path, "test_id,verified_total_lines\nQA-1,7\n", "results.csv")
    (joined,) = results(save(tmp_path, PAGE, "raw_output_QA-1.txt"), csv=file).merge.saved_outputs
    assert [(each.typed, each.found) for each in joined.disagreements] == [("7", "8")]
