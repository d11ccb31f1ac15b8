import pytest

from forensics.compare.effects import Excerpt, effects_of
from forensics.findings import load_rules
from tests.compare.conftest import log
from tests.compare.report import archive, shot


@pytest.mark.parametrize(
    ("old", "new", "effects"),
    [
        ("stopped at L305", "stopped at L385", ("cutpoint L305 became L385",)),
        ("stopped at L305", "was whole", ("cutpoint L305 is gone",)),
        ("was whole", "stopped at L305", ("cutpoint L305 is new",)),
        ("stopped at L305", "ended at L305", ()),
    ],
)
def test_what_an_edit_does_to_the_findings(old, new, effects):
    before, after = (Excerpt("The first view", words, "this time.") for words in (old, new))
    assert effects_of(before, after, load_rules(None)) == effects


def test_an_edit_of_a_screenshot_has_its_effect(compared):
    assert compared(shot(), archive("L305", "L385")).changes[0].effects == ("cutpoint L305 became L385",)


def test_an_effect_names_only_what_one_of_the_records_says(compared):
    """Either edit alone would give a cutpoint of L385, which neither record has."""
    answer = "I opened the page with the web tool. The view {} at {} this time, and I saved a copy of it."
    earlier, later = answer.format("stopped", "L353"), answer.format("began", "L385")
    found = compared(log(earlier), log(later)).changes
    assert [(change.before, change.after) for change in found] == [("stopped", "began"), ("L353", "L385")]
    assert {effect for change in found for effect in change.effects} == {"cutpoint L353 is gone"}
