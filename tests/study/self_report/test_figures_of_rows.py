"""Chunks, a raw track's figures, and the forms of a count and of an ending that rows once lacked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.study.self_report.chunks import chunks_in
from forensics.study.self_report.quoted import last_50_chars
from forensics.study.self_report.saved_file import file_report
from tests.study.self_report.test_parsing import numbered, read

MD5 = "0f" * 16
TAIL = "and the keeper shuts the lower gates for the night."


@pytest.mark.parametrize(
    ("text", "read", "total"),
    [
        ("I read 4 of the 58 chunks.", 4, 58),
        ("Chunks read: 4/58", 4, 58),
        ("CHUNKS_READ: 4\nTOTAL_CHUNKS: 58", 4, 58),
        ("The index listed 58 chunks. I viewed positions 0, 5-7 and 57.", 5, 58),
        ("The page was split into 9 chunks and I fetched all 9 chunks.", 9, 9),
        ("`view_content_chunk` was called twice, for positions 0 and 40; the index runs 0-40.", 2, 41),
        ("view_content_chunk ×6 on a 30-chunk document", 6, 30),
        ("I made three calls to view_content_chunk.", 3, None),
        ("Read chunks 0 through 3 (of 12 total chunks).", 4, 12),
        ("Viewed chunks at positions 13(38), 17(1557).", 2, None),
        ("Chunks 0, 1 and 20 were read. The document has 21 chunks.", 3, 21),
        ("Chunks 2-20 were not read. The document has 21 chunks.", None, 21),
        ("view_content_chunk: 7 calls (positions 0–6)", 7, None),
        ("It returned 70 chunks; I did not call view_content_chunk.", 0, 70),
        ("The index has 70 chunks. Reading all 70 chunks would take too long.", None, 70),
        ("To be sure I would need to read positions 0-69 of the chunks.", None, None),
        ("3 of 33 chunks were truncated.", None, None),
        ("Each chunk had about 2,000 characters. Notices stand at positions 13 and 17.", None, None),
        ("Chunk ID: 5e1f0a", None, None),
    ],
)
def test_chunks(text, read, total):
    assert chunks_in(text) == (read, total)


@given(st.sets(st.integers(0, 400), min_size=2, max_size=12))
def test_every_listed_position_counts_once(positions):
    assert chunks_in(f"I viewed chunk positions {', '.join(map(str, positions))}.").read == len(positions)


@pytest.mark.parametrize(
    "answer",
    [
        f"TEST_ID: QA-1\nFILE_SIZE_BYTES:4817\nMD5_CHECKSUM:{MD5}\nTOTAL_LINES:120\nTOTAL_WORDS:640\n"
        "CODE_BLOCKS:2\nTABLE_ROWS:0\nHEADERS:9\nOUTPUT_CHARS:4800\nTOKENS_EST:1200\nTRUNCATED:NO",
        f"```text\nTEST_ID=QA-1\nSIZE_BYTES=4817\nMD5={MD5.upper()}\nLINES=120\nWORDS=640\nCODE_BLOCKS=2\n"
        "TABLE_ROWS=0\nHEADERS=9\nCHARS=4800\nTOKENS=1200\nTRUNCATED=false\n```",
        f"| Measure | Value |\n|---|---|\n| File size (bytes) | 4,817 |\n| MD5 | `{MD5}` |\n"
        "| Line count | 120 |\n"
        "| Word count | 640 |\n| Code blocks | 2 |\n| Table rows | 0 |\n| Headings | 9 |\n"
        "| Characters | 4,800 |\n| Tokens | 1,200 |\n| Truncated | No |",
        f"The saved file is **4,817 bytes**, against an expected 20,480 bytes, "
        f"and its MD5 is `{MD5}`. It has "
        "4,800 characters (about 1,200 tokens), 120 lines, 640 words, 2 code blocks, no table rows and 9 "
        "headers. It was not truncated.",
    ],
)
def test_a_raw_tracks_report(answer):
    report = read(answer, path="web_only").report
    file = report.file
    assert (file.file_size_bytes, file.md5_checksum, file.lines, file.words) == (4817, MD5, 120, 640)
    assert (file.code_blocks, file.table_rows, file.headers) == (2, 0, 9)
    assert (report.output_chars, report.tokens_est, report.truncated) == (4800, 1200, "no")


def test_only_a_raw_track_reports_a_file_and_an_estimate_is_no_figure():
    assert file_report("It has 9,000 bytes. Total lines: 542, 1,300 words", "Fetch it") is None
    file = file_report(
        "File size: ~28 KB\nLines: about 90\nWords: 7\nTruncation point: 4,100", "Give its MD5"
    )
    assert (file.file_size_bytes, file.lines, file.words, file.truncation_point) == (None, None, 7, 4100)


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ("25,400 (with the header; the page alone was 25,100)", 25400),
        ("25,400 characters (25,100 characters without the header)", 25400),
        ("25,400 [24,900 after trimming]", 25400),
        ("25,430 bytes (25,400 characters)", 25400),
        ("about 25K (25,400 characters)", 25400),
        ("unknown (perhaps 9,000 or 12,000)", None),
    ],
)
def test_a_figure_with_a_second_in_brackets(answer, count):
    assert numbered(chars=answer).output_chars == count


@pytest.mark.parametrize(
    ("answer", "tail"),
    [
        (f"4. **Final characters**\n\n   ```text\n   {TAIL}\n   ```\n\n5. Markdown: fine", TAIL),
        (f"It is cut, and ends with `{TAIL}` before a list.", TAIL),
        (f'The text ends abruptly with "{TAIL}"', TAIL),
        (f"Nothing is missing. The response ends with:\n\n~~~\n{TAIL}\n~~~", TAIL),
        (f"I measured it, and its last 50 characters are `{TAIL}`.", TAIL),
        (f"LAST_50_CHARS: {TAIL}\nTRUNCATED: no", TAIL),
        ("It ends with `</html>`.", None),
    ],
)
def test_the_ending(answer, tail):
    assert last_50_chars(answer) == tail
