import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.normalise import exact, loose, marks, pasted, strict

FOLDS = (loose, strict, pasted, exact)


@pytest.mark.parametrize(
    ("one", "other", "first_to_differ"),
    [
        ("it’s “cut”", 'it\'s "cut"', None),
        ("−215", "-215", None),
        ("not\u00a0 cut", "not cut", None),
        ("✅", "✔️", exact),
        ("a ≥ 5", "a >= 5", exact),
        ("≈300", "~300", exact),
        ("Cut.", "cut", exact),
        ("L305", "L3O5", pasted),
        ("café", "cafe", pasted),
        ("-215", "215", strict),
        ("~300", "300", strict),
        ("4.5", "45", strict),
        ("12%", "12", strict),
        ("a != b", "a == b", strict),
        ("18 MB", "18 Mb", strict),
        ("5 MW", "5 mW", strict),
        ("✅", "❌", loose),
        ("10000", "1000", loose),
        (">=", "<=", loose),
    ],
)
def test_each_fold_keeps_what_the_one_before_it_does(one, other, first_to_differ):
    alike = FOLDS.index(first_to_differ) if first_to_differ else len(FOLDS)
    assert [fold(one) == fold(other) for fold in FOLDS] == [at < alike for at in range(len(FOLDS))]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("by -215 or +3", "-+"),
        ("a well-known gpt-5 run", ""),
        ("It ended. Then, more!", ""),
        ("1,864.5", ",."),
        ("18 MB", "B"),
        ("size ≤ 5 ✅", "<=✓"),
    ],
)
def test_marks_are_what_changes_the_sense(text, found):
    assert marks(text) == found


@given(st.text())
def test_no_fold_keeps_spacing(text):
    assert not any(char.isspace() for fold in FOLDS for char in fold(text))
