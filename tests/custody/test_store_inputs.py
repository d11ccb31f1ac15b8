"""A store as a PATH."""

import shutil
from pathlib import Path

import forensics
from tests.conftest import ROOT
from tests.custody.archive import LATER_TURN, append, edit

EDITED_RUN = ROOT / "samples/study/2-edited"


def test_a_study_gives_the_same_runs_after_its_files_are_gone(archive, tmp_path):
    run = Path(shutil.copytree(EDITED_RUN, archive.home / "run-2"))
    log = archive.write()
    archive.seal()
    append(log, LATER_TURN)
    archive.seal()

    def runs(path):
        result = forensics.audit(path)
        assert result.problems == ()
        return {
            each.sha256: (each.verdict, [p.method for p in each.pairings], each.facts) for each in result.runs
        }

    live = runs(archive.home)
    assert runs(tmp_path) == live
    shutil.rmtree(run.parent)
    assert runs(archive.store) == live
    assert sorted(found[:2] for found in live.values()) == [("edited", ["folder"]), ("no_screenshots", [])]
    assert len(forensics.results(archive.store, csv=tmp_path / "rows.csv").merge.rows) == 2


def test_a_sealed_manifest_still_names_its_files(archive):
    log = archive.write()
    (archive.day / "forensics-runs.toml").write_text(
        f'[[run]]\ntranscript = "{log.name}"\ntest_id = "ZZ-9"\n'
    )
    archive.seal()
    shutil.rmtree(archive.home)
    assert [run.identity.test_id for run in forensics.audit(archive.store).runs] == ["ZZ-9"]


def test_a_log_that_was_sealed_again_with_other_words_is_a_problem(archive):
    log = archive.write()
    archive.seal()
    edit(log, "L305", "L385")
    archive.seal()
    result = forensics.audit(archive.store)
    assert ([run.facts.cutpoint_line for run in result.runs], result.exit_code) == ([305], 3)


def test_diff_takes_the_seal_of_the_log_that_it_is_given(archive):
    archive.write()
    log = archive.write(2)
    archive.seal()
    edit(log, "L305", "L385")
    (change,) = forensics.diff(archive.store, log).comparison.changes
    assert (change.before, change.after) == ("L305", "L385")


def test_a_damaged_copy_is_never_read_as_evidence(archive, tmp_path):
    archive.write()
    archive.write(2)
    copy = Path(archive.seal().sealed[0].sealed_copy)
    copy.chmod(0o644)
    edit(copy, "L305", "L385")
    result = forensics.audit(archive.store)
    assert (len(result.runs), [problem.path for problem in result.problems]) == (1, [str(copy)])
    chosen = forensics.results(archive.store, tests="BL-1", csv=tmp_path / "rows.csv")
    assert [run.facts.cutpoint_line for run in chosen.runs] == [305]


def test_extract_reads_each_sealed_log_once_and_nothing_else_of_the_store(archive):
    log = archive.write()
    archive.seal()
    append(log, LATER_TURN)
    archive.seal()
    stored, live = forensics.extract(archive.store), forensics.extract(log)
    assert (len(stored.runs), stored.notes, stored.problems) == (1, (), ())
    assert [each.text for each in stored.findings] == [each.text for each in live.findings]
