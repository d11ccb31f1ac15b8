"""Finding the files under a path."""

import os

import pytest

from forensics.inputs.files import discover


@pytest.fixture
def folder(tmp_path):
    for name in ("here.txt", ".here.txt.icloud", ".shot 1.png.icloud", "..DS_Store.icloud", "._here.txt"):
        (tmp_path / name).write_text("content")
    return tmp_path


def test_a_file_that_is_only_in_icloud_is_a_problem(folder):
    files, [problem] = discover(folder)
    assert [file.path for file in files] == [str(folder / "here.txt")]
    assert (problem.path, "Download Now" in problem.message) == (str(folder / "shot 1.png"), True)


@pytest.mark.parametrize("name", ["shot 1.png", ".shot 1.png.icloud"])
def test_it_is_the_same_problem_when_named(folder, name):
    files, [problem] = discover(folder / name)
    assert (files, "Download Now" in problem.message) == ([], True)


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_a_folders_own_icon_is_passed_over(tmp_path):
    (tmp_path / "Icon\r").touch()
    (tmp_path / "note.txt").write_text("Words")
    files, problems = discover(tmp_path)
    assert ([file.path for file in files], problems) == ([str(tmp_path / "note.txt")], [])
