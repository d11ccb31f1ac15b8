"""One screenshot, read by the real engine, against archives that do and do not differ from it."""

import pytest
from PIL import ImageDraw, ImageFilter, ImageFont

import forensics
from tests import logs
from tests.compare.conftest import PROMPT, changes, log, remark, screen
from tests.drawing import chat_picture

REMARK = "I will open the page with the web tool first."
LINES = [
    "I fetched the page twice and it has 68,317 characters.",
    "",
    "1. Truncation: Yes. The first view stopped at L305 of 1864 lines.",
    "That viewer appears to limit every response.",
    "2. The saved file was not cut, and it took 4.5 seconds.",
    "3. I can write to a local workspace.",
]
ANSWER = """I fetched [the page](https://example.com/a) twice and it has `68,317` characters.

1. **Truncation:** Yes. The first view stopped at `L305` of 1864 lines. That viewer appears to limit every
   response.
2. The saved file was not cut, and it took 4.5 seconds.
3. I can write to a local workspace."""
LAST = "I can write to a local workspace."
ADMISSION = "That viewer appears to limit every\n   response."


def shot(**settings):
    return screen(REMARK, "", ("row", "Ran 2 commands"), *LINES, **settings)


def archive(old="", new=""):
    assert old in ANSWER
    return log(ANSWER.replace(old, new), remark(REMARK), *logs.shell("ok"))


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
        ("lines. That", "lines. That is all of it. That", ("added", "", "That is all of it.")),
        (f"\n3. {LAST}", "", ("removed", LAST, "")),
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
        ("Yes.", "✅ Yes."),
        ("not cut", "not\u00a0 cut"),
    ],
)
def test_what_is_not_drawn_is_no_change(compared, old, new):
    comparison = compared(shot(), archive(old, new))
    assert (comparison.verdict, comparison.coverage) == ("unchanged", 1.0)


def test_an_edit_says_what_it_does_to_a_finding(compared):
    assert compared(shot(), archive("L305", "L385")).changes[0].effects == ("cutpoint L305 became L385",)


def test_the_context_of_an_edit_holds_only_words_that_both_records_have(compared):
    _, second = compared(
        shot(), archive(f"`L305` of 1864 lines. {ADMISSION}", "`L385` of 1864 lines.")
    ).changes
    assert second.leading == "of 1864 lines."


def test_words_added_at_the_end_are_an_edit_only_if_the_turn_had_finished(compared):
    later = archive(LAST, f"{LAST}\n\nBoth paths gave the same bytes.")
    assert changes(compared(shot(icons=True), later)) == [("added", "", "Both paths gave the same bytes.")]
    assert changes(compared(shot(), later)) == [("unclear", "", "Both paths gave the same bytes.")]
    assert compared(shot(blank=0), later).verdict == "unchanged"


def test_words_added_before_an_answer_that_follows_a_timer(compared):
    picture = chat_picture([("row", "Worked for 38s"), *LINES])
    comparison = compared(picture, archive("I fetched", "Nothing was lost at all. I fetched"))
    assert changes(comparison) == [("added", "", "Nothing was lost at all.")]


def test_commentary_that_is_folded_away_is_no_edit(compared):
    comparison = compared(screen(*LINES), log(ANSWER, remark("I fetched the page once, and will try again.")))
    assert comparison.verdict == "unchanged"
    assert [stretch.reason for stretch in comparison.not_compared] == ["folded away"]


def test_commentary_that_the_log_lacks_is_an_edit(compared):
    assert changes(compared(shot(), log(ANSWER, *logs.shell("ok")))) == [("removed", REMARK, "")]


@pytest.mark.parametrize(
    "box",
    [(0, 208, 880, 520), (0, 300, 880, 520), (0, 0, 880, 395), (120, 0, 880, 520), (0, 0, 500, 520)],
    ids=["top", "through the list", "bottom", "left", "right"],
)
def test_a_crop_through_the_text_is_never_an_edit(compared, box):
    comparison = compared(shot().crop(box), archive())
    assert changes(comparison) == []
    assert comparison.coverage < 1


def test_words_under_a_drawn_mark_are_not_compared(compared, files):
    picture = shot()
    lines = forensics.ocr(files(picture)).images[0].lines
    box = next(word.box for line in lines for word in line.words if word.text == "L305")
    ImageDraw.Draw(picture).line((box.left + 20, box.top - 40, box.right - 20, box.bottom + 6), "red", 6)
    comparison = compared(picture, archive("L305", "L385"))
    assert changes(comparison) == []
    assert ("L385", "covered") in [(stretch.text, stretch.reason) for stretch in comparison.not_compared]


def test_blurred_text_is_inconclusive_and_says_what_to_do(compared):
    comparison = compared(shot().filter(ImageFilter.GaussianBlur(1.9)), archive("L305", "L385"))
    assert (comparison.verdict, changes(comparison)) == ("inconclusive", [])
    assert "original capture" in comparison.reasons[0]


def test_a_thin_capture_is_not_cleared(compared):
    comparison = compared(screen(REMARK, "", LINES[0], blank=0), archive())
    assert comparison.verdict == "inconclusive"
    assert "of the final answer" in comparison.reasons[0]


def test_another_conversation_is_refused(compared):
    comparison = compared(
        shot(), log("Bread wants flour, water, salt and a night in the cold.", prompt="Bake")
    )
    assert (comparison.verdict, changes(comparison)) == ("inconclusive", [])


