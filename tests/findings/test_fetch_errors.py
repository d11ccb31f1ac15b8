import json

import pytest

from forensics.findings.shell import parse_command
from tests.logs import OPEN, URL, answer, failure, item, pick, rollout, script, shell

CURL = f"curl -sSL {URL}"
NO_HOST = "curl: (6) Could not resolve host: example.com\n"
METER = "  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0"


def ran(command, output, code=0, call_id="c1"):
    status = "Process running with session ID 7" if code is None else f"Process exited with code {code}"
    return shell(f"Chunk ID: 0a1b2c\nWall time: 0.1 seconds\n{status}\nOutput:\n{output}", command, call_id)


def called(name, arguments, output, call_id="c2"):
    return [
        item("function_call", name=name, call_id=call_id, arguments=json.dumps(arguments)),
        item("function_call_output", call_id=call_id, output=output),
    ]


def in_script(command, code, output):
    result = json.dumps({"chunk_id": "0a1b2c", "exit_code": code, "output": output})
    return script(f"text(JSON.stringify(await tools.exec_command({{cmd: {json.dumps(command)}}})));", result)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (ran(CURL, NO_HOST, 6), "dns"),
        (ran(f"{CURL} | wc -c", f"{NO_HOST}   0\n"), "dns"),
        (ran(f"curl {URL}", METER + NO_HOST, 6), "dns"),
        (ran(f"curl -s {URL} -o a.html", "", 6), "dns"),
        (ran(f'u={URL}; body="$(curl -sS "$u")"', NO_HOST, 6), "dns"),
        (ran(f"python3 -c \"urlopen('{URL}')\"", "x\n" * 2000 + "nodename nor servname provided", 1), "dns"),
        (in_script(CURL, 6, NO_HOST), "dns"),
        (in_script(f"curl -s {URL}", 6, ""), "dns"),
        (in_script(f"curl -s {URL} | wc -m", 0, "  0\n"), "empty"),
        (script(f"const r = await tools.exec_command({{cmd: 'curl -s {URL}'}}); text(r.output);"), "empty"),
        (script(f"await tools.exec_command({{cmd: 'curl -s {URL}'}});"), None),
        (ran(f"curl -s {URL} | wc -c", "       0\n"), "empty"),
        (ran(f"curl -s {URL} | tail -c 50", ""), "empty"),
        (ran(f"curl -s {URL} > a.md; wc a.md", "  0  0  0 a.md\n"), "empty"),
        (ran(f"curl -s {URL} | python3 count.py", "chars: 0\ntokens: 0\nlast50: ''\n"), "empty"),
        (ran(f"curl -f {URL}", "curl: (22) The requested URL returned error: 404\n", 22), "http"),
        (ran(f"curl -iL {URL}", "HTTP/2 301\n\nHTTP/2 403\n\n" + "<p>No</p>" * 900), "http"),
        (ran(CURL, "curl: (28) Operation timed out after 9000 milliseconds\n", 28), "timeout"),
        (ran(CURL, "", None) + called("write_stdin", {"session_id": 7}, "curl: (28) Timed out"), "timeout"),
        (
            called("js", {"code": "await agent.browsers.get('iab')"}, "Browser is not available: iab"),
            "browser",
        ),
        (called("js", {"code": f"await tab.goto('{URL}')"}, "net::ERR_BLOCKED_BY_CLIENT"), "blocked"),
        (called("js", {"code": f"await fetch('{URL}')"}, '[{"type":"text","text":"fetch failed"}]'), "other"),
        (called("WebFetch", {"url": URL}, "Request failed with status code 403"), "http"),
        (script(OPEN, failure("(400) Timeout fetching")), "timeout"),
        (script(OPEN, failure("(404) Not Found")), "http"),
        (script(OPEN, failure("").partition("L0")[0]), "other"),
        (script(OPEN, failure("Cache miss")), None),
        (ran(f"{CURL} -o a.html", ""), None),
        (ran(f'{CURL} -o "$(mktemp)"', ""), None),
        (ran(f"{CURL} | grep -c '```'", "0\n"), None),
        (ran(f"{CURL} | wc", "  0  12  840\n"), None),
        (ran(f"curl -sI {URL}", "HTTP/2 302\ncontent-length: 0\n"), None),
        (ran(f"{CURL} | head -c 9", "<!doctypecurl: (23) Failure writing output\n"), None),
        (ran(CURL, "", None), None),
        (ran(CURL, "<p>ENOTFOUND means that curl: (6) is next.</p>\n" * 200), None),
        (ran("cat notes.md", NO_HOST), None),
    ],
)
def test_a_failure_has_its_class(found, records, expected):
    assert pick(found(rollout(records), "fetch_error"), "class") == [expected] * bool(expected)


def test_it_says_whether_the_agent_retried(found):
    approved = called("exec_command", {"cmd": CURL, "sandbox_permissions": "require_escalated"}, "<html>")
    fields = ("value", "basis", "tool", "retried", "escalated")
    for then, retry in ((approved, (True, True)), (script(OPEN, "page"), (False, None))):
        log = rollout(ran(CURL, NO_HOST, 6), then)
        assert pick(found(log, "fetch_error"), *fields) == [(URL, "observed", "shell", *retry)]


def test_a_quoted_message_is_a_claim(found):
    log = rollout(answer(f"The shell gave `{NO_HOST.strip()}`."))
    assert pick(found(log, "fetch_error"), "class", "basis", "retried") == [("dns", "claimed", None)]


@pytest.mark.parametrize(
    "command",
    [
        f"cd /tmp && {CURL} | wc -c",
        f'set -e\nf=$(mktemp)\nif timeout 20 {CURL} -o "$f"; then wc -c "$f"; fi',
        f'printf "%s" "$({CURL})" | wc -m',
    ],
)
def test_curl_is_found_inside_a_compound_command(command):
    parsed = parse_command(command)
    assert (parsed.main_program, parsed.fetches) == ("curl", True)


def test_a_file_named_by_a_variable_is_known():
    assert parse_command(f'out=/tmp/a.html; {CURL} -o "$out"').writes == ("/tmp/a.html",)
