"""Lays a chat out as one app's window, in HTML."""

import re
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from benchmarks.invented.chat import (
    Chat,
    ChunkRead,
    Command,
    FailedFetch,
    Fetch,
    Remark,
    Step,
    duration,
    to_html,
)
from benchmarks.invented.looks import THEMES, Look

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, undefined=StrictUndefined
)
# Each app's label for a fetch and for a command, as a verb and a dimmer object.
_LABELS = {
    "codex": (("Searched", "the web"), ("Ran", "{line}")),
    "codex-editor": (("Searched", "the web"), ("Ran", "1 command")),
    "cascade": (("Read page", "{url}"), ("Ran", "{line}")),
    "cascade-boxed": (("Read", "{url}"), ("Ran terminal command", "")),
    "cursor": (("Fetched", "{url}"), ("Ran", "terminal command")),
    "copilot": (("Fetched", "{url}"), ("Ran", "{line}")),
    "terminal": (("Searched", "{url}"), ("Ran", "{line}")),
}


@dataclass(frozen=True)
class Row:
    icon: str
    verb: str
    object: str = ""
    output: str = ""


def row_for(step: Step, look: Look) -> Row:
    fetch, command = _LABELS[look.app]
    match step:
        case Fetch(url=url):
            return Row("globe", fetch[0], fetch[1].format(url=url))
        case Command(line=line, output=output):
            shown = look.output_cards or look.app in ("terminal", "cascade-boxed")
            return Row("shell", command[0], command[1].format(line=line), output if shown else "")
        case ChunkRead(position=position, text=text):
            output = f'Chunk content at position {position}:\ntext:"{text}"'
            return Row("page", "Analyzed content", "", output if look.output_cards else "")
        case FailedFetch(url=url):
            failure = f"CORTEX_STEP_TYPE_READ_URL_CONTENT: Failed to fetch document content at {url}"
            return Row("page", "Cascade error", "", f"Encountered error in step execution: {failure}")
    raise TypeError(f"{step} is not drawn as a row")


def _markdown(text: str) -> Markup:
    label = r'<pre><span class="label" data-role="label">\1</span><code>'
    return Markup(re.sub(r'<pre><code class="language-(\w+)">', label, to_html(text)))


def window_html(chat: Chat, look: Look) -> str:
    return _TEMPLATES.get_template("window.html").render(
        chat=chat,
        look=look,
        theme=THEMES[look.theme],
        markdown=_markdown,
        duration=duration,
        row_for=row_for,
        is_remark=lambda step: isinstance(step, Remark),
    )
