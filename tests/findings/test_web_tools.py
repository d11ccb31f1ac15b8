"""The web tools of Claude Code, Copilot, Cursor and Cascade: their cuts, their paging and their failures."""

import json

import pytest

from forensics.api.results import results
from tests.logs import URL, event, item, jsonl, pick, rollout, save, shell, shell_output
from tests.transcripts.examples import claude, cli_event, row, step
from tests.transcripts.exports import PAGE_CUT, history, tagged

ELSEWHERE = "https://docs.example.org/guide"
ABOUT_ERRORS = "getaddrinfo ENOTFOUND means an unknown host. The API answers with status code 404."
REDIRECT = (
    f"REDIRECT DETECTED: The URL redirects to a different host.\n\nOriginal URL: {URL}\n"
    f"Redirect URL: {ELSEWHERE}\nStatus: 301 Moved Permanently\n\nPlease use WebFetch again."
)


def note(total, start, end):
    return (
        f"An answer.\n\n[WebFetch note: this page's text is {total} characters long and the answer above "
        f"covers only characters {start} to {end}; the final {total - end} were not read — to read on, call "
        f"WebFetch again with the same url and offset: {end}.]"
    )


def called(result, name="WebFetch", *, code=None, flag=None, call_id="t1", **arguments):
    call = {"type": "tool_use", "id": call_id, "name": name, "input": arguments or {"url": URL}}
    block = {"type": "tool_result", "tool_use_id": call_id, "content": result, "is_error": flag}
    beside = {"toolUseResult": {"code": code, "url": URL}} if code else {}
    return jsonl(claude("assistant", [call]), claude("user", [block]) | beside)


def in_copilot_cli(result, success):
    outcome = {"result": {"content": result}} if success else {"error": {"message": result}}
    return jsonl(
        cli_event("tool.execution_start", toolCallId="a", toolName="web_fetch", arguments={"url": URL}),
        cli_event("tool.execution_complete", toolCallId="a", success=success, **outcome),
    )


def in_shared_session(result, sign):
    return f"# 🤖 Copilot CLI Session\n\n### {sign} `web_fetch`\n\n**{URL}**\n\n```\n{result}\n```\n"


def in_history(body, app="Claude Code", name="WebFetch"):
    return history(app, "_**Agent**_", tagged(name, f" `{URL}`\n\n{body}"))


def in_terminal(result):
    return f"⏺ Fetch({URL})\n  ⎿  {result}\n"


def in_copilot_chat(*results):
    urls = [URL, ELSEWHERE][: len(results)]
    call = {"id": "c", "name": "fetch_webpage", "arguments": json.dumps({"urls": urls})}
    pages = zip(urls, results, strict=True)
    text = "\n".join(f"Here is some relevant context from the web page {url}:\n{each}" for url, each in pages)
    metadata = {
        "toolCallRounds": [{"toolCalls": [call]}],
        "toolCallResults": {"c": {"content": [{"value": text}]}},
    }
    return json.dumps({"responderUsername": "x", "requests": [{"result": {"metadata": metadata}}]})


def by_mcp(result, is_error):
    call = item(
        "function_call", name="fetch", namespace="mcp__web", call_id="m", arguments=json.dumps({"url": URL})
    )
    ended = event("mcp_tool_call_end", call_id="m", result={"Ok": {"isError": is_error}})
    return rollout(
        call,
        ended,
        item("function_call_output", call_id="m", output=f"Wall time: 1 seconds\nOutput:\n{result}"),
    )


def in_trajectory(status, text):
    chunk = {"documentId": URL, "croppedItem": {"chunks": [{"text": text}]}}
    return json.dumps(
        [step("VIEW_CONTENT_CHUNK", viewContentChunk=chunk, status=f"CORTEX_STEP_STATUS_{status}")]
    )


def test_a_pages_note_is_a_cut_and_a_length(found):
    log = called(note(250000, 0, 100000)) + called(
        note(250000, 100000, 200000), url=URL, offset=100000, call_id="t2"
    )
    assert pick(found(log, "truncation"), "value", "kept", "original", "from_offset", "at_offset", "url") == [
        (150000, 100000, 250000, None, 100000, URL),
        (50000, 100000, 250000, 100000, 200000, URL),
    ]
    assert pick(found(log, "total_chars"), "value", "url", "basis") == [(250000, URL, "observed")] * 2
    assert pick(found(log, "tool_call"), "offset") == [None, 100000]


