"""No command replaces a file that forensics did not write, and each replaces its own."""

import os

import pytest
from PIL import Image

import forensics
from forensics import ForensicsError
from forensics.output import write_file
from tests.conftest import ROOT
from tests.drawing import chat_picture, save

LOG = ROOT / "samples" / "study" / "2-edited" / "rollout.jsonl"
RELEASED = ROOT / "tests" / "compatibility" / "extract"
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


def test_an_unsigned_overlay_is_ours_and_a_plain_picture_is_not(shot, tmp_path):
    overlay = tmp_path / "shot.overlay.png"
    forensics.ocr(shot, out=tmp_path, overlay=True)
    Image.open(overlay).convert("RGB").save(overlay)
    assert b"forensics" not in overlay.read_bytes()
    forensics.ocr(shot, out=tmp_path, overlay=True)
    overlay.write_bytes(shot.read_bytes())
    with pytest.raises(ForensicsError, match="so it stays"):
        forensics.ocr(shot, out=tmp_path, overlay=True)


@pytest.mark.parametrize("name", ["findings.csv", "findings.json"])
def test_what_the_first_release_wrote_is_ours(name, tmp_path):
    (tmp_path / name).write_bytes((RELEASED / name).read_bytes())
    write_file(tmp_path / name, "new")
    assert (tmp_path / name).read_text() == "new"


def test_findings_that_gained_a_typed_column_stay(tmp_path):
    table = tmp_path / "findings.csv"
    table.write_bytes((RELEASED / table.name).read_bytes().replace(b",pointer", b",pointer,My notes", 1))
    with pytest.raises(ForensicsError, match="so it stays"):
        write_file(table, "new")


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
