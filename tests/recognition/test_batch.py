"""A broken engine costs one file, and the cache only ever saves time."""

import os
import tempfile

import numpy as np
import pytest

import forensics
from forensics import ForensicsError, ReadOptions
from forensics.errors import InputError
from forensics.recognition import batch
from forensics.recognition.installed import model_file
from tests.drawing import chat_picture, conversation, save

LINES = ["The first view stopped at L305 of 1864 lines."]
posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-in program is a shell script")


@pytest.fixture
def shot(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE_DIR", str(tmp_path / "cache"))
    return save(chat_picture(LINES), tmp_path / "shots" / "shot.png")


@pytest.fixture
def asked(monkeypatch):
    """The paths that were read, and not taken from the cache."""
    paths, outcomes = [], batch._outcomes

    def spy(files, options):
        paths.extend(file.path for file in files)
        return outcomes(files, options)

    monkeypatch.setattr(batch, "_outcomes", spy)
    return paths


def test_a_reading_is_kept_by_content_and_settings(shot, asked):
    first = forensics.ocr(shot).images[0]
    copy = shot.with_name("copy.png")
    copy.write_bytes(shot.read_bytes())
    assert forensics.ocr(copy).images[0].lines == first.lines
    assert len(asked) == 1
    forensics.ocr(shot, options=ReadOptions(cache=False))
    forensics.ocr(shot, options=ReadOptions(region=forensics.Box(0, 0, 800, 100)))
    assert len(asked) == 3


def test_a_damaged_cache_heals(shot, asked, tmp_path):
    forensics.ocr(shot)
    [entry] = (tmp_path / "cache" / "readings").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"L305", b"L385"))
    assert [conversation(forensics.ocr(shot).images[0]) for _ in range(2)] == [LINES, LINES]
    assert len(asked) == 2


def test_a_cache_that_cannot_be_written_is_no_fault(shot, monkeypatch):
    monkeypatch.setenv("FORENSICS_CACHE_DIR", str(shot / "below a file"))
    result = forensics.ocr(shot)
    assert (conversation(result.images[0]), result.exit_code) == (LINES, 0)


def test_a_model_comes_from_a_named_folder(shot, tmp_path):
    model = tmp_path / "models" / "mine.onnx"
    model.parent.mkdir()
    model.write_bytes(model_file(None).read_bytes())
    options = ReadOptions(engine="ppocr", model_dir=model.parent, cache=False)
    result = forensics.ocr(shot, options=options)
    assert (conversation(result.images[0]), result.engine["model"]) == (LINES, "mine.onnx")


def test_a_model_that_cannot_be_loaded_is_named(shot, tmp_path):
    (tmp_path / "mine.onnx").write_bytes(b"junk")
    options = ReadOptions(engine="ppocr", model_dir=tmp_path, cache=False)
    with pytest.raises(ForensicsError, match=r"mine\.onnx: cannot be used"):
        forensics.ocr(shot, options=options)


@posix_only
@pytest.mark.parametrize("script", ["exec sleep 30", "exit 0", "exit 1"], ids=["hangs", "is silent", "fails"])
def test_a_broken_tesseract_is_a_fault_of_the_file(script, tmp_path, monkeypatch):
    from forensics.recognition.engines.tesseract import Tesseract

    program, scratch = tmp_path / "tesseract", tmp_path / "scratch"
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "tesseract 5.3.0" && exit\n{script}\n')
    program.chmod(0o755)
    scratch.mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k != "OMP_THREAD_LIMIT"})
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with pytest.raises(InputError, match="Tesseract failed"):
        Tesseract(seconds=1).read([np.full((48, 64), 255, np.uint8)])
    assert os.environ["OMP_THREAD_LIMIT"] == "1"
    assert not list(scratch.iterdir())
