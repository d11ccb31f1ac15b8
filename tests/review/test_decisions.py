"""The decisions file, as people and mishaps leave it."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.errors import ForensicsError
from forensics.model.review import Decision, Evidence
from forensics.model.source import Box
from forensics.review.decisions import append_decisions, given_decisions, read_decisions

FILES = (Evidence("run/shot.png", "a" * 64),)
FIRST = Decision(
    "1", "unclear", "Is it?", "same", None, datetime(2026, 7, 1, tzinfo=UTC), FILES, Box(1, 2, 3, 4)
)
SECOND = replace(FIRST, id="2", answer="edit")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "new folder" / "decisions.jsonl"
    append_decisions(path, [FIRST, SECOND])
    return path


def test_the_latest_stands_and_the_earlier_bytes_stay(file):
    earlier, later = file.read_bytes(), replace(FIRST, answer="unsure")
    append_decisions(file, [later])
    assert read_decisions(file).latest == (SECOND, later)
    assert file.read_bytes().startswith(earlier)


@given(note=st.text(st.characters(exclude_categories=["Cs"])))
def test_any_note_comes_back_and_takes_one_line(tmp_path_factory, note):
    path = tmp_path_factory.mktemp("notes") / "decisions.jsonl"
    append_decisions(path, [replace(FIRST, note=note)])
    assert [decision.note for decision in read_decisions(path).latest] == [note]
    assert len(path.read_bytes().splitlines()) == 1


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n"),
        bytes.rstrip,
    ],
)
def test_it_survives_an_editor(file, saved):
    file.write_bytes(saved(file.read_bytes()))
    third = replace(FIRST, id="3")
    append_decisions(file, [third])
    read = read_decisions(file)
    assert (read.latest, read.problems) == ((FIRST, SECOND, third), ())


def test_a_line_that_was_cut_off_costs_only_itself(file):
    file.write_bytes(file.read_bytes()[:-40])
    append_decisions(file, [SECOND])
    read = read_decisions(file)
    assert (read.latest, [problem.line for problem in read.problems]) == ((FIRST, SECOND), [2])


@pytest.mark.parametrize(
    "damage", [(b'"edit"', b'"eddit"'), (b'"unclear", "asked": "Is it?", "answer": "e', b"[")]
)
def test_a_line_that_says_something_unknown_decides_nothing(file, damage):
    file.write_bytes(file.read_bytes().replace(*damage))
    read = read_decisions(file)
    assert (read.latest, len(read.problems)) == ((FIRST,), 1)


def test_a_later_version_is_refused(file):
    file.write_bytes(file.read_bytes().replace(b'"forensics_decision": 1', b'"forensics_decision": 2'))
    with pytest.raises(ForensicsError, match="Upgrade"):
        read_decisions(file)


def test_a_log_is_not_taken_for_decisions_though_it_speaks_of_them(file):
    file.write_text('{"type": "message", "text": "What is a forensics_decision?"}\n')
    with pytest.raises(ForensicsError, match="not a decisions file"):
        read_decisions(file)


def test_only_the_default_file_may_be_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert given_decisions(None).latest == ()
    with pytest.raises(ForensicsError, match="does not exist"):
        given_decisions("decisons.jsonl")
