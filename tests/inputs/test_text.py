"""Damaged, foreign and oversized files."""

import gzip
import io
import json
import zipfile

import pytest
import zstandard

from forensics import limits
from forensics.errors import InputError
from forensics.model.conversation import RecordCounts
from forensics.transcripts import NotATranscript, builder
from tests.logs import answer, event, jsonl, prompt, rollout, said, shell, wrapped
from tests.transcripts.examples import EXAMPLES

LOG = rollout(prompt("Go"), answer("Done"))


def zipped(*names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), LOG)
    return stream.getvalue()


def test_a_log_still_being_written_gives_what_it_has_and_a_problem(read):
    conversation = read(LOG + '{"timestamp": "2026-07-01T10:0')
    assert said(conversation) == [("prompt", "Go"), ("prose", "Done")]
    assert [(problem.line, "incomplete" in problem.message) for problem in conversation.problems] == [
        (8, True)
    ]


def test_every_record_is_counted_once(read):
    more = jsonl(wrapped("world_state", {}), event("hologram"), event("hologram"))
    conversation = read(LOG + "not json\n" + more)
    assert conversation.counts == RecordCounts(used=7, skipped=1, unknown=2, damaged=1)
    assert [problem.line for problem in conversation.problems] == [8]
    assert [(note.line, "'hologram'" in note.message) for note in conversation.notes] == [(10, True)]


def test_a_flood_of_damage_is_summed_up(read):
    problems = read(LOG * 40 + "?\n" * 50).problems
    assert len(problems) == 21
    assert problems[-1].message.startswith("30 more records")


def test_a_log_that_yields_no_event_is_a_problem(read):
    (problem,) = read(rollout(event("hologram"))).problems
    assert "no message or tool call" in problem.message


def test_unicode_line_separators_do_not_end_a_record(read):
    assert said(read(rollout(answer("one\u2028two\x85three")))) == [("prose", "one\u2028two\x85three")]


def test_half_a_surrogate_pair_is_read(read):
    assert said(read(rollout(answer("cut @")).replace("@", "\\ud83d"))) == [("prose", "cut \ufffd")]


def test_a_15_megabyte_line_is_kept(read):
    conversation = read(rollout(prompt("Go"), shell("x" * 15_000_000), answer("Done")))
    assert [len(text) for _, text in said(conversation)] == [2, 12, 15_000_000, 4]


