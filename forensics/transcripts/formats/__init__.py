"""One short reader a format, and the order in which they are tried."""

from collections.abc import Iterable, Iterator
from pkgutil import resolve_name

from forensics.transcripts.builder import Format

JSONL_FORMATS = (
    "codex_rollout:ROLLOUT",
    "codex_exec:EXEC_JSON",
    "claude_code:CLAUDE_CODE",
    "cursor:CURSOR_JSONL",
    "antigravity:ANTIGRAVITY_JSONL",
    "copilot_log:COPILOT_LOG",
    "copilot_cli_events:COPILOT_CLI_EVENTS",
    "windsurf_hook:WINDSURF_HOOK",
)
JSON_FORMATS = ("cascade_trajectory:TRAJECTORY", "copilot_json:COPILOT_JSON", "copilot_replay:COPILOT_REPLAY")
# Those with a title come first, since any chat can quote another.
TEXT_FORMATS = (
    "specstory:SPECSTORY",
    "copilot_cli_markdown:COPILOT_CLI_MARKDOWN",
    "copilot_fetch_output:COPILOT_FETCH_OUTPUT",
    "cursor:CURSOR_MARKDOWN",
    "codex_markdown:TERMINAL_MARKDOWN",
    "cascade_markdown:CASCADE_MARKDOWN",
    "codex_markdown:APP_MARKDOWN",
    "cursor:CURSOR_TEXT",
    "copilot_text:COPILOT_TEXT",
    "claude_code_text:CLAUDE_CODE_TEXT",
    "copilot_text:COPILOT_ANSWER",
    "plain_text:PLAIN_TEXT",
)


def load(names: Iterable[str]) -> Iterator[Format]:
    """Each is imported when its turn comes, since importing all takes longer than reading most logs."""
    return (resolve_name(f"{__name__}.{name}") for name in names)
