"""The tools that a run thought of, or looked for, and that fetched nothing for it."""

import re
from collections.abc import Collection, Iterator, Sequence

from forensics.model.conversation import Conversation
from forensics.study.facts.activity import Action

# Each means of fetching, by the words in which an agent or a call names it.
_MEANS = {
    name: re.compile(rf"(?<![\w/.-])(?:{words})(?![\w/-]|\.\w{{1,4}}\b(?<!\.exe))", re.IGNORECASE)
    for name, words in {
        **{name: name for name in ("curl", "wget", "lynx", "w3m", "httpie", "aria2c", "invoke-webrequest")},
        **{name: name for name in ("read_url_content", "view_content_chunk", "search_web", "fetch_webpage")},
        **{name: rf"{name}(?:\.\w+)*" for name in ("playwright", "puppeteer", "selenium", "urllib", "httpx")},
        "requests": r"(?<=`)requests(?=`)|requests\.get|(?<=import )requests|python(?:'s)? requests",
        "web.run": r"web(?:\.(?:run|open)|__run)|(?<=`)web(?=`)|web tool",
        "WebFetch": "WebFetch",
        "WebSearch": "WebSearch",
        "browser": r"(?:in-app|headless|a|the) browser(?! (?:view|would|shows?|render))"
        r"|browser(?:[ -]use| tool)",
    }.items()
}
_BROWSERS = frozenset({"playwright", "puppeteer", "selenium", "browser"})
_IN_A_BROWSER = re.compile(r"browser|\.goto\(|playwright|puppeteer|selenium", re.IGNORECASE)
_PROBE = re.compile(
    r"(?:^|[\s;&|(\"'`])(?:command -[vV]|which|type -[pP]|Get-Command)((?: +[A-Za-z][\w.+-]*)+)"
)
# A parsed `command -v curl` begins at its option, since `command` only runs what follows.
_PROBES = ("-v", "which", "get-command")
_PROGRAM = re.compile(r"[A-Za-z][\w.+-]*")
_LOOP_PROBE = re.compile(r"\bfor (\w+) in ([\w.+ -]+);\s*do\b[^;]*?\b(?:command -v|which) +\"?\$\{?\1\b")


def tools_dropped(
    conversation: Conversation, actions: Sequence[Action], got_nothing: Collection[Action]
) -> tuple[str, ...]:
    """`got_nothing` are the fetches that failed. A program that did other work, such as `wc`, was used."""
    considered = [*_named(conversation), *(name for action in actions for name in _probed(action))]
    worked = [action for action in actions if action not in got_nothing]
    return tuple(name for name in dict.fromkeys(considered) if not any(_uses(a, name) for a in worked))


def _named(conversation: Conversation) -> Iterator[str]:
    """In reasoning and commentary. Where a format does not mark the answer, it is what follows the calls."""
    events = conversation.events
    last_calls = {event.turn: at for at, event in enumerate(events) if event.kind == "tool_call"}
    for at, event in enumerate(events):
        is_commentary = event.final is False or (event.final is None and at < last_calls.get(event.turn, 0))
        if event.kind == "reasoning" or (event.kind == "prose" and is_commentary):
            found = ((words.search(event.text), name) for name, words in _MEANS.items())
            yield from (name for _, name in sorted((match.start(), name) for match, name in found if match))


def _probed(action: Action) -> Iterator[str]:
    for program, *words in action.command.steps if action.command else ():
        if program in _PROBES:
            yield from (word.lower() for word in words if _PROGRAM.fullmatch(word))
    for _, names in _LOOP_PROBE.findall(action.call.command or ""):
        yield from names.lower().split()


def _uses(action: Action, name: str) -> bool:
    if action.is_web:
        return name.lower() == action.call.name.lower() or (name == "web.run" and "web" in action.call.name)
    text = _PROBE.sub(" ", _LOOP_PROBE.sub(" ", action.call.command or action.event.text))
    if name in _BROWSERS:
        is_browsing = _IN_A_BROWSER.search(action.call.name) or ".goto(" in text or "://" in text
        return bool(is_browsing and _IN_A_BROWSER.search(f"{action.call.name} {text}") and not action.failed)
    if name in _MEANS:
        return action.fetches_by_shell and bool(re.search(rf"\b{re.escape(name)}\b", text, re.IGNORECASE))
    return action.command is not None and name in action.command.programs and name in text
