"""Words, digits and marks are compared, and an answer that merely has them is cleared."""

from dataclasses import replace

import pytest
from PIL import ImageFilter

import forensics
from benchmarks.invented.archives import rollout
from tests.compare.conftest import changes
from tests.compare.report import archive, shot
from tests.compare.windows import PANEL, chat_saying

MARKED = """I made these checks on the saved copy.

- ✅ The header was reached in the first view
- The footer came through in the second view ❌
- ✓ Tables kept their order
- ✗ Links kept their targets
- ⚠️ Some headings were repeated
- The copy differs by -215 bytes, and the view by 48 lines
- The test `status != 200` held while size >= 512 did
- Each window holds ~300 lines of the 450 there
- The download came to 18 MB at 40 Mb a second
- The tool allows 1000000 tokens or 20,000 lines

Nothing else stood out."""
LOOKS = {
    "dark": replace(PANEL, scale=2),
    "light": replace(
        PANEL, app="cursor", theme="light", font="Liberation Sans", mono="Fira Code", scale=1.25
    ),
}
MARK_EDITS = [
    ("✅", "❌"),
    ("❌", "✅"),
    ("✓", "✗"),
    ("✗", "✓"),
    ("⚠️", "✅"),
    ("-215", "215"),
    ("-215", "+215"),
    ("48", "-48"),
    (">=", "<="),
    ("450", "~450"),
    ("MB", "Mb"),
    ("Mb", "MB"),
    ("1000000", "100000"),
    ("1000000", "10000000"),
    ("20,000", "2,000"),
]


@pytest.fixture
def marked(window):
    return window(chat_saying(MARKED), LOOKS["light"]).image


def test_an_honest_answer_with_marks_is_cleared(compared, marked):
    comparison = compared(marked, rollout(chat_saying(MARKED)))
    assert (changes(comparison), comparison.verdict, comparison.coverage) == ([], "unchanged", 1.0)


def test_marks_between_words_are_cleared(compared, window):
    chat = chat_saying(
        "I made these checks on the saved copy.\n\n- The footer came through ❌ in the second view\n"
        "- Tables kept their order ✓ and links did ✗ today\n\nNothing else stood out."
    )
    assert changes(compared(window(chat, LOOKS["dark"]).image, rollout(chat))) == []


def test_another_shape_of_the_same_mark_is_no_change(compared, marked):
    reshaped = MARKED.translate(str.maketrans("✅✓✗~", "✔☑✘≈")).replace("-215", "−215").replace(">=", "≥")
    assert changes(compared(marked, rollout(chat_saying(reshaped)))) == []


@pytest.mark.parametrize(("old", "new"), MARK_EDITS)
def test_a_changed_mark_is_an_edit(compared, marked, old, new):
    comparison = compared(marked, rollout(chat_saying(MARKED.replace(old, new))))
    assert [(change.kind, change.reason) for change in comparison.changes] == [("changed", None)]
    assert new in comparison.changes[0].after


@pytest.mark.parametrize(
    ("old", "new", "mark"), [("Yes.", "❌ Yes.", "❌"), ("Yes.", "✅ Yes.", "✅"), ("has", "has !=", "!=")]
)
def test_a_mark_that_the_screen_lacks_is_an_edit(compared, old, new, mark):
    assert changes(compared(shot(), archive(old, new))) == [("added", "", mark)]


@pytest.mark.parametrize(("old", "new"), [("!=", "=="), (">=", ">"), ("~300", "300")])
def test_a_sign_that_is_hard_to_read_is_not_cleared(compared, marked, old, new):
    comparison = compared(marked, rollout(chat_saying(MARKED.replace(old, new))))
    assert comparison.verdict in ("edited", "inconclusive")
    assert [new in change.after for change in comparison.changes] == [True]


def test_a_mark_that_the_archive_lacks_is_an_edit(compared, marked):
    comparison = compared(marked, rollout(chat_saying(MARKED.replace(" ❌", ""))))
    assert changes(comparison) == [("removed", "❌", "")]


def test_a_plain_cross_that_the_archive_lacks_is_not_taken_for_an_icon(compared, marked):
    comparison = compared(marked, rollout(chat_saying(MARKED.replace("✗ ", ""))))
    assert [(change.failed, change.after) for change in comparison.changes] == [("comparable", "")]


@pytest.mark.parametrize(("old", "new"), [("L305", "L3O5"), ("I can", "l can"), ("1864", "l864")])
def test_letters_that_fonts_draw_alike_are_no_edit(compared, old, new):
    assert compared(shot(), archive(old, new)).verdict == "unchanged"


def test_blurred_text_is_inconclusive_and_says_what_to_do(compared):
    comparison = compared(shot().filter(ImageFilter.GaussianBlur(1.9)), archive("L305", "L385"))
    assert (comparison.verdict, changes(comparison)) == ("inconclusive", [])
    assert "original capture" in comparison.reasons[0]


def test_a_script_that_ocr_cannot_read_is_not_held_against_the_archive(compared):
    comparison = compared(shot(), archive("twice", "дважды"))
    assert changes(comparison) == []
    assert "дважды" in [stretch.text for stretch in comparison.not_compared]


def test_cells_that_tesseract_cannot_read_are_not_called_added(shared, tesseract):
    cases = shared / "acceptance" / "cases"
    records = cases / "public/screens/copilot-app-01.png", cases / "made/archives/040.txt"
    assert forensics.diff(*records, options=forensics.ReadOptions("tesseract")).comparison.verdict != "edited"
