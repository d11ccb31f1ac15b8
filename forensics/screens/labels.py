"""Wording that apps are known to use. It backs up geometry and style, and never decides the layout alone."""

import re

_DURATION = r"(?:(\d+)\s*h\s*)?(?:(\d+)\s*m(?:in)?\s*)?(?:(\d+(?:\.\d+)?)\s*s(?:ec(?:ond)?s?)?)?"
_TIMER = re.compile(rf"(?:\S\s+|\W+)?([A-Z][a-zé]{{2,14}}(?:ed|ght))\s*for\s*{_DURATION}(?:\s+\S|\W*)")
_DIGIT_SLIPS = str.maketrans("lIOo", "1100")

PLACEHOLDER = re.compile(
    r"\W*(?:ask\b|do anything|plan,|describe (?:a|what|the)|type (?:a|your|here|/|@)|message\b|reply\b"
    r"|send (?:a )?(?:message|follow)|add (?:a follow|context)|edit files|how can i|write (?:a|your) )",
    re.IGNORECASE,
)
MODEL = re.compile(
    r"(?:\b(?:gpt|gemini|claude|sonnet|opus|haiku|swe|grok|deepseek|kimi|qwen|glm|composer)"
    r"[- ]?(?:[a-z]+[- ])?v?\d(?:[.-]?\d)*(?:o\b)?"
    r"|\b\d\.\d(?=(?:[- ][a-z]+){0,2} ?(?:minimal|light|low|medium|high|ultra)\b))"
    r"(?:[- ]?(?:codex|mini(?:mal)?|max|nano|pro|flash|sonnet|opus|haiku|sol|terra|luna|spark|thinking|fast"
    r"|light|low|medium|extra high|xhigh|high|ultra|\([a-z]{3,}\))|-\w+)*",
    re.IGNORECASE,
)
CONTEXT_METER = re.compile(r"\b\d{1,3}(?:\.\d)?\s?%(?: (?:context )?(?:left|used))?")
TRAY = re.compile(
    r"background (?:agents?|terminals?)|pursuing goal|(?:\d files?|\+\d+ ?[-−]\d).*(?:review|keep)|queued"
    r"|(?:undo|keep|accept|reject) all|^\W*to-?dos?\b.*\d|\d+ (?:of|/) ?\d+ (?:tasks|to-?dos)",
    re.IGNORECASE,
)
# A tray with no box of its own.
BARE_TRAY = re.compile(
    r"\W*\d+ files?\b.{0,30}(?:(?:undo|keep|accept|reject) all|keep undo)(?: review)?\W*", re.IGNORECASE
)
_KEY_HINT = re.compile(
    r"^\W*for shortcuts|shift ?\+ ?tab (?:to )?(?:cycle|switch)|\d ?% context (?:left|used)|\bctx: ?\d+ ?%"
    r"|(?:bypass permissions|accept edits|plan mode) on\b|send\b.*\bnewline\b"
    r"|until auto-compact|^Using:? \d+ ",
    re.IGNORECASE,
)
_FOLDER = re.compile(r"(?:^|\s)(?:~[/\\]|[A-Z]:\\)")
APPROVAL = re.compile(
    r"do you want to (?:allow|run this)|don.t ask again|what to do differently|allow once", re.IGNORECASE
)
LIST_MARKER = re.compile(r"(?:[-–•·●◦○▪*]|\d{1,2}[.)])(?=\s|$)")

# Rows that need no dimness to be known, since no sentence has their form.
ROW = re.compile(
    r"\W*(?:Searched (?:the )?web|Analyzed content|Finished working|Thinking|GitHub Copilot|Cascade error"
    r"|Ran \d+ commands?|Used \d+ references?|\d+ previous messages?|\d+ files? changed.*|Added \d+ items?"
    r"|(?:Explored|Created|Edited|Spawned) \d+ \w+(?:, (?:ran )?\d+ \w+)*|MCP Tool:.*|Model changed to .*"
    r"|Call(?:ed|ing) (?:MCP tool .*|[\w.-]+\(.*|\S+ \d+ times.*)|.*\(ctrl\+o to expand\)"
    r"|.*\(MCP Server\)|.*esc to (?:interrupt|cancel).*"
    r"|Searched for (?:files|text) .*|(?:Read|View|Viewed|Searched) \S+\.\w+(?:,? .*\d.*[^.])?"
    r"|.*\S \+\d+ ?[-−]\d+(?: .{1,12})?|Suggested terminal command|Run command in terminal"
    r"|You (?:approved|did not approve|canceled) (?:codex|the request) to (?:always )?run .*"
    r"|\d+ ?[smhdw] ago|\d{1,2}:\d\d(?: ?[AP]M)?)\W*"
)
# How a row begins. A sentence can too, so this needs another sign.
DEED = re.compile(r"\W*(?:(?:Ran|Read|Wrote|Thought|[A-Z][a-z]{2,}(?:ed|ing))(?: [^ :]|$)|[A-Z]\w+\()")

# Verbs that apps begin tool rows with, and that answers seldom put after an icon.
TOOL_VERB = re.compile(
    r"\W*(?:Ran|Read|Searched|Fetched|Viewed|Listed|Called|Used|Explored|Analy[sz]ed|Grepped) "
)
# The label over a code block.
LANGUAGE = re.compile(
    r"\W*(?:(?:ba|z)?sh|shell|console|powershell|(?:plain ?)?te?xt|markdown|md|json[cl]?|ya?ml|toml|ini|xml"
    r"|html|css|csv|diff|sql|py(?:thon)?|(?:java|type)script|[jt]sx?|java|kotlin|swift|go|rust|ruby|php"
    r"|c(?:pp|\+\+|#|sharp)?|dockerfile|http)(?: copy(?: code)?)?\W*",
    re.IGNORECASE,
)

_MINUTE_SECONDS = 60


def is_status(text: str) -> bool:
    """Whether it reads like the line that a terminal agent keeps beside its input."""
    is_sentence = text.endswith((".", ":"))
    return not is_sentence and bool(_KEY_HINT.search(text) or (_FOLDER.search(text) and MODEL.search(text)))


def timer_seconds(text: str) -> float | None:
    """The seconds in a row such as `Worked for 3m 7s`, or None if the text is anything more or less."""
    head, found, tail = text.partition("for")
    match = _TIMER.fullmatch(head + found + re.sub(r"[\dlIOo]+(?=[hms])", _as_digits, tail))
    if match is None or not any(match.groups()[1:]):
        return None
    hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    return (hours * _MINUTE_SECONDS + minutes) * _MINUTE_SECONDS + seconds


def _as_digits(match: re.Match[str]) -> str:
    return match[0].translate(_DIGIT_SLIPS)