def test_a_huge_log_keeps_only_the_start_of_later_outputs(read, monkeypatch):
    monkeypatch.setattr(builder, "KEPT_TOOL_TEXT", 1500)
    events = read(rollout(shell("a" * 1000), shell("b" * 1000), answer("c" * 1000))).events
    assert [(len(each.text), each.shortened) for each in events if each.kind != "tool_call"] == [
        (1000, False),
        (240, True),
        (1000, False),
    ]


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```\n", "// exported today\n{}"])
def test_a_document_is_read_through_a_fence_or_a_comment(read, wrapping):
    text = EXAMPLES["cascade-trajectory"]
    assert read(wrapping.format(text)) == read(text)


def test_a_chat_that_quotes_a_log_line_is_a_chat(read):
    assert read("The log began:\n" + LOG.split("\n")[0] + "\nand went on.\n").format == "text"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (jsonl(*[{"event_type": "created", "src_path": "a"}] * 3), "JSON lines of no known"),
        ('{"name": "package"}', "JSON of no known"),
        ("test_id,model,notes\nBL-1,GPT-5.5,stopped at L40\n", "is a table"),
        ("{\\rtf1 stopped at L40}", "Make Plain Text"),
        (b"%PDF-1.7\n" + bytes(range(256)), "is a PDF. Export"),
        (zipped("[Content_Types].xml", "xl/workbook.xml"), "is a workbook. Export the sheet as CSV"),
        (zipped("[Content_Types].xml", "word/document.xml"), "Word's. Save it as plain text"),
        (zipped("logs/run.jsonl"), "is a ZIP archive. Unpack it"),
        (gzip.compress(LOG.encode(), mtime=0), "Unpack it"),
        ("<!DOCTYPE html><p>stopped at L40", "HTML"),
        (bytes(range(256)), "binary"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_other_files_are_no_transcripts(read, content, words):
    with pytest.raises(NotATranscript, match=words):
        read(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (" \n\n", "blank"),
        ('{\n"requests": [\n', "damaged or incomplete JSON"),
        (json.dumps([event("task_started")]), "no longer has one record a line"),
        (json.dumps(event("task_started"), indent=1) * 2, "no longer has one record a line"),
        ("[" * 50_000 + "]" * 50_000, "too deeply"),
        (zstandard.compress(LOG.encode())[:-20], "cut short"),
        (b"\x28\xb5\x2f\xfd" + b"\xff" * 30, "damaged zstd"),
    ],
    ids=["blank", "half a document", "as a list", "indented", "deep", "half an archive", "junk archive"],
)
def test_a_damaged_file_is_refused_by_name(read, tmp_path, content, words):
    with pytest.raises(InputError, match=words) as refusal:
        read(content)
    assert refusal.type is InputError
    assert refusal.value.path == str(tmp_path / "log")


def test_a_cut_archive_that_states_no_size_is_not_taken_for_whole(read):
    log = rollout(*(answer(f"Answer {number**9}") for number in range(3000))).encode()
    packed = zstandard.ZstdCompressor(write_content_size=False).compress(log)
    assert read(packed[: len(packed) // 2]).problems


@pytest.mark.parametrize(
    ("limit", "content", "words"),
    [
        ("LINE_BYTES", rollout(shell("x" * 2000)), "line 3 is longer"),
        ("DOCUMENT_BYTES", "words\n" * 500, "is larger"),
        ("TEXT_LINES", "a\n" * 1001, "1,000 lines"),
        ("DECOMPRESSED_BYTES", zstandard.compress(b"a\n" * 5000), "unpacks to more"),
    ],
    ids=lambda value: value[:18] if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, content, words):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match=words):
        read(content)


RUSSIAN = "Просмотр остановился на L40, страница обрезана."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        ("It didn’t see “café crème”", "mac_roman"),
        ("東京都の天気は晴れです", "shift_jis"),
        ("…14463 tokens truncated…", "cp1252"),
        ("Le texte s’arrête à L40, déjà coupé", "cp1252"),
        ("Größe: 40 KB, it’s naïve", "cp1252"),
        ("Não há ação depois de L40", "cp1252"),
        ("£5 and 20°C ±3", "utf-8"),
        ("\ue200cite\ue202turn0\ue201 ✅ ╭───╮", "utf-8"),
        (RUSSIAN, "utf-16"),
        ("😀" * 3000, "utf-16"),
    ],
    ids=lambda value: value[:12],
)
def test_a_note_and_a_log_read_back_in_their_encoding(read, text, encoding):
    assert said(read(text.encode(encoding))) == [("prose", text)]
    log = rollout(shell("plain words " * 2000), answer(text))
    assert said(read(log.encode(encoding)))[-1] == ("prose", text)


def test_a_torn_character_or_a_pasted_line_garbles_no_other_line(read):
    log = rollout(answer("It’s cut…")).encode()
    assert said(read(log + '{"text": "…'.encode()[:-1] + b"\n")) == [("prose", "It’s cut…")]
    assert said(read("It’s cut…\n".encode() + "the café".encode("cp1252")))[0][1] == "It’s cut…\nthe café"


@pytest.mark.parametrize("zeros", [3, 9, 300, 70_000])
@pytest.mark.parametrize("place", ["end", "start", "between", "in a record"])
def test_the_zeros_that_a_crash_leaves_cost_only_what_they_replace(read, zeros, place):
    first, rest = LOG.split("\n", 1)
    before, after = {
        "end": (LOG, ""),
        "start": ("", LOG),
        "between": (f"{first}\n", rest),
        "in a record": (f'{first}\n{{"timest', rest),
    }[place]
    conversation = read(before + "\0" * zeros + after)
    assert said(conversation) == [("prompt", "Go"), ("prose", "Done")]
    assert [(each.line, "zero bytes" in each.message) for each in conversation.problems] == [
        (before.count("\n") + 1, True)
    ]


@pytest.mark.parametrize("name", ["copilot-json", "cascade-markdown", "text"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_padding_after_a_document_is_passed_over(read, name, encoding):
    assert said(read(EXAMPLES[name].encode(encoding) + bytes(4096))) == said(read(EXAMPLES[name]))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (" 0\r 50\r100\nWorked for 5s\n", 2),
        ("0\r100\r\nOne\r\r\nWorked for 5s", 3),
        ("One\rTwo\rWorked for 5s\r", 3),
    ],
)
def test_a_lone_carriage_return_ends_a_line_only_in_a_file_with_no_other_end(read, content, line):
    assert [each.source.line for each in read(content).events if each.kind == "timer"] == [line]
