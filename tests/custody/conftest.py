import pytest

from tests.custody.archive import Archive


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path)
