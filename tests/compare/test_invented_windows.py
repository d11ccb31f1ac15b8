"""Scenes from the benchmark, each of which once gave a wrong verdict."""

import pytest

from benchmarks.diff_accuracy import score_seed
from benchmarks.invented.cases import load_or_draw
from forensics import ReadOptions

SCENES = {
    "a report twice, cut at a list number": 0,
    "a table whose rules JPEG broke up": 5,
    "an I beside a card": 6,
    "a monospace table": 15,
    "a column cropped at the left": 47,
    "a terminal's bright rows": 56,
    "a not in a wrapped cell": 58,
    "a row and a sentence with one URL": 125,
    "typed text in the composer": 10_038,
    "a line that has lost only its feet": 10_197,
    "a short line that has lost its lower half": 20_033,
    "large bold letters": 10_222,
    "typed text in a composer that JPEG frayed": 30_035,
    "a code block that is read as a tool's output": 30_063,
    "a cropped table whose cells are read as one line": 30_149,
    "a wrapped row of a table under a tray": 30_171,
    "a removed sentence that recurs in the next turn": 30_194,
    "a sentence added beside the scroll button": 40_109,
    "a terminal cropped between two letters": 40_195,
    "a table's last row, halved by a tray": 40_226,
    "a sentence added above a tray whose words are misread": 50_033,
    "a terminal's command, cropped at the left": 50_036,
    "a code chip that passes for a button in one of two screenshots": 60_073,
    "a monospace paragraph under a table": 60_102,
    "a report twice, against a paste": 60_170,
    "a word under a button that only its arrow shows": 70_141,
    "one more zero in a run of them": 70_176,
}


@pytest.mark.parametrize("scene", SCENES)
def test_nothing_is_accused_or_silently_missed(browser, scene, tmp_path):
    load_or_draw(browser, SCENES[scene], tmp_path)
    faults = {outcome.fault for outcome in score_seed(SCENES[scene], tmp_path, ReadOptions())}
    assert faults <= {None, "inconclusive", "edit inconclusive"}


def test_a_composer_is_found_though_its_send_button_breaks_into_scraps(browser, tmp_path):
    load_or_draw(browser, 30_071, tmp_path)
    assert {outcome.fault for outcome in score_seed(30_071, tmp_path, ReadOptions())} == {None}
