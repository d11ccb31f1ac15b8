"""What each line is taken for, and what follows where that cannot be told."""

from dataclasses import replace

import pytest

import forensics
from forensics.screens.stitching.stitch import stitch
from tests.drawing import save
from tests.screens.scenes import ANSWER, BRIGHT, DIM, FILL, LABELS, PITCH, canvas, read, roles, typed, write


def terminal(*lines):
    picture, draw = canvas(PITCH * (len(lines) + 3))
    for number, line in enumerate(lines, 1):
        typed(draw, 10, number * PITCH, line)
    return picture


def test_a_terminals_output_is_known_by_its_corner_and_indent():
    found = roles(
        terminal(
            "> Fetch the first list of files",
            "",
            "● Fetching the list of files",
            "  └ little file list, first part",
            "",
            "    it still fills the little list",
            "",
            "● It lists thirty little files.",
        )
    )
    assert [role for role, _ in found] == ["prompt", "row", "tool_output", "tool_output", "prose"]
    assert found[2][1] == "└ little file list, first part"


def test_a_file_tree_keeps_its_branches_and_is_no_output():
    found = roles(
        terminal(
            "● It lists three little files:",
            "  ├── first list.txt",
            "  ├── little filter",
            "  └── title list.txt",
        )
    )
    assert [(role, text.split()[0]) for role, text in found[1:]] == [
        ("prose", glyph) for glyph in ("├──", "├──", "└──")
    ]


def test_a_capital_l_stays_a_letter():
    picture, draw = canvas(160)
    write(draw, 44, 40, "L is the letter before each line number.", "Lines count from 0.")
    assert roles(picture)[0] == ("prose", "L is the letter before each line number.")


def boxed(introduction, colours, colour=BRIGHT):
    picture, draw = canvas(360)
    write(draw, 44, 30, *ANSWER)
    write(draw, 44, 120, introduction, colour=colour)
    draw.rounded_rectangle((44, 170, 860, 290), 10, FILL)
    for number, text in enumerate(
        ("# print the first little list", "# it fills little titles", "print(first_list)")
    ):
        typed(draw, 60, 184 + number * PITCH, text, colours[number])
    return [role for role, _ in roles(picture)[-3:]]


def test_an_answers_code_is_prose_though_its_comments_are_dim():
    assert boxed("Run this to check:", (DIM, DIM, BRIGHT)) == ["prose"] * 3


def test_a_box_under_a_tool_row_is_output():
    assert boxed("Ran 2 commands", (BRIGHT,) * 3, DIM) == ["tool_output"] * 3


def test_a_dim_box_that_prose_introduces_could_be_either():
    assert boxed("The tool printed this:", (DIM,) * 3) == [None] * 3


def test_a_dim_quotation_gives_no_more_than_a_claim(tmp_path):
    picture, draw = canvas(260)
    write(draw, 44, 30, *ANSWER)
    write(draw, 44, 130, "My guess is that the tool said 12970 tokens truncated at this point.", colour=DIM)
    assert roles(picture)[-1][0] is None
    findings = forensics.extract(save(picture, tmp_path / "shot.png")).findings
    assert [(each.value, each.basis) for each in findings if each.kind == "truncation"] == [
        (12970, "claimed")
    ]


def test_a_view_that_settles_a_role_outranks_one_that_does_not():
    picture, draw = canvas(160)
    write(draw, 44, 30, *ANSWER)
    screen = read(picture)
    open_, known = (
        replace(screen, lines=tuple(replace(line, role=role) for line in screen.lines))
        for role in (None, "prompt")
    )
    for screens in ([open_, known], [known, open_]):
        assert [event.kind for event in stitch(screens).events] == ["prompt"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("? for shortcuts", True),
        ("gpt-5.4 high · ~/study", True),
        ("87% context left", True),
        ("I saved it in ~/study with gpt-5.4.", False),
        ("The model was gpt-5.4", False),
    ],
)
def test_status_lines(text, expected):
    assert LABELS.has("status", text) is expected


def test_words_in_a_picture_have_no_role():
    picture, draw = canvas(360)
    write(draw, 44, 30, *ANSWER)
    draw.rectangle((44, 120, 420, 320), "#f4ecd8")
    write(draw, 80, 200, "Ran 2 commands", colour="#303030")
    assert roles(picture)[-1] == (None, "Ran 2 commands")
