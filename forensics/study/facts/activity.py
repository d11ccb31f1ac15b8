"""What a run's tool calls did: how it fetched the page, and what it read and wrote."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from forensics.findings.fetches import is_web_tool
from forensics.findings.shell import Command, may_fetch, parse_command
from forensics.model.conversation import Conversation, Event, ToolCall
from forensics.study.run import RetrievalPath

_PATCHED_FILE = re.compile(r"^\*\*\* Add File: (.+)$", re.MULTILINE)
_SCRIPTED_FILE = re.compile(
    r"""writeFile(?:Sync)?\(\s*['"]([^'"\n]+)['"]|\bopen\(\s*['"]([^'"\n]+)['"]\s*,\s*['"][wx]"""
    r"""|Path\(\s*['"]([^'"\n]+)['"]\s*\)\.write_"""
)
_FAILED = re.compile(
    r"^(?:Process exited with code|Exit code:) -?[1-9]|^Script failed$|^curl: \(\d+\)|^Internal Error \(\)"
    r"|^Encountered error in step execution",
    re.MULTILINE,
)
_COMMAND_TEMPLATE = re.compile(r"""\bcmd["']?\s*:\s*`([^`]*\$\{[^`]*)`""")
_CONSTANT = re.compile(r"""\bconst (\w+)\s*=\s*["']([^"'\n]*)["']\s*[;\n]""")
_LOOP = re.compile(r"(?:\b(?:for|while) ?\(|\.(?:map|forEach)\().{0,400}?tools\.exec_command", re.DOTALL)
_OUTPUT_HEAD = 400
_WITHOUT_OFFSETS = ("claude-code-text", "specstory")


@dataclass(frozen=True)
class Action:
    """One tool call, with its parsed command and its output if it has them."""

    event: Event
    call: ToolCall
    command: Command | None
    output: Event | None

    @property
    def is_web(self) -> bool:
        return is_web_tool(self.call.name)

    @cached_property
    def fetches_by_shell(self) -> bool:
        if self.is_web or self.command:
            return not self.is_web and self.command is not None and self.command.fetches
        return may_fetch(self.event.text) and parse_command(self.event.text).fetches

    @property
    def failed(self) -> bool:
        return self.output is not None and _has_failed(self.output)

    @property
    def writes(self) -> tuple[str, ...]:
        scripted = ("".join(groups) for groups in _SCRIPTED_FILE.findall(self.event.text))
        return (
            *(self.command.writes if self.command else ()),
            *_PATCHED_FILE.findall(self.event.text),
            *scripted,
        )


def actions_of(conversation: Conversation) -> list[Action]:
    outputs = {e.call_id: e for e in reversed(conversation.events) if e.kind == "tool_output" and e.call_id}
    return [
        Action(
            event,
            call,
            parse_command(text) if (text := call.command or _template_of(call, event)) else None,
            outputs.get(event.call_id or ""),
        )
        for event in conversation.events
        if event.kind == "tool_call"
        for call in event.calls
    ]


def _template_of(call: ToolCall, event: Event) -> str | None:
    """The command of a script that builds just one, with the script's own constants filled in."""
    templates = _COMMAND_TEMPLATE.findall(event.text) if call.computed and call.name == "exec_command" else []
    if len(templates) != 1 or sum(each.name == call.name and not each.command for each in event.calls) != 1:
        return None
    constants = dict(_CONSTANT.findall(event.text))
    return re.sub(r"\$\{(\w+)\}", lambda use: constants.get(use[1], use[0]), templates[0])


def shell_calls(actions: Sequence[Action]) -> int | None:
    """None if a script ran commands in a loop, since the log then holds one call for them all."""
    shell = [action for action in actions if action.command or action.call.name == "exec_command"]
    return None if any(a.call.computed and _LOOP.search(a.event.text) for a in shell) else len(shell)


def retrieval_path(actions: Sequence[Action]) -> RetrievalPath | None:
    """By what was tried, whether or not it worked."""
    means = [
        "web" if action.is_web else "shell" for action in actions if action.is_web or action.fetches_by_shell
    ]
    if "shell" not in means and any(action.call.computed and not action.is_web for action in actions):
        return None  # The log does not hold that command, and it may have fetched.
    if not means:
        return "no_fetch"
    if len(set(means)) == 1:
        return "web_only" if means[0] == "web" else "shell_only"
    return "web_then_shell" if means[0] == "web" else "shell_then_web"


def paginated(actions: Sequence[Action], conversation: Conversation) -> bool | None:
    calls = [action.call for action in actions if action.is_web]
    chunks = sum(call.name == "view_content_chunk" for call in calls)
    if any(call.lineno or call.offset for call in calls) or chunks > 1:
        return True
    # Where the line number or the offset is not recorded, paging looks just like opening the page again.
    tool = "WebFetch" if conversation.format in _WITHOUT_OFFSETS else "web.run"
    opens = Counter(call.url for call in calls if call.action in ("open", None) and call.name == tool)
    reopened = opens.total() > 1 and (None in opens or max(opens.values()) > 1)
    is_hidden = reopened and not conversation.records_web_output
    return None if is_hidden or any(call.computed for call in calls) else False


def tool_chain(actions: Sequence[Action]) -> tuple[str, ...]:
    """The tools in the order they ran. A shell call goes by the program that does its work."""
    names = ((a.command and a.command.main_program) or a.call.name for a in actions)
    return tuple(name for name, _ in groupby(names))


def failures(conversation: Conversation) -> int | None:
    outputs = [event for event in conversation.events if event.kind == "tool_output" and not event.stored]
    return sum(map(_has_failed, outputs)) if outputs else None


def _has_failed(output: Event) -> bool:
    return bool(output.failed or (output.status is None and _FAILED.search(output.text, 0, _OUTPUT_HEAD)))


def absolute_path(name: str, action: Action, cwd: str | None) -> str | None:
    """Where a file that `action` names lies, or None if the log does not settle it."""
    if name.startswith(("/", "~/")):
        return posixpath.normpath(name)
    changes_folder = action.command is not None and "cd" in action.command.programs
    return posixpath.normpath(posixpath.join(cwd, name)) if cwd and not changes_folder else None
