"""A row stays its run's through a sort, and its cells follow the evidence until a person changes them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.merge.apply import merge_runs
from forensics.merge.planner import plan_merge
from forensics.merge.request import Request
from forensics.study.run import Flag

HEADER = b"test_id,model,notes,version\r\n"


def logged(runs, notes):
    data, entries = HEADER, ()
    for run, note in zip(runs, notes, strict=True):
        plan = plan_merge("r.csv", data, [run], Request(given={"notes": note}), entries)
        data, entries = plan.content, plan.history
    return data.splitlines(keepends=True)[1:], entries


@given(st.permutations(range(4)), st.integers(0, 3), st.booleans())
def test_a_value_goes_to_its_runs_row_in_any_order(make_run, order, chosen, is_typed_later):
    runs = [make_run(f"s{index}") for index in range(4)]
    rows, entries = logged(runs, ["0", "1", "2", ""])
    rows[3] = rows[3].replace(b",,", b",3,") if is_typed_later else rows[3]
    data = b"".join([HEADER, *(rows[index] for index in order)])
    plan = plan_merge("r.csv", data, [runs[chosen]], Request(given={"version": "9"}), entries)
    assert [(row.action, row.line) for row in plan.rows] == [("filled", order.index(chosen) + 2)]


@pytest.mark.parametrize("has_history", [True, False])
def test_rows_that_only_later_notes_tell_apart_get_nothing_until_one_is_named(make_run, has_history):
    runs = [make_run("s0"), make_run("s1")]
    rows, entries = logged(runs, ["", ""])
    data, entries = HEADER + rows[1].replace(b",,", b",mine,") + rows[0], entries if has_history else ()
    quiet = plan_merge("r.csv", data, runs, entries=entries)
    assert (quiet.content, quiet.problems) == (data, ())
    for run in runs:
        plan = plan_merge("r.csv", data, [run], Request(given={"version": "9"}), quiet.history)
        assert (plan.content, "--row" in plan.problems[0].message) == (data, True)
    named = plan_merge("r.csv", data, runs[1:], Request(given={"version": "9"}, row=2), quiet.history)
    assert b"mine,9" in named.content


def test_a_cell_follows_its_run_unless_a_person_changed_it(make_run, tmp_path):
    file, run = tmp_path / "r.csv", make_run()
    file.write_text("session_id,output_chars,truncated\n")
    merge_runs(file, [run], dry_run=False)
    file.write_text(file.read_text().replace("41000", "415"))
    merge_runs(
        file, [replace(run, report=replace(run.report, output_chars=7, truncated="no"))], dry_run=False
    )
    assert file.read_text().splitlines()[1] == "s1,415,no"


def test_flags_are_gained_and_one_that_rests_on_another_run_is_kept(make_run):
    def merged(run, plan=None):
        data, entries = (plan.content, plan.history) if plan else (b"session_id,flags\r\n", ())
        return plan_merge("r.csv", data, [run], entries=entries)

    run = make_run()
    first = merged(replace(run, flags=(Flag("reuses_artifact_path", "", ()),)))
    assert merged(replace(run, verdict="edited"), first).rows[0].cells == {
        "flags": "edited, reuses_artifact_path"
    }


def test_a_changed_row_of_the_cutpoints_stays_when_its_cut_is_gone(make_run, tmp_path):
    cutpoints, runs = tmp_path / "cutpoints.csv", [make_run("s1"), make_run("s2")]
    merge_runs(tmp_path / "r.csv", runs, dry_run=False)
    cutpoints.write_bytes(cutpoints.read_bytes().replace(b"stopped at", b"(checked) stopped at", 1))
    merge_runs(tmp_path / "r.csv", [replace(run, cuts=()) for run in runs], dry_run=False)
    assert [line[:2] for line in cutpoints.read_text(encoding="utf-8").splitlines()[1:]] == ["s1"]
