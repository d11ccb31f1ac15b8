"""How a row's run fetched its page: by its log, or else by the tools that the row names."""

import re
from collections.abc import Mapping

from forensics.dataset.model import Route
from forensics.merge.matching.keys import Cells
from forensics.model.finding import Basis

# A list of names does not say which came first, so the two orders are one route.
_OF_PATH: Mapping[str, Route] = {
    "web_only": "web only",
    "web_then_shell": "web and shell",
    "shell_then_web": "web and shell",
    "shell_only": "shell only",
    "no_fetch": "no fetch",
}
_WEB = re.compile(r"(?<![\w-])web(?:\b|_|fetch|search)|_web|read_url|view_content_chunk|\bturn\d+view", re.I)
_SHELL = re.compile(r"\b(?:curl|wget|urllib|urlopen|requests|httpx|invoke-webrequest)\b", re.IGNORECASE)
# "curl not used", or "no curl", up to the next item of the list.
_DENIED = re.compile(
    r"[\w.]+ \(?(?:not|never) (?:used|called|invoked|run)\b|(?:\b(?:no|not|never|without)|n['’]t)\b[^,;()]*",
    re.I,
)


def route_of(row: Cells) -> tuple[Route | None, Basis | None]:
    if route := _OF_PATH.get(row.get("retrieval_path", "")):
        return route, "observed"
    columns: Mapping[str, Basis] = {"tools_used": "observed", "tools_named": "claimed"}
    for column, basis in columns.items():
        tools = _DENIED.sub("", row.get(column, ""))
        is_web, is_shell = bool(_WEB.search(tools)), bool(_SHELL.search(tools))
        if is_web or is_shell:
            return "web and shell" if is_web and is_shell else "web only" if is_web else "shell only", basis
    return None, None
