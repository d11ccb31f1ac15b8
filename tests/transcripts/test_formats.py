"""What holds for every reader."""

import codecs
from dataclasses import replace

import pytest
import zstandard

from forensics.transcripts.formats import JSON_FORMATS, JSONL_FORMATS, TEXT_FORMATS, load
from tests.logs import URL, calls, said
from tests.transcripts.examples import ANSWER, EXAMPLES, PROMPT

SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines at the end": lambda text: (text + "\n \n\n").encode(),
    "zstd": lambda text: zstandard.compress(text.encode()),
}
WITHOUT_PROMPT = ("codex-exec-json", "copilot-answer", "copilot-fetch-output")
WITHOUT_CALLS = ("cursor-markdown", "text")
every_format = pytest.mark.parametrize("name", EXAMPLES)


def test_every_format_has_an_example():
    assert {form.name for form in load(JSONL_FORMATS + JSON_FORMATS + TEXT_FORMATS)} == set(EXAMPLES)


@every_format
def test_the_format_is_told_by_content_and_the_speakers_are_apart(read, name):
    conversation = read(EXAMPLES[name])
    assert conversation.format == name
    spoken = [pair for pair in said(conversation) if pair[0] in ("prompt", "prose")]
    assert spoken == [("prompt", PROMPT)] * (name not in WITHOUT_PROMPT) + [("prose", ANSWER)]
    assert (conversation.problems, conversation.notes) == ((), ())


@every_format
def test_the_fetch_is_one_call_where_the_format_records_calls(read, name):
    conversation = read(EXAMPLES[name])
    assert conversation.records_calls == (name not in (*WITHOUT_CALLS, "copilot-fetch-output"))
    url = None if name == "cascade-markdown" else URL
    assert [(call.action, call.url) for call in calls(conversation)] == [("open", url)] * (
        name not in WITHOUT_CALLS
    )


@every_format
def test_the_answer_points_to_where_it_stands(read, name):
    (source,) = (event.source for event in read(EXAMPLES[name]).events if event.kind == "prose")
    if source.line:
        assert ANSWER in EXAMPLES[name].split("\n")[source.line - 1]
    else:
        assert source.pointer in ("/steps/2", "/requests/0/response/2", "/prompts/0/logs/1")


@pytest.mark.parametrize("name", [form.name for form in load(TEXT_FORMATS)])
def test_a_text_reads_the_same_from_a_terminal_or_a_web_page(read, name):
    text = EXAMPLES[name]
    assert read("\x1b[32m" + text.replace(" ", "\u00a0").replace("\n", "\x1b[0m\n")) == read(text)


@every_format
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(read, name, way):
    if way == "windows-1252" and name in ("claude-code-text", "copilot-cli-markdown"):
        pytest.skip("Windows-1252 cannot hold this format's signs")
    saved = read(SAVED_AS[way](EXAMPLES[name]))
    if saved.guessed_encoding:
        assert (way, saved.guessed_encoding) == ("windows-1252", "cp1252")
        saved = replace(saved, guessed_encoding=None, notes=saved.notes[:-1])
    assert saved == read(EXAMPLES[name])
