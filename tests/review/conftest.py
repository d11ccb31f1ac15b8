import shutil

import pytest

from tests.review import studies


@pytest.fixture(scope="session")
def drawn_study(tmp_path_factory):
    return studies.whole_study(tmp_path_factory.mktemp("drawn"))


@pytest.fixture
def study(drawn_study, tmp_path, monkeypatch):
    """A copy to change at will, beside the default decisions file."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(drawn_study, tmp_path / "study")
