import json

from tests.logs import URL, pick
from tests.transcripts.examples import step

INDEX = (
    f"The article at {URL} contains the following chunks with associated positions and summaries:\n"
    + "".join(f"- [Position: {position}] Guide / Part\n" for position in range(8))
)
LEAK = "CORTEX_STEP_TYPE_READ_URL_CONTENT"


def chunk(position, hidden=None):
    notice = f"\nNote that {hidden} bytes in this tool's output were truncated - consider" if hidden else ""
    return f'\nChunk content at position {position}:\ntext:"A"{notice}\n'


def test_an_index_entry_is_no_chunk_read(found):
    assert pick(found(INDEX, "chunk_index", "tool_call"), "kind", "value", "url") == [("chunk_index", 8, URL)]


def test_chunks_read_against_chunks_listed(found):
    text = (
        INDEX + chunk(0) + chunk(5, 300) + chunk(5, 300) + chunk(7, 20) + "\n=== Chunk 3 ===\nChunk ID: 4\n"
    )
    assert pick(found(text, "chunk_coverage"), "value", "listed", "positions", "bytes_hidden", "url") == [
        (3, 8, [0, 5, 7], 320, URL)
    ]
    assert pick(found(text, "tool_call"), "position") == [0, 5, 5, 7]


def test_a_name_in_an_error_is_a_leak_and_the_files_own_structure_is_not(found):
    page = {
        "url": URL,
        "webDocument": {"chunks": [{"markdownChunk": {"type": "MARKDOWN_NODE_TYPE_HEADER_1"}}] * 4},
    }
    steps = [
        step("READ_URL_CONTENT", readUrlContent=page),
        step(
            "ERROR_MESSAGE",
            errorMessage={"error": {"shortError": f"error executing cascade step: {LEAK}: no"}},
        ),
    ]
    findings = found(json.dumps({"steps": steps}), "internal_leak", "chunk_index")
    assert [(each["value"], each["source"]["pointer"]) for each in findings] == [
        (4, "/steps/0"),
        (LEAK, "/steps/1"),
    ]


def test_a_history_dump_names_its_steps_without_leaking_them(found):
    assert found(f"=== MESSAGE 12 - Tool ===\n[{LEAK}]\n", "internal_leak") == []