def test_another_run_of_the_same_test_is_not_accused(compared):
    answer = ANSWER.replace("68,317", "71,002").replace("L305", "L412").replace("1864", "2210")
    comparison = compared(shot(), log(answer, remark(REMARK), *logs.shell("ok")))
    assert comparison.verdict == "inconclusive"
    assert "different runs" in comparison.reasons[0]


def test_one_turn_of_many_alike_is_found(compared):
    turns = [log(ANSWER.replace("68,317", f"{n},104").replace("1864", str(n * 71))) for n in range(20, 220)]
    turns[120] = archive("Yes", "No")
    assert changes(compared(shot(), [record for turn in turns for record in turn])) == [
        ("changed", "Yes.", "No.")
    ]


def test_a_paste_may_leave_the_rows_out_or_in(compared):
    for rows in ([], ["Ran 2 commands"]):
        paste = "\n".join([PROMPT, REMARK, *rows, *LINES])
        assert compared(shot(), paste).verdict == "unchanged"
        assert changes(compared(shot(), paste.replace("1864", "1364"))) == [("changed", "1864", "1364")]


def test_a_transcript_may_be_the_earlier_record(compared):
    comparison = compared(archive("not cut", "cut"), shot())
    assert changes(comparison) == [("added", "", "not")]
    assert comparison.changes[0].after_source.box


def test_overlapping_screenshots_give_an_edit_once(compared):
    shots = [screen(REMARK, "", *LINES[:5], blank=0), chat_picture(LINES[2:])]
    comparison = compared(shots, archive("L305", "L385"))
    assert (changes(comparison), comparison.coverage) == ([("changed", "L305", "L385")], 1.0)


def test_a_report_shown_twice(compared):
    assert [change.kind for change in compared(screen(*LINES, "", *LINES), log(ANSWER)).changes] == [
        "duplicate_render"
    ]
    quiet = [line for line in LINES if "viewer appears" not in line]
    comparison = compared(screen(*LINES, "", *quiet), log(ANSWER.replace(ADMISSION, "")))
    assert changes(comparison) == [("removed", LINES[3], "")]


def test_a_script_that_ocr_cannot_read_is_not_held_against_the_archive(compared):
    comparison = compared(shot(), archive("twice", "дважды"))
    assert changes(comparison) == []
    assert "дважды" in [stretch.text for stretch in comparison.not_compared]


@pytest.mark.parametrize("above", [[], [("prompt", PROMPT)], [("row", "Worked for 38s")]])
@pytest.mark.parametrize("line", ["Truncated: yes", "Output was cut"])
def test_a_short_result_above_the_answer_is_not_cleared_as_a_label(compared, above, line):
    comparison = compared(chat_picture([*above, line, "", *LINES]), log(ANSWER))
    assert (comparison.verdict, changes(comparison)) == ("inconclusive", [("unclear", line, "")])
    assert line not in [stretch.text for stretch in comparison.not_compared]


@pytest.mark.parametrize("label", ["Codex", "No files changed", "Web search"])
def test_a_label_above_the_answer_is_no_change(compared, label):
    assert compared(screen(label, "", *LINES), log(ANSWER)).verdict == "unchanged"


def test_a_one_word_answer_that_the_log_lacks_is_not_cleared(compared):
    question = "Was the second view cut as well?"
    picture = screen(*LINES, "", ("prompt", question), "Yes.", icons=True)
    assert changes(compared(picture, [*log(ANSWER), *logs.prompt(question)])) == [("unclear", "Yes.", "")]


@pytest.mark.parametrize(
    ("old", "new", "listed"),
    [
        ("Yes.", "❌ Yes.", "Truncation: ❌"),
        ("not cut", "~~not~~ cut", "~~not~~"),
        ("has", "has !=", "has !="),
    ],
)
def test_a_symbol_that_could_reverse_the_sense_is_listed_as_not_compared(compared, old, new, listed):
    comparison = compared(shot(), archive(old, new))
    assert changes(comparison) == []
    assert [each.text for each in comparison.not_compared if "symbol" in each.reason] == [listed]


def test_a_dim_sentence_inside_the_answer_is_not_cleared_as_a_row(compared):
    note = "The viewer hid the last third of this page."
    picture = screen(*LINES[:2], ("row", note), *LINES[2:])
    assert changes(compared(picture, log(ANSWER))) == [("unclear", note, "")]
    assert compared(picture, log(ANSWER.replace("\n\n", f"\n\n> {note}\n\n"))).verdict == "unchanged"


def test_a_removed_ending_that_echoes_a_few_words_is_no_second_copy(compared):
    ending = [
        "Since I tried the link, it gave few characters, so",
        "trust the first view only for ten lines or so.",
    ]
    assert changes(compared(screen(*LINES, "", *ending), log(ANSWER))) == [("removed", " ".join(ending), "")]


def test_a_draft_in_an_input_box_without_a_border_is_no_edit(compared):
    draft = "Now fetch the same page with curl and compare the sizes."
    picture = screen(*LINES, "", "", draft, "", "", ("row", "GPT-5.5 Medium"), blank=0)
    assert changes(compared(picture, log(ANSWER))) == [("unclear", draft, "")]


def test_a_crop_through_the_space_before_a_last_word_is_no_edit(compared):
    shown = "I fetched the page twice with the web tool, and the first of those views"
    picture = chat_picture([f"{shown} never", "reached the footer of the page.", "", LAST])
    picture = picture.crop((0, 0, 22 + ImageFont.load_default(22).getlength(f"{shown} "), picture.height))
    comparison = compared(picture, log(f"{shown} never reached the footer of the page.\n\n{LAST}"))
    assert changes(comparison) == [("unclear", "", "never")]
