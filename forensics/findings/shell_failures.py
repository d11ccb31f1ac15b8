"""What a shell fetch's exit code and output show, where it printed no message."""

import re

from forensics.findings.fetches import Fetch
from forensics.findings.passage import Passage
from forensics.findings.shell import Command
from forensics.model.finding import Finding

_LONGEST_COUNTS_CHARS = 600
_ENVELOPE = re.compile(
    r"(?:(?:Chunk ID|Wall time|Process |Exit code|Original token count|Script |Total output lines|chunk_id"
    r"|wall_time_seconds|exit_code|original_token_count|session_id).*(?:\n|\Z)|[Oo]utput:[ \n]?|\n)*"
)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:?|exit_code:) (-?\d+)", re.MULTILINE)
_EXITED = re.compile(r"<exited with exit code (\d+)>\s*\Z")
_STILL_RUNNING = re.compile(r"^(?:Process running|Script running|session_id:)", re.MULTILINE)
# What `curl --silent` leaves unsaid. Other programs hardly ever exit with these.
_CURL_EXITS = {6: "dns", 7: "other", 22: "http", 28: "timeout", 35: "other", 52: "empty", 60: "other"}
_PASS_ALL_ON = frozenset({"curl", "head", "tail", "cat", "set", "cd"})
_FILTERS = frozenset({"rg", "grep", "sed", "awk", "jq"})
_SIZE = re.compile(
    r"^ *(?:\d+ +)*(\d+)(?: +\S*[/.]\S*)? *$"
    r"|(?:bytes|chars|characters|(?<!content-)length|\blen|size|(?:byte|char)_?count|size_download)\W{1,4}(\d+)",
    re.IGNORECASE | re.MULTILINE,
)
# With these, curl prints more than the page.
_REPORTS = re.compile(
    r"-[a-zA-Z]*[wiIvD][a-zA-Z]*|--(?:write-out.*|include|head|verbose|dump-header|show-headers)"
)


def implied_failure(passage: Passage, fetch: Fetch) -> Finding | None:
    """A failure that printed no message: curl's exit code, or no body at all."""
    text, command = passage.text, fetch.command
    if command is None or fetch.tool != "shell":
        return None
    start = body_start(text)
    body, code = text[start:].strip(), exit_code(text)
    status = _exit_status(text)
    if status and code in _CURL_EXITS and "curl" in command.programs:
        details = {"class": _CURL_EXITS[code], "reason": f"curl exited with {code}"}
        return passage.finding("fetch_error", fetch.url, status.span(), **details)
    if len(body) > _LONGEST_COUNTS_CHARS or is_running(text):
        return None
    is_shown = code == 0 or (fetch.prints_bare and text.startswith("Script completed"))
    sizes = [int(size[1] or size[2]) for size in _SIZE.finditer(body)]
    counts_nothing = sizes and not any(sizes) and _FILTERS.isdisjoint(command.programs)
    shows_nothing = not body and is_shown and not command.saves and _PASS_ALL_ON.issuperset(command.programs)
    asks_for_headers = any(re.fullmatch(r"-[a-zA-Z]*I[a-zA-Z]*|--head", w) for s in command.steps for w in s)
    if (counts_nothing and not asks_for_headers) or (shows_nothing and not command.writes_unnamed):
        span = (start if body else 0, len(text))
        return passage.finding("fetch_error", fetch.url, span, **{"class": "empty", "reason": "no body"})
    return None


def body_start(text: str) -> int:
    envelope = _ENVELOPE.match(text)
    return envelope.end() if envelope else 0


def exit_code(text: str) -> int | None:
    code = _exit_status(text)
    return int(code[1]) if code else None


def _exit_status(text: str) -> re.Match[str] | None:
    """Copilot CLI gives it last, and the other apps first."""
    return _EXIT_CODE.search(text, 0, body_start(text)) or _EXITED.search(text, max(len(text) - 40, 0))


def is_running(text: str) -> bool:
    return bool(_STILL_RUNNING.search(text, 0, body_start(text)))


def prints_only_the_page(command: Command | None) -> bool:
    if command is None or not (_PASS_ALL_ON | _FILTERS).issuperset(command.programs):
        return False
    return not any(_REPORTS.fullmatch(word) for step in command.steps if step[0] == "curl" for word in step)
