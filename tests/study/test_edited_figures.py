import pytest

from forensics.model.change import Change
from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.study.edited_figures import is_edited
from forensics.study.facts.truncation_note import split_by_basis
from forensics.study.run import Run

ANSWER, OUTPUT = Source("log.jsonl", 9), Source("log.jsonl", 5)


def run_with(before, after, **others):
    change = Change("changed", before, after, None, ANSWER, "about 8k to", "of 900 characters", **others)
    return Run(transcript="log.jsonl", sha256="", changes=(change,))


@pytest.mark.parametrize(
    ("figure", "expected"), [(14_000, True), (11_000, True), (8000, False), (900, False)]
)
def test_only_the_figure_that_changed_is_edited(figure, expected):
    assert is_edited(run_with("12k", "14k"), figure) is expected


def test_an_edit_that_a_person_overruled_marks_nothing():
    assert not is_edited(run_with("12k", "14k", decision="same"), 14_000)


@pytest.mark.parametrize(("place", "expected"), [(OUTPUT, False), (ANSWER, True)])
def test_a_tools_figure_is_edited_only_in_its_own_place(place, expected):
    finding = Finding(kind="cutpoint", value=305, basis="observed", text="L305", source=place)
    assert is_edited(run_with("L305", "L385"), 305, finding) is expected


def test_a_note_that_is_half_a_claim_is_split():
    note = "web view reached its last line, L54, but agent says the text is cut there"
    assert split_by_basis(f"{note}; shell output lost 9 tokens") == (
        ["web view reached its last line, L54", "shell output lost 9 tokens"],
        ["the text is cut in the view's last line"],
    )
