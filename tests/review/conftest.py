import shutil

import pytest

from forensics.folders import cache_folder
from tests.review import studies


@pytest.fixture(scope="session")
def drawn_study(tmp_path_factory):
    return studies.whole_study(tmp_path_factory.mktemp("drawn"))


@pytest.fixture
def study(drawn_study, tmp_path, monkeypatch):
    """A copy to change at will, beside the default decisions file."""
    monkeypatch.chdir(tmp_path)
    # Other tests' decisions are about the same bytes, and would be pointed out.
    (cache_folder() / "decisions-files").unlink(missing_ok=True)
    return shutil.copytree(drawn_study, tmp_path / "study")
