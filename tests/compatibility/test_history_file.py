"""A history that a release left beside a CSV file must serve every later one, digests included."""

import shutil
from pathlib import Path

from forensics.api.results import results

STORED = Path(__file__).with_name("history")


def test_a_row_written_from_the_start_of_a_log_is_brought_up_to_date(tmp_path, pytestconfig):
    file = shutil.copyfile(STORED / "results.csv", tmp_path / "results.csv")
    shutil.copyfile(STORED / "history.json", tmp_path / ".results.csv.history.json")
    # With other bytes, so that only the digest can tell that the log has merely grown.
    log = (pytestconfig.rootpath / "samples/study/1-untouched/rollout.jsonl").read_bytes()
    (tmp_path / "log.jsonl").write_bytes(log.replace(b"{", b"{ ", 1))
    result = results(tmp_path / "log.jsonl", csv=file)
    (row,) = result.merge.rows
    assert (result.problems, row.line, row.replaced) == ((), 2, {"shell_calls": "0"})
    assert row.cells == {"shell_calls": "1", "output_chars": "11160"}
