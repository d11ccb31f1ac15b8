import pytest

from forensics import ReadOptions
from forensics.inputs.files import discover
from forensics.recognition import recording_batch
from forensics.recognition.options import labels_for


@pytest.fixture
def watch(tmp_path):
    """Reads a film with the real engine, in this process."""

    def watch(film, name="run.mp4"):
        [file], _ = discover(film.save(tmp_path / name))
        options = ReadOptions(cache=False)
        return recording_batch._read(options, labels_for(options), 1, file, lambda share: None)

    return watch
