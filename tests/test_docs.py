"""The manual is true: its examples run, its links lead somewhere, and it matches the tree."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from forensics.cli import app
from forensics.transcripts import reading
from tests.command import run
from tests.conftest import ROOT

FILES = {
    path.stem: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}
PAGES = {name: path.read_text(encoding="utf-8") for name, path in FILES.items()}
COMMANDS = [
    shlex.split(line, comments=True)
    for page in PAGES.values()
    for line in re.findall(r"(?m)^    (?:\$ )?forensics (.*?)(?: \|\| .*)?$", page)
]
ON_SAMPLES = [words for words in COMMANDS if any(word.startswith(("samples/", "my-rules")) for word in words)]


def fenced(page, language):
    return re.search(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)[1]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The samples, with the files that the manual has its reader write."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "samples", "samples")
    Path("my-rules").mkdir()
    Path("my-rules/retry.toml").write_text(fenced("extending", "toml"), encoding="utf-8")
    Path("samples/study/forensics-runs.toml").write_text(fenced("audit", "toml"), encoding="utf-8")


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_every_command_parses(words):
    app.commands[words[0]].make_context(words[0], words[1:], parent=app.make_context("forensics", words[:1]))


@pytest.mark.parametrize("words", ON_SAMPLES, ids=" ".join)
def test_every_command_on_the_samples_runs(clone, words):
    done = run(*words)
    assert "problem:" not in done.stderr
    assert done.returncode in ((3,) if "--list" in words else (0, 1))


@pytest.mark.parametrize(
    ("page", "start", "command"),
    [
        ("README", "1. Words changed", "diff samples/study/2-edited"),
        ("findings", "samples/study/1-untouched/", "extract samples/study/1-untouched/rollout.jsonl"),
        ("recordings", "0:", "ocr samples/recording/run.gif"),
    ],
)
def test_the_output_that_is_shown_is_what_is_printed(clone, page, start, command):
    shown = re.search(rf"(?m)^    {re.escape(start)}.*\n(?:    .*\n)+", PAGES[page])[0]
    printed = " ".join(run(*command.split()).stdout.replace("\\", "/").split())
    assert not [line for line in shown.splitlines() if " ".join(line.split()).strip(". ") not in printed]


def test_the_library_example_runs(clone, capsys):
    exec(fenced("library", "python"), {})
    assert "changed L305 L385" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = FILES[page].parent / name if name else FILES[page]
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-").lower() for each in headings]


@pytest.mark.parametrize("page", ["architecture", "extending"])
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
    exec(fenced("extending", "python"), example)
    monkeypatch.setitem(sys.modules, "forensics.transcripts.formats.acme", SimpleNamespace(**example))
    monkeypatch.setattr(reading, "JSONL_FORMATS", ("acme:ACME",))
    chat = read('{"acme_speaker": "person", "text": "Go"}\n{"acme_speaker": "agent", "text": "Done"}\n')
    assert [(event.kind, event.text) for event in chat.events] == [("prompt", "Go"), ("prose", "Done")]
