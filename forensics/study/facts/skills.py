"""What a run drew on besides its prompt: the skills that it loaded, and its memory of earlier chats."""

import re
from collections.abc import Iterator, Sequence

from forensics.model.conversation import Conversation
from forensics.study.facts.activity import Action

_SKILL_FILE = re.compile(r"([\w.-]+)[/\\]+SKILL\.md\b")
# Codex injects a skill that the prompt names. Its list of all skills has no such tag.
_INJECTED = re.compile(r"\A\s*<skill>\s*<name>([^<\n]+)</name>")
_INVOKED = re.compile(r"""\b(?:skill|name|command)\W{1,4}([\w.:-]*\w)""", re.IGNORECASE)
_READS_A_FILE = re.compile(r"read|view", re.IGNORECASE)
_READS_IN_SCRIPT = re.compile(
    r"\b(?:get-content|type|less|more|bat)\b|read_?text|readFile|open\(", re.IGNORECASE
)


def skills_loaded(conversation: Conversation, actions: Sequence[Action]) -> tuple[str, ...]:
    given = (event.text for event in conversation.events if event.kind == "instructions")
    injected = [name.strip() for text in given for name in _INJECTED.findall(text)]
    return tuple(dict.fromkeys((*injected, *(name for action in actions for name in _loaded_by(action)))))


def memory_cited(conversation: Conversation) -> bool | None:
    """Only a Codex rollout keeps the citation, at the end of a final answer."""
    answers = [event for event in conversation.events if event.kind == "prose"]
    if any(re.search(r"(?<!`)<oai-mem-citation>", event.text) for event in answers):
        return True
    return False if conversation.format == "codex-rollout" and any(e.final for e in answers) else None


def _loaded_by(action: Action) -> Iterator[str]:
    """To list or to write a skill's file is not to load it."""
    text = action.call.command or action.event.text
    if action.call.name.lower() == "skill":
        yield from [] if action.failed else _INVOKED.findall(text)[:1]
    elif "SKILL.md" in text and not action.is_web:
        if _READS_IN_SCRIPT.search(text) or (not action.command and _READS_A_FILE.search(action.call.name)):
            places: Sequence[str] = (text,)
        else:
            places = action.command.looks_in if action.command else ()
        names = (name for place in places for name in _SKILL_FILE.findall(place))
        yield from (name for name in names if not _was_not_read(name, action))


def _was_not_read(name: str, action: Action) -> bool:
    """A command of several steps may fail after it has read the file."""
    output = action.output.text[:2000] if action.output else ""
    if re.search(rf"{re.escape(name)}.SKILL\.md\W*(?:No such|cannot|not found|does not)", output, re.I):
        return True
    return action.failed and not (action.command and len(action.command.steps) > 1)
