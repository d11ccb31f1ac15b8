"""What Copilot's `fetch_webpage` returned, saved to a file.

It holds excerpts of each page, with no marker for what was left out, and nothing else of the run. An agent
that is asked to save its output can reword or invent it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from forensics.transcripts.builder import ConversationBuilder, Format
from forensics.transcripts.calls import calls_of
from forensics.transcripts.sections import numbered, opening
from forensics.transcripts.unread import Signs

_HEADER = re.compile(
    r"\s*(?:Here is some relevant context from the web page (\S+?):(?=\s|$)"
    r"|Invalid URL so no data was provided: (\S+))"
)
_SIGNS = Signs(
    r"^[#*_ ]*Here is some relevant context\b", r"Here is some relevant context from the web page http"
)


def _recognises(lines: Sequence[str]) -> bool:
    """An agent may put a title or a fence above it. Under a prompt, it is part of a pasted chat."""
    top = opening(lines, 4)
    return any(map(_HEADER.match, top)) and not any(line.startswith(("Prompt:", "Output:")) for line in top)


def _read(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    urls = {at: found[1] or found[2] for at, line in enumerate(lines) if (found := _HEADER.match(line))}
    builder.say_lines("prose", numbered(lines, 0, min(urls)))
    for start, end in pairwise([*urls, len(lines)]):
        result = numbered(lines, start, end)
        call_id = builder.add_call_lines(result[:1], calls_of("fetch_webpage", {"url": urls[start]}))
        builder.say_lines("tool_output", result, call_id=call_id)


COPILOT_FETCH_OUTPUT = Format(
    "copilot-fetch-output", _recognises, _read, records_calls=False, records_web_output=True, signs=_SIGNS
)
