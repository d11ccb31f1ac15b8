import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from forensics.errors import ForensicsError
from forensics.merge import safe_write
from forensics.merge.apply import check_target, merge_runs

TYPED = b"test_id,output_chars\nZZ-9,5\n"
ROW = b"QA-1,41000\n"


@pytest.fixture
def results(tmp_path):
    path = tmp_path / "results.csv"
    path.write_bytes(TYPED)
    return path


def visible(folder):
    return sorted(
        path.name for path in folder.iterdir() if not path.name.endswith((".lock", ".json", "-written"))
    )


def test_a_merge_keeps_a_backup_and_a_second_writes_nothing(results, make_run):
    first, _ = merge_runs(results, [make_run()], dry_run=False)
    assert (results.read_bytes(), Path(first.backup).read_bytes()) == (TYPED + ROW, TYPED)
    second, _ = merge_runs(results, [make_run()], dry_run=False)
    assert (second.backup, second.cutpoints_added, len(visible(results.parent))) == (None, 0, 3)


def test_a_dry_run_makes_no_file_or_folder(tmp_path, make_run):
    merge, _ = merge_runs(tmp_path / "new" / "results.csv", [make_run()], dry_run=True)
    assert (merge.rows[0].action, merge.cutpoints_added, list(tmp_path.iterdir())) == ("appended", 1, [])


def test_a_full_disk_loses_nothing(results, make_run, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ForensicsError, match="Free some space"):
        merge_runs(results, [make_run()], dry_run=False)
    assert (results.read_bytes(), visible(results.parent)) == (TYPED, ["results.csv"])


def test_a_file_held_open_by_a_spreadsheet_is_left_as_it_was(results, make_run, monkeypatch):
    def held(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(ForensicsError, match="Close it in your spreadsheet"):
        merge_runs(results, [make_run()], dry_run=False)
    assert (results.read_bytes(), visible(results.parent)) == (TYPED, ["results.csv"])


def test_a_kill_before_the_swap_loses_nothing_and_blocks_nobody(results, make_run):
    script = (
        "import os, pathlib, sys; from forensics.merge import safe_write; path = pathlib.Path(sys.argv[1])\n"
        "pathlib.Path.replace = lambda *_: os._exit(9)\n"
        "with safe_write.locked(path): "
        "safe_write.swap_file(path, path.read_bytes(), b'new', keep_backup=True)"
    )
    assert subprocess.run([sys.executable, "-c", script, results]).returncode == 9
    assert results.read_bytes() == TYPED
    merge_runs(results, [make_run()], dry_run=False)
    assert results.read_bytes() == TYPED + ROW
    assert not list(results.parent.glob(".*.draft"))


def test_a_row_logged_meanwhile_is_kept(results, make_run, monkeypatch):
    def log_a_row(_):
        monkeypatch.undo()
        results.write_bytes(TYPED + b"ZZ-8,6\n")

    monkeypatch.setattr(os, "fsync", log_a_row)
    merge_runs(results, [make_run()], dry_run=False)
    assert results.read_bytes() == TYPED + b"ZZ-8,6\n" + ROW


def test_a_row_logged_at_the_instant_of_the_swap_is_in_the_backup(results, make_run, monkeypatch):
    def log_then_swap(draft, target):
        with target.open("ab") as stream:
            stream.write(b"ZZ-8,6\n")
        monkeypatch.undo()
        draft.replace(target)

    monkeypatch.setattr(Path, "replace", log_then_swap)
    with pytest.raises(ForensicsError, match="copy it across"):
        merge_runs(results, [make_run()], dry_run=False)
    assert next(results.parent.glob("*.bak")).read_bytes() == TYPED + b"ZZ-8,6\n"


def test_a_volume_without_links_still_gets_a_backup(results, make_run, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", unsupported)
    merge, _ = merge_runs(results, [make_run()], dry_run=False)
    assert Path(merge.backup).read_bytes() == TYPED


def test_writers_at_once_all_get_their_rows(results, make_run):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: merge_runs(results, [make_run(f"s{n}", f"QA-{n}")], dry_run=False), range(4)))
    assert sorted(results.read_text().split()[2:]) == [f"QA-{n},41000" for n in range(4)]


def test_a_lock_that_stays_held_is_a_clear_error(results, make_run, monkeypatch):
    monkeypatch.setattr(safe_write, "LOCK_WAIT_SECONDS", 0.05)
    with safe_write.locked(results), pytest.raises(ForensicsError, match="another merge"):
        merge_runs(results, [make_run()], dry_run=False)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and POSIX modes")
def test_a_link_and_the_files_mode_survive(results, make_run):
    results.chmod(0o640)
    link = results.with_name("link.csv")
    link.symlink_to(results)
    merge_runs(link, [make_run()], dry_run=False)
    assert (link.is_symlink(), results.read_bytes(), results.stat().st_mode & 0o777) == (
        True,
        TYPED + ROW,
        0o640,
    )


def test_someone_elses_cutpoints_file_is_not_touched(results, make_run):
    theirs = results.with_name("cutpoints.csv")
    theirs.write_bytes(b"my,own\n1,2\n")
    _, problems = merge_runs(results, [make_run()], dry_run=False)
    assert (theirs.read_bytes(), [problem.path for problem in problems]) == (b"my,own\n1,2\n", [str(theirs)])


@pytest.mark.parametrize("name", ["cutpoints.csv", ""])
def test_an_unusable_target_is_refused_early(tmp_path, name):
    with pytest.raises(ForensicsError):
        check_target(tmp_path / name)
