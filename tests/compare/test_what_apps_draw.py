"""Where an app draws something other than the archive's text, and edits that hide close to such places."""

import pytest

import forensics
from tests import logs
from tests.compare.conftest import changes, log, screen

FIRST, LAST = "I fetched the page twice and counted it.", "The saved file was not cut, and it ends well."
CITATION = "\ue200cite\ue202turn0view0\ue201"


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
        ("It was >= 500 lines long.", "It was <= 500 lines long.", "was >="),
        ("It went on and on...", "It went on and on... Then it all came through.", ""),
        ("In C:\\Users\\tom_b it ends at L305.", "In `C:\\Users\\tom_b` it ends at L385.", "L305."),
    ],
)
def test_an_edit(compared, shown, recorded, before):
    comparison = between(compared, shown, recorded)
    assert (comparison.verdict, [change.before for change in comparison.changes]) == ("edited", [before])


def test_a_word_lost_beside_a_citation_is_not_cleared(compared):
    assert changes(between(compared, "The page was not cut.", f"The page was{CITATION} cut.")) == [
        ("unclear", "not", "")
    ]


def test_a_short_last_line_or_answer(compared):
    assert changes(compared(screen(LAST, "", "Truncated: Yes", icons=True), log(LAST))) == [
        ("removed", "Truncated: Yes", "")
    ]
    picture = screen(LAST, "", ("prompt", "Was it cut at all?"), "Yes", icons=True)
    for answer, expected in (("Yes", []), ("No", [("changed", "Yes", "No")])):
        assert changes(compared(picture, [*log(LAST), *log(answer, prompt="Was it cut at all?")])) == expected


def test_a_turn_that_was_rolled_back_after_the_screenshot(compared):
    answer = f"{FIRST} It stopped at line 200 of the page. {LAST}"
    records = [
        *log(answer),
        logs.event("thread_rolled_back", num_turns=1),
        *log(answer.replace("200", "305")),
    ]
    assert changes(compared(screen(FIRST, "It stopped at line 200 of the page.", LAST), records)) == []


def test_cells_that_tesseract_cannot_read_are_not_called_added(shared, tesseract):
    cases = shared / "acceptance" / "cases"
    records = cases / "public/screens/copilot-app-01.png", cases / "made/archives/040.txt"
    assert forensics.diff(*records, options=forensics.ReadOptions("tesseract")).comparison.verdict != "edited"
