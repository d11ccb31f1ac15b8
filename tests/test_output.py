"""No command replaces a file that forensics did not write, and each replaces its own."""

import os

import pytest

import forensics
from forensics import ForensicsError
from forensics.output import write_file
from tests.conftest import ROOT
from tests.drawing import chat_picture, save

LOG = ROOT / "samples" / "study" / "2-edited" / "rollout.jsonl"
TYPED = b"test_id,notes\r\nBL-1,typed on Monday\r\n"
WRITERS = {
    "findings.csv": lambda folder, shot: forensics.extract(LOG, out=folder / "findings.csv"),
    "findings.json": lambda folder, shot: forensics.extract(LOG, out=folder / "findings.json"),
    "page.html": lambda folder, shot: forensics.diff(LOG, LOG, html=folder / "page.html"),
    **dict.fromkeys(
        ("index.html", "tables.md", "runs/*.html"), lambda folder, shot: forensics.audit(LOG, out=folder)
    ),
    **dict.fromkeys(
        ("shot.txt", "shot.json", "shot.overlay.png"),
        lambda folder, shot: forensics.ocr(shot, out=folder, overlay=True),
    ),
}


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    return save(
        chat_picture(["The view stopped at L305 of 1864 lines."]), tmp_path_factory.mktemp("in") / "shot.png"
    )


@pytest.mark.parametrize("name", WRITERS)
def test_each_output_replaces_its_own_file_and_no_other(name, shot, tmp_path):
    for _ in range(2):
        WRITERS[name](tmp_path, shot)
    target = next(tmp_path.glob(name))
    target.write_bytes(TYPED)
    with pytest.raises(ForensicsError, match="so it stays"):
        WRITERS[name](tmp_path, shot)
    assert target.read_bytes() == TYPED


def test_a_reading_that_a_person_corrected_stays(shot, tmp_path):
    forensics.ocr(shot, out=tmp_path)
    text = tmp_path / "shot.txt"
    text.write_text(text.read_text().replace("L305", "L385"))
    with pytest.raises(ForensicsError, match=r"shot\.txt"):
        forensics.ocr(shot, out=tmp_path)


@pytest.mark.parametrize("name", WRITERS)
def test_the_least_change_makes_an_output_the_persons_own(name, shot, tmp_path):
    WRITERS[name](tmp_path, shot)
    target = next(tmp_path.glob(name))
    data = target.read_bytes()
    target.write_bytes(changed := data[:-9] + b"#" + data[-8:])
    with pytest.raises(ForensicsError, match="so it stays"):
        WRITERS[name](tmp_path, shot)
    assert target.read_bytes() == changed


def test_a_copy_of_an_output_is_the_persons_own_and_a_moved_folder_stays_ours(tmp_path):
    write_file(tmp_path / "a/findings.csv", "first")
    folder = (tmp_path / "a").rename(tmp_path / "b")
    (folder / "kept.csv").write_text("first")
    write_file(folder / "findings.csv", "second")
    with pytest.raises(ForensicsError, match="so it stays"):
        write_file(folder / "kept.csv", "second")


def test_an_annotated_page_of_a_run_that_is_gone_is_not_deleted(tmp_path):
    forensics.audit(LOG, out=tmp_path)
    (page,) = tmp_path.glob("runs/*.html")
    page.write_bytes(page.read_bytes() + b"<p>My note")
    with pytest.raises(ForensicsError, match=page.name):
        forensics.audit(ROOT / "samples/study/1-untouched/rollout.jsonl", out=tmp_path)
    assert list(tmp_path.glob("runs/*.html")) == [page]


def test_no_text_is_written_under_the_name_of_another_format(tmp_path):
    with pytest.raises(ForensicsError, match=r"Name it new\.csv"):
        forensics.results(LOG, csv=tmp_path / "new.XLSX")
    with pytest.raises(ForensicsError, match=r"Name it page\.html"):
        forensics.diff(LOG, LOG, html=tmp_path / "page.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_to_an_empty_file_is_written_through(tmp_path):
    link, empty = tmp_path / "link", tmp_path / "empty"
    empty.touch()
    link.symlink_to(empty)
    write_file(link, "new")
    assert (link.is_symlink(), empty.read_text()) == (True, "new")


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(ForensicsError, match="so it stays"):
        write_file(tmp_path, "new")


def test_a_recordings_files_are_replaced_until_a_person_adds_to_them(tmp_path):
    lines = ["The view stopped at L305 of 1864 lines.", "Both tables were intact."]
    first, second = chat_picture(lines[:1]), chat_picture(lines)
    movie, out = tmp_path / "run.gif", tmp_path / "out"
    first.save(movie, save_all=True, append_images=[second.crop((0, 0, *first.size))], duration=2000)
    for _ in range(2):
        written = forensics.ocr(movie, out=out, overlay=True).written
    assert any("-frames" in path for path in written)
    with (out / "run.txt").open("a") as text:
        text.write("My note\n")
    with pytest.raises(ForensicsError, match=r"run\.txt"):
        forensics.ocr(movie, out=out)
