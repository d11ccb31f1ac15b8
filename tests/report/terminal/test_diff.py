import io
from dataclasses import replace

import pytest
from rich.console import Console

from forensics.model.change import Comparison
from forensics.model.source import Problem
from forensics.report.terminal.diff import show


def printed(result, **options):
    console = Console(file=io.StringIO(), width=100, **options)
    show(console, result)
    return console.file.getvalue()


def test_edits_come_first_and_read_without_colour(edited_diff):
    lines = [line.strip() for line in printed(edited_diff).splitlines()]
    assert lines[:5] == [
        "1. Words changed",
        "The view stopped at [-L305-] {+L385+} of 1864 lines.",
        f"before  {edited_diff.before[0]} [1052, 790, 1116, 818]",
        f"after   {edited_diff.after[0]}:10",
        "effect  cutpoint L305 became L385",
    ]
    assert "web.run only. [-The page was truncated, so I never saw the appendix.-] Both load tables" in lines
    assert "3. This cannot be settled (not counted as an edit)" in lines
    assert "4. The timer differs (explained by the log)" in lines
    anomaly = lines.index("The log disagrees with itself: Its copies differ.")
    assert lines[anomaly + 1 : anomaly + 3] == [
        "Cut: [-Yes,-] {+No,+} at L305 of 1864.",
        "at L305 of 1864. [-Sorry.-]",
    ]


def test_the_verdict_comes_last_with_coverage_rounded_down(edited_diff):
    assert printed(edited_diff).splitlines()[-3:] == [
        "Edited. The transcript differs from the screenshot in 2 places.",
        "Compared 99% of the later record.",
        "Not compared: app row (1). --html and --json give the words.",
    ]


def test_an_inconclusive_verdict_gives_its_reasons(edited_diff):
    comparison = Comparison("inconclusive", 0.29, summary="Too little.", reasons=("Capture the rest.",))
    text = printed(replace(edited_diff, comparison=comparison))
    assert (
        " ".join(text.split())
        == "Inconclusive. Too little. Capture the rest. Compared 29% of the later record."
    )


def test_a_terminal_gets_colour(edited_diff):
    text = printed(edited_diff, force_terminal=True, color_system="standard", no_color=False)
    assert "\x1b[1;31m[-L305-]" in text
    assert "\x1b[1;32m{+L385+}" in text


def test_inputs_cannot_drive_the_terminal(diff_saying):
    text = printed(diff_saying("\x1b[2J[red]\u202e\nUnchanged."))
    assert not {"\x1b", "\u202e"} & set(text)
    assert "[red]" in text
    assert "\nUnchanged." not in text


@pytest.mark.parametrize(
    ("verdict", "alone", "with_a_problem"),
    [("edited", 1, 1), ("inconclusive", 3, 3), ("display_only", 0, 3), ("unchanged", 0, 3)],
)
def test_exit_codes(edited_diff, verdict, alone, with_a_problem):
    result = replace(edited_diff, comparison=Comparison(verdict, 1))
    assert result.exit_code == alone
    assert replace(result, problems=(Problem("a.png", "is damaged"),)).exit_code == with_a_problem


def test_json_shows_the_comparison_inline(edited_diff):
    document = edited_diff.to_dict()
    assert (document["command"], document["verdict"], document["coverage"]) == ("diff", "edited", 0.996)
    assert document["changes"][1]["after_source"] == {"path": edited_diff.after[0], "line": 10}
    assert document["before"] == list(edited_diff.before)
