"""A line that two screenshots share is read once, and the same whoever reads it."""

from dataclasses import replace

from forensics.recognition.shared_lines import SharedLines

import forensics
from forensics import ReadOptions
from forensics.recognition.worker import engine_for
from forensics.screens.analysis import read_picture
from tests.drawing import chat_picture, save

LINES = [f"Line {number} of the report holds {number * 37} words, they say." for number in range(10, 16)]


class Counted:
    def __init__(self):
        self.engine, self.count = engine_for(ReadOptions()), 0
        self.rows = self.engine.rows

    def read(self, crops):
        self.count += sum(len(crop) == self.rows for crop in crops)
        return self.engine.read(crops)


def read(lines, engine):
    return read_picture(chat_picture(lines), "", "", engine, None)


def test_a_second_worker_reads_only_the_new_lines(tmp_path):
    read(LINES[:4], SharedLines(Counted(), tmp_path))
    second = Counted()
    assert read(LINES[1:], SharedLines(second, tmp_path)) == read(LINES[1:], Counted())
    assert second.count == 2


def test_a_half_written_line_is_read_again(tmp_path):
    first = read(LINES[:2], SharedLines(Counted(), tmp_path))
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert read(LINES[:2], SharedLines(Counted(), tmp_path)) == first


def test_a_batch_gives_what_each_screenshot_gives_alone(tmp_path):
    parts = (LINES[:4], LINES[1:])
    paths = [save(chat_picture(part), tmp_path / f"{number}.png") for number, part in enumerate(parts)]
    batch = forensics.ocr(paths, options=ReadOptions(jobs=2, cache=False)).images
    assert [replace(screen, path="", sha256="") for screen in batch] == [
        read(part, Counted()) for part in parts
    ]