@pytest.mark.parametrize(
    ("more", "paginated"), [("", "no"), (called("The end.", url=URL, offset=100000, call_id="t2"), "yes")]
)
def test_a_row_has_the_cut_the_length_and_the_paging(tmp_path, more, paginated):
    results(save(tmp_path, called(note(130000, 0, 100000)) + more), csv=tmp_path / "results.csv")
    header, line = (tmp_path / "results.csv").read_text(encoding="utf-8-sig").splitlines()
    cells = dict(zip(header.split(","), line.split(","), strict=True))
    assert (cells["truncation_note"], cells["web_total_chars"], cells["paginated"]) == (
        "web output lost 30000 of 130000 chars",
        "130000",
        paginated,
    )
    assert ",30000,100000,130000,chars," in (tmp_path / "cutpoints.csv").read_text(encoding="utf-8")


def test_a_second_fetch_may_be_paging_where_no_offset_is_recorded(tmp_path):
    log = save(tmp_path, in_terminal("Received 2KB (200 OK)") * 2)
    assert results(log, csv=tmp_path / "results.csv").runs[0].facts.paginated is None


@pytest.mark.parametrize(
    "log",
    [
        called(note(130000, 0, 100000), "Bash", command="cat earlier-run.txt"),
        called(PAGE_CUT, "Bash", command="cat copilot-session.md"),
        called(
            "<truncated 58 lines>\n[Terminal output truncated: ~9KB dropped from beginning]", "Read", path="a"
        ),
        in_history("```\n<truncated 58 lines>\na…40 tokens truncated…z\n```", name="Read"),
        in_history("```\n... [64 lines truncated] ...\n```", "Gemini CLI", "read_file"),
        in_history("```\n[Tool response was too long and was truncated.]\n```", "cursoride", "read_file"),
    ],
)
def test_a_marker_that_a_file_quotes_is_no_cut(found, log):
    assert found(log, "truncation", "total_chars") == []


@pytest.mark.parametrize(
    ("log", "fields"),
    [
        (in_history("```\n... [64 lines truncated] ...\n```", name="Bash"), {"value": 64}),
        (in_history("```\n<truncated 58 lines>\n```", "Antigravity CLI", "run_command"), {"value": 58}),
        (in_history(f"```text\n{note(100500, 0, 100000)}\n```"), {"value": 500, "url": URL}),
        (
            called("<output>\n[Truncated. Full output: /tmp/a.output]\n\nend", "TaskOutput", task_id="a"),
            {"value": None},
        ),
        (
            history(
                "Cursor IDE",
                "_**Agent**_",
                tagged(
                    "Shell",
                    'Result:\n\n```json\n{\n  "output": '
                    '"[Terminal output truncated: ~3KB dropped from beginning]\\nend"\n}\n```',
                ),
            ),
            {"value": None, "about": "3KB"},
        ),
    ],
)
def test_an_apps_own_marker_is_a_cut(found, log, fields):
    (cut,) = found(log, "truncation")
    assert cut.items() >= {**fields, "basis": "observed"}.items()


