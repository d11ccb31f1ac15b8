import pytest

from tests import logs


@pytest.fixture
def read(tmp_path):
    return lambda content: logs.read(logs.save(tmp_path, content))
