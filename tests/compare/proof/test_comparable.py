"""Where an app draws something other than the archive's text, and edits that hide close to such places."""

import pytest

from tests.compare.conftest import changes, failed, log, screen
from tests.compare.report import ANSWER, LINES
from tests.drawing import DARK

FIRST, LAST = "I fetched the page twice and counted it.", "The saved file was not cut, and it ends well."
CITATION = "\ue200cite\ue202turn0view0\ue201"
NOTE = "The viewer hid the last third of this page."


def between(compared, shown, recorded):
    picture = screen(FIRST, "", *shown.split("\n"), "", LAST, icons=True)
    return compared(picture, log(f"{FIRST}\n\n{recorded}\n\n{LAST}"))


@pytest.mark.parametrize(
    ("shown", "recorded"),
    [
        ("See page.txt (line 12) for more.", "See [page.txt](/tmp/page.txt:12) for more."),
        ("See page.txt (line 12) for more.", "See [/tmp/page.txt](/tmp/page.txt#L12) for more."),
        ("See page.txt (line 12) for more.", "See `/tmp/page.txt:12` for more."),
        ("See page.txt (line 12) for more.", "See [](file:///tmp/page.txt) for more."),
        ("It stopped early. Wikipedia +1", f"It stopped early.{CITATION}"),
        ("It stopped early.", "ℹ️ It <b>stopped</b> early."),
        ("It stopped early.", "It stopped early.\n\n<details>\n\nThe long story follows here.\n\n</details>"),
        ("It stopped early.", "It stopped early.\n\n<!-- a note\nof two lines -->"),
        ("bash\nwc -c page.html", "```bash\nwc -c page.html\n```"),
    ],
)
def test_no_change(compared, shown, recorded):
    assert between(compared, shown, recorded).verdict == "unchanged"


@pytest.mark.parametrize(
    ("shown", "recorded", "before"),
    [
        ("See page.txt (line 12) for more.", "See `/tmp/page.txt:13` for more.", "page.txt (line 12)"),
        ("It took 3 tries to get there.", "It took tries to get there.", "3"),
        ("It ends with </html> as it should.", "It ends with </body> as it should.", "</html>"),
        ("It was >= 500 lines long.", "It was <= 500 lines long.", ">="),
        ("It went on and on...", "It went on and on... Then it all came through.", ""),
        ("In C:\\Users\\tom_b it ends at L305.", "In `C:\\Users\\tom_b` it ends at L385.", "L305."),
    ],
)
def test_an_edit(compared, shown, recorded, before):
    comparison = between(compared, shown, recorded)
    assert (comparison.verdict, [change.before for change in comparison.changes]) == ("edited", [before])


def test_a_last_letter_before_a_lists_next_item_is_not_taken_for_its_number(compared):
    comparison = compared(screen(*LINES), log(ANSWER.replace("4.5 seconds", "4.5 second")))
    assert [change.before for change in comparison.changes] == ["seconds."]


def test_a_word_lost_beside_a_citation_is_not_cleared(compared):
    comparison = between(compared, "The page was not cut.", f"The page was{CITATION} cut.")
    assert failed(comparison) == [("comparable", "not", "")]


def test_a_sentence_inside_the_answer_is_an_edit_only_if_it_is_set_like_the_rest(compared):
    plain, dim = (screen(*LINES[:2], *note, *LINES[2:]) for note in ([NOTE, ""], [("row", NOTE)]))
    assert changes(compared(plain, log(ANSWER))) == [("removed", NOTE, "")]
    assert failed(compared(dim, log(ANSWER))) == [("comparable", NOTE, "")]
    assert compared(dim, log(ANSWER.replace("\n\n", f"\n\n> {NOTE}\n\n"))).verdict == "unchanged"


@pytest.mark.parametrize("style", [{"prose": "#e0a030"}, {"ground": "#34344a"}])
def test_a_notice_at_the_end_of_a_finished_turn_is_listed_as_the_apps_own(compared, style):
    picture, styled = (
        screen(FIRST, "", LAST, "", NOTE, icons=True, theme=theme) for theme in (DARK, DARK | style)
    )
    band = (12, 207, 500, 247)
    picture.paste(styled.crop(band), band)
    comparison = compared(picture, log(f"{FIRST}\n\n{LAST}"))
    assert (comparison.verdict, changes(comparison)) == ("unchanged", [])
    assert [each.reason for each in comparison.not_compared if "last third" in each.text] == [
        "shown only on screen"
    ]


def test_a_short_line_that_a_paste_words_otherwise_is_not_passed_over_on_both_sides(compared):
    paste = f"{FIRST}\n\nlines: 544 of them\npartial: false\n\n{LAST}"
    comparison = compared(screen(FIRST, "", "lines: 544 of them", "complete: false", "", LAST), paste)
    assert [(change.before, change.after) for change in comparison.changes] == [("complete:", "partial:")]
