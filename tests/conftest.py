import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.desktop import virtual_display
from tests import logs
from tests.command import home_at

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def need(present, reason):
    """Skips in a bare clone. CI sets FORENSICS_TEST_ALL, and then a missing piece is a failure."""
    if not present:
        (pytest.fail if os.environ.get("FORENSICS_TEST_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSICS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "acceptance").is_dir():
        pytest.skip("needs the acceptance cases in ../shared")
    return folder


@pytest.fixture(scope="session")
def tesseract():
    need(shutil.which("tesseract"), "needs the tesseract program")


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def display():
    """An X display of its own."""
    need(shutil.which("Xvfb"), "needs Xvfb")
    with virtual_display(1500, 1000) as opened:
        yield opened


@pytest.fixture
def read(tmp_path):
    return lambda content: logs.read(logs.save(tmp_path, content))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home and working folder."""
    for name, value in home_at(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def no_remembered_decisions(private_cache):
    """Tests share the cache, and a command names any decisions file there that is about its inputs."""
    remembered = Path(os.environ["FORENSICS_CACHE_DIR"], "decisions-files")
    yield
    remembered.unlink(missing_ok=True)