@pytest.mark.parametrize(("size", "bound"), [(2**20, True), (2**20 - 400, None)])
def test_a_marker_counted_after_the_buffers_cut_is_a_lower_bound(found, tmp_path, size, bound):
    log = rollout(shell(shell_output("x" * size, budget=1000)))
    assert pick(found(log, "truncation"), "value", "lower_bound") == [(size // 4 - 1000, bound)]
    (run,) = results(save(tmp_path, log), csv=tmp_path / "results.csv").runs
    assert (
        run.facts.truncation_note == f"shell output lost {'at least ' * bool(bound)}{size // 4 - 1000} tokens"
    )


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (called("Nothing came of it.", code=503), ("http", 503, None)),
        (called("The server returned HTTP 429 Too Many Requests.\nRetry-After: 9"), ("http", 429, None)),
        (called("Quite new words.", flag=True), ("other", None, None)),
        (called("", flag=True), ("other", None, None)),
        (called("Domain example.com is not allowed to be fetched", flag=True), ("blocked", None, None)),
        (called("unable to verify the first certificate", flag=True), ("other", None, None)),
        (called("timeout of 60000ms exceeded", flag=True), ("timeout", None, None)),
        (called("Request failed with status code 303", flag=True), ("redirect", 303, None)),
        (called("Redirect not allowed.", flag=True), ("redirect", None, None)),
        (called(REDIRECT), ("redirect", 301, ELSEWHERE)),
        (
            called(REDIRECT.replace("Redirect URL", "Redirect URL (not verified)"), code=301),
            ("redirect", 301, ELSEWHERE),
        ),
        (in_copilot_cli(f"Failed to fetch {URL} - status code 999", False), ("http", 999, None)),
        (
            in_copilot_cli(f"web_fetch refused to follow redirect 302 from {URL} to {ELSEWHERE}.", False),
            ("redirect", 302, ELSEWHERE),
        ),
        (in_shared_session("It went wrong.", "❌"), ("other", None, None)),
        (in_terminal("Received 0 bytes (403 Forbidden)"), ("http", 403, None)),
        (in_terminal("Received 511 bytes (301 Moved Permanently)"), ("redirect", 301, None)),
        (in_terminal("Error: Claude Code is unable to fetch from example.com"), ("blocked", None, None)),
        (in_history(f"```text\n{REDIRECT}\n```"), ("redirect", 301, ELSEWHERE)),
        (in_history("```text\ngetaddrinfo ENOTFOUND example.com\n```"), ("dns", None, None)),
        (in_history("**Error:**\n\n```\nNo luck\n```"), ("other", None, None)),
        (in_history("Status: **error**", "cursoride", "web_fetch"), ("other", None, None)),
        (
            in_copilot_chat(f'The webpage has redirected to "{ELSEWHERE}". Use it.'),
            ("redirect", None, ELSEWHERE),
        ),
        (by_mcp("No luck", True), ("other", None, None)),
        (in_trajectory("ERROR", ""), ("other", None, None)),
        (
            jsonl(
                row(0, "PLANNER_RESPONSE", tool_calls=[{"name": "read_url_content", "args": {"Url": URL}}]),
                row(
                    1,
                    "GENERIC",
                    status="ERROR",
                    content=f"Failed to fetch document content at {URL}: "
                    f"the URL you tried to fetch redirected to {ELSEWHERE}. Read that.",
                ),
            ),
            ("redirect", None, ELSEWHERE),
        ),
        (
            jsonl({"type": "read_url_content", "status": "error", "read_url_content": {"url": URL}}),
            ("other", None, None),
        ),
    ],
)
def test_the_log_says_that_a_fetch_failed_and_the_wording_gives_the_class(found, log, expected):
    assert pick(found(log, "fetch_error"), "value", "class", "status", "target") == [(URL, *expected)]


@pytest.mark.parametrize(
    "log",
    [
        called(ABOUT_ERRORS, code=200),
        called("The server returned HTTP 403 Forbidden.", code=200),
        called(ABOUT_ERRORS),
        called("Error: connection timed out is the page's title."),
        called(ABOUT_ERRORS, "Bash", flag=False, command=f"curl -s {URL} | head"),
        called("Exit code 1", "Bash", flag=True, command=f"curl -s {URL} | grep tides"),
        rollout(shell(shell_output(ABOUT_ERRORS), f"curl -sL {URL}")),
        in_copilot_cli(f"Contents of {URL}:\n{ABOUT_ERRORS}", True),
        in_shared_session(f"Error: {ABOUT_ERRORS}", "✅"),
        in_history(f"```text\n{ABOUT_ERRORS}\nError: it timed out\n```"),
        in_history(
            'Result:\n\n```json\n{"markdown": "HTTP Error 404"}\n```\nStatus: **completed**',
            "cursoride",
            "web_fetch",
        ),
        in_copilot_chat(ABOUT_ERRORS),
        by_mcp(f"Error: {ABOUT_ERRORS}", False),
        in_trajectory("DONE", f"Error: {ABOUT_ERRORS}"),
    ],
)
def test_a_page_about_errors_is_no_failure(found, log):
    assert found(log, "fetch_error") == []


def test_of_several_pages_only_the_one_that_failed_is_named(found):
    log = in_copilot_chat(
        "Words", "An error occurred retrieving the fetch result: net::ERR_NAME_NOT_RESOLVED"
    )
    assert pick(found(log, "fetch_error"), "value", "class") == [(ELSEWHERE, "dns")]


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        ("How big is it?", "| Total lines | 214 |", []),
        ("Read it all", "The output was truncated after line 340.", []),
        (f"Fetch {URL}", "I wrote the file.\n\n**Total Lines:** 214", []),
        (f"Fetch {URL}", "The page is saved. In src/parser.py there are 214 total lines.", []),
        (f"Fetch {URL}", "I only read the module through line ~340, as the output was truncated.", []),
        (f"Fetch {URL}", "Total lines: 214", [214]),
        (f"Fetch {URL}", "The saved file is whole. The web view was not.\n\nTotal lines: 214", [214]),
        ("Fetch https://example.com/setup.py", "Total lines: 214, for setup.py", [214]),
        ("Go", "The page on Python modules has 214 total lines.", [214]),
    ],
)
def test_a_local_files_lines_are_no_pages(found, asked, answer, expected):
    log = jsonl(claude("user", asked), claude("assistant", answer))
    assert pick(found(log, "total_lines", "cutpoint"), "value") == expected
