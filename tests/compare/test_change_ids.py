"""An id depends on the files' content and the change's place in them, and on nothing else."""

import forensics
from tests.compare.conftest import log
from tests.compare.report import ANSWER, archive, shot


def ids(comparison):
    return [change.id for change in comparison.changes]


def test_an_id_survives_renaming_and_a_cold_cache(files):
    first = forensics.diff(files(shot()), files(archive("L305", "L385")))
    cold = forensics.ReadOptions(cache=False)
    second = forensics.diff(files(shot()), files(archive("L305", "L385")), options=cold)
    assert first.before != second.before
    assert ids(first.comparison) == ids(second.comparison) != [""]


def test_other_bytes_in_either_file_give_another_id(compared):
    edited = archive("L305", "L385")
    pairs = (shot(), edited), (shot(icons=True), edited), (shot(), [*edited, {"type": "unknown"}])
    assert len({compared(*pair).changes[0].id for pair in pairs}) == 3


def test_the_same_difference_twice_in_one_line_has_two_ids(compared):
    answer = f"{ANSWER} As I said, it stopped at `L305` of them."
    assert len(set(ids(compared(log(answer), log(answer.replace("L305", "L385")))))) == 2
