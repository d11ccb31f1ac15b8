import pytest

from forensics import ReadOptions
from forensics.inputs.files import discover
from forensics.recognition import recording_batch


@pytest.fixture
def watch(tmp_path):
    """Reads a film with the real engine, in this process."""

    def watch(film, name="run.mp4"):
        [file], _ = discover(film.save(tmp_path / name))
        return recording_batch._read(ReadOptions(cache=False), 1, tmp_path, file)

    return watch
