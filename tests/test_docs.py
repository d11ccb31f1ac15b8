"""The pages for developers match the tree."""

import re
import sys
from types import SimpleNamespace

import pytest

from forensics.transcripts import reading
from tests.conftest import ROOT

PAGES = {
    name: (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in ("architecture", "extending")
}


@pytest.mark.parametrize("page", PAGES)
def test_every_file_that_is_named_exists(page):
    named = re.findall(r"`([\w./]+(?:\.py|/))`", PAGES[page])
    assert named
    assert not [
        path for path in named if not any((top / path).exists() for top in (ROOT, ROOT / "forensics"))
    ]


def test_every_package_is_on_the_architecture_page():
    packages = [f"`{marker.parent.name}/`" for marker in ROOT.glob("forensics/*/__init__.py")]
    assert not [package for package in packages if package not in PAGES["architecture"]]


def test_the_example_reader_reads(read, monkeypatch):
    example = {}
    exec(re.search(r"```python\n(.*?)```", PAGES["extending"], re.DOTALL)[1], example)
    monkeypatch.setitem(sys.modules, "forensics.transcripts.formats.acme", SimpleNamespace(**example))
    monkeypatch.setattr(reading, "JSONL_FORMATS", ("acme:ACME",))
    chat = read('{"acme_speaker": "person", "text": "Go"}\n{"acme_speaker": "agent", "text": "Done"}\n')
    assert [(event.kind, event.text) for event in chat.events] == [("prompt", "Go"), ("prose", "Done")]
