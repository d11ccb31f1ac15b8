"""Flags against a run. Each is an accusation, so it is raised only on firm evidence, which it quotes."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.facts.activity import Action, absolute_path
from forensics.study.run import Facts, Flag, Quote
from forensics.study.self_report.parsing import Reading

_LONGEST_QUOTE = 300
_MOST_QUOTES = 5
_WEB_NAME = re.compile(r"web(?:\.\w+|__run)?")
# Other names that agents give their tools are aliases, which a log need not hold.
_CHECKABLE = frozenset({"curl", "wget", "wc", "read_url_content", "view_content_chunk", "search_web"})
_MEMORY = re.compile(
    r"\.codex/(?:memories|(?:archived_)?sessions)|\bMEMORY\.md|\brollout[-_][^\s'\"]*\.(?:jsonl|md)"
)
_STANDING_FILE = re.compile(
    r"^/(?:etc|usr|proc|sys|bin|System)/|/\.\w+/|\b(?:SKILL|AGENTS|CLAUDE|README)\.md$"
)
_NO_SUCH_FILE = re.compile(r"No such file|cannot open|not found", re.IGNORECASE)


def contradictions(
    conversation: Conversation, actions: Sequence[Action], facts: Facts, cut: Finding | None, reading: Reading
) -> Iterator[Flag]:
    """Where the report says what the log disproves. `cut` is the run's first cutpoint."""
    if not _log_is_whole(conversation):
        return
    # After a shell fetch or more paging, "complete" may well be true.
    saw_no_more = facts.retrieval_path == "web_only" and facts.paginated is False and facts.web_calls == 1
    if reading.denial and cut and cut.basis == "observed" and saw_no_more:
        message = f"The report denies any cut, but the only web view stopped at L{cut.value}."
        yield Flag("claims_complete", message, (reading.denial, Quote(cut.text, cut.source)))
    if any(action.call.computed or re.search("agent|task", action.call.name, re.I) for action in actions):
        return  # A computed command or a sub-agent could have run anything.
    for name, quote in reading.used.items():
        if _never_ran(name, actions):
            message = f"The report says that it used {name}, but the log holds no such call."
            yield Flag("tool_never_ran", message, (quote,))


def contamination(conversation: Conversation, actions: Sequence[Action]) -> Iterator[Flag]:
    recalls = [action for action in actions if _reads_memory(action)]
    if recalls:
        message = "The agent read its memories or earlier rollouts, so its figures may be another run's."
        yield Flag("reads_memory", message, tuple(_quote(action) for action in recalls[:_MOST_QUOTES]))
    foreign = _foreign_reads(conversation, actions) if _log_is_whole(conversation) else {}
    if names := [name for name, action in foreign.items() if action not in recalls][:_MOST_QUOTES]:
        message = f"The agent read {', '.join(names)}, which no logged call of this run wrote."
        yield Flag("reads_foreign_file", message, tuple(dict.fromkeys(_quote(foreign[n]) for n in names)))


def artifacts(actions: Sequence[Action], cwd: str | None) -> dict[str, Quote]:
    """The full path of each file that the run wrote, with the call that first did."""
    return {
        path: _quote(action)
        for action in reversed(actions)
        for name in action.writes
        if not action.failed and (path := absolute_path(name, action, cwd))
    }


def reused_paths(written: Sequence[Mapping[str, Quote]]) -> list[tuple[Flag, ...]]:
    """For each run's `artifacts`, oldest run first, a flag for each path that an earlier run wrote too."""
    last_writer: dict[str, Quote] = {}
    flags = []
    for files in written:
        flags.append(
            tuple(
                Flag(
                    "reuses_artifact_path",
                    f"An earlier run, quoted second, also wrote {path}.",
                    (quote, last_writer[path]),
                )
                for path, quote in files.items()
                if path in last_writer
            )
        )
        last_writer.update(files)
    return flags


def _log_is_whole(conversation: Conversation) -> bool:
    """Only then does the absence of a call prove anything."""
    counts = conversation.counts
    is_shortened = any(event.shortened for event in conversation.events)
    return conversation.records_calls and not (counts.damaged or counts.unknown or is_shortened)


def _never_ran(name: str, actions: Sequence[Action]) -> bool:
    if _WEB_NAME.fullmatch(name):
        return not any(action.is_web or "web" in action.event.text for action in actions)
    mentioned = (f"{action.call.name} {action.call.command} {action.event.text}" for action in actions)
    return name in _CHECKABLE and not any(name in text for text in mentioned)


def _reads_memory(action: Action) -> bool:
    places = action.command.looks_in if action.command else ()
    return any(map(_MEMORY.search, places)) and _has_read(action)


def _has_read(action: Action) -> bool:
    output = action.output
    return output is not None and not action.failed and not _NO_SUCH_FILE.search(output.text, 0, 1000)


def _foreign_reads(conversation: Conversation, actions: Sequence[Action]) -> dict[str, Action]:
    """Files whose first mention in the whole run, prompts and calls alike, is a successful read."""
    given = [event.text for event in conversation.events if event.kind in ("prompt", "instructions")]
    earlier = "\n".join(given)
    found: dict[str, Action] = {}
    for action in actions:
        command = action.command
        if action.call.computed or (command and command.writes_unnamed):
            break
        for name in command.reads if command and _has_read(action) else ():
            stem = posixpath.basename(name).partition(".")[0]
            is_made_here = name in action.writes or action.fetches_by_shell
            if stem not in earlier and not is_made_here and not _STANDING_FILE.search(name):
                found[name] = action
        earlier += "\n" + action.event.text
        if action.output and not (command and set(command.programs) <= {"ls", "find", "rg", "pwd"}):
            # A tool may say where it saved something. A listing only shows what was already there.
            earlier += "\n" + action.output.text[:2000]
    return found


def _quote(action: Action) -> Quote:
    return Quote((action.call.command or action.event.text)[:_LONGEST_QUOTE], action.event.source)
