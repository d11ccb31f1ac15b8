"""One screenshot, read by the real engine, against archives that do and do not differ from it."""

import pytest

from tests.compare.conftest import PROMPT, changes, log, remark, screen
from tests.compare.report import ADMISSION, ANSWER, LINES, REMARK, archive, shot


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("L305", "L385", ("changed", "L305", "L385")),
        ("68,317", "-68,317", ("changed", "68,317", "-68,317")),
        ("4.5", "45", ("changed", "4.5", "45")),
        ("Yes", "No", ("changed", "Yes.", "No.")),
        ("not cut", "cut", ("removed", "not", "")),
        ("I can write", "I can not write", ("added", "", "not")),
        ("I fetched", "We fetched", ("changed", "I", "We")),
        ("workspace", "sandbox", ("changed", "workspace.", "sandbox.")),
        (ADMISSION, "", ("removed", "That viewer appears to limit every response.", "")),
        ("The first", "That is all of it. The first", ("added", "", "That is all of it.")),
    ],
)
def test_an_edit_is_quoted_in_as_few_words_as_show_it(compared, old, new, change):
    comparison = compared(shot(), archive(old, new))
    assert (comparison.verdict, changes(comparison)) == ("edited", [change])
    assert comparison.changes[0].before_source.box
    assert comparison.changes[0].after_source.line


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("**Truncation:**", "__Truncation__:"),
        ("2. ", "1. "),
        ("characters.", "characters.\ue200cite\ue202turn0view0\ue201"),
        ("characters.", "characters. 【turn0search0】"),
        ("https://example.com/a", "file:///elsewhere"),
        ("workspace.", "workspace.\n\n<oai-mem-citation>\nMEMORY.md:1-2\n</oai-mem-citation>"),
        ("not cut", "not\u00a0 cut"),
    ],
)
def test_what_is_not_drawn_is_no_change(compared, old, new):
    comparison = compared(shot(), archive(old, new))
    assert (comparison.verdict, comparison.coverage) == ("unchanged", 1.0)


def test_the_context_of_an_edit_holds_only_words_that_both_records_have(compared):
    _, second = compared(
        shot(), archive(f"`L305` of 1864 lines. {ADMISSION}", "`L385` of 1864 lines.")
    ).changes
    assert second.leading == "of 1864 lines."


def test_commentary_that_is_folded_away_is_no_edit(compared):
    comparison = compared(screen(*LINES), log(ANSWER, remark("I fetched the page once, and will try again.")))
    assert comparison.verdict == "unchanged"
    assert [stretch.reason for stretch in comparison.not_compared] == ["folded away"]


def test_a_thin_capture_is_not_cleared(compared):
    comparison = compared(screen(REMARK, "", LINES[0], blank=0), archive())
    assert comparison.verdict == "inconclusive"
    assert "of the final answer" in comparison.reasons[0]


def test_a_paste_may_leave_the_rows_out_or_in(compared):
    for rows in ([], ["Ran 2 commands"]):
        paste = "\n".join([PROMPT, REMARK, *rows, *LINES])
        assert compared(shot(), paste).verdict == "unchanged"
        assert changes(compared(shot(), paste.replace("1864", "1364"))) == [("changed", "1864", "1364")]


def test_a_transcript_may_be_the_earlier_record(compared):
    comparison = compared(archive("not cut", "cut"), shot())
    assert changes(comparison) == [("added", "", "not")]
    assert comparison.changes[0].after_source.box
