import pytest

from forensics.api.extract import extract
from tests.logs import save


@pytest.fixture(autouse=True)
def no_vocabulary(monkeypatch, tmp_path):
    """Token counts are estimates, whatever this computer has cached."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    monkeypatch.setenv("FORENSICS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def found(tmp_path):
    """The findings of some kinds in a file with this content, as the JSON document has them."""
    return lambda content, *kinds, **options: extract(
        save(tmp_path, content), kinds=kinds, **options
    ).to_dict()["findings"]
