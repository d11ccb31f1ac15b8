"""Which test, page, model and level a run is. Taken from content, since names and folders carry typos."""

import re
from collections.abc import Iterable

from forensics.model.conversation import Conversation
from forensics.study.facts.surfaces import surface_of
from forensics.study.names import level_name, split_label
from forensics.study.run import Identity

_TEST_ID = re.compile(
    r"(?<![^\W_])Test(?:\\?[ _-])?[IL1]D[*_`]*\s*[:=][\s*_`\"']*"
    r"([A-Za-z]{1,8} ?[-‐‑–—] ?\d+[a-z]?\b(?![-_.]\w)|[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*)",
    re.IGNORECASE,
)
_CODE_LABEL = re.compile(r"test\S?[Ii]")
_STUDY_ID = re.compile(r"[A-Z]+-\d+[a-z]?")
# The reports of raw tracks open with this field, and are often saved without their prompt.
_TEST_FIELD = re.compile(r"^\W*TEST\\?_ID\b.*", re.MULTILINE)
_URL = re.compile(r"https?://[^\s<>\"`\]]+")
_ASKED_URL = re.compile(r"\b(?:fetch|URL)\b[^\n]{0,40}?\s*[<\[`]?(?=https?://)", re.IGNORECASE)
_EXPECTED_SIZE = re.compile(r"Expected size[*_]*:[\s*_~≈]*(\d{1,9}(?:\.\d+)?)\s*([KM])i?B\b", re.IGNORECASE)


def find_test_ids(text: str) -> list[str]:
    """The distinct IDs on `Test ID:` lines. One without a digit is a template's placeholder."""
    found = (re.sub(r" ?[-‐‑–—] ?", "-", match[1]) for match in _TEST_ID.finditer(text))
    return list(dict.fromkeys(name for name in found if any(map(str.isdigit, name))))


def names_a_test(prompt: str) -> bool:
    """Stricter than `find_test_ids`, for choosing among private chats: pasted code has test IDs too."""

    def is_code(match: re.Match[str]) -> bool:
        is_attribute = prompt.endswith("data-", 0, match.start())
        return is_attribute or bool(_CODE_LABEL.match(match[0]) and not _STUDY_ID.fullmatch(match[1]))

    return any(find_test_ids(match[0]) for match in _TEST_ID.finditer(prompt) if not is_code(match))


def prompt_text(conversation: Conversation) -> str:
    """What the researcher typed. In pasted or pictured text, that cannot surely be told from the rest."""
    told_apart = conversation.marks_speakers and conversation.format != "screenshots"
    kinds = ("prompt",) if told_apart else ("prompt", "prose")
    return "\n".join(e.text for e in conversation.events if e.kind in kinds and not e.withdrawn)


def identify(conversation: Conversation, labels: Iterable[str | None] = ()) -> Identity:
    """`labels` are the model labels of a run's screenshots, used only if they agree."""
    session, prompt = conversation.session, prompt_text(conversation)
    model, level = split_label(session.model)
    if model is None or conversation.format == "screenshots":
        shown = {split_label(label) for label in labels if label}
        model, level = shown.pop() if len(shown) == 1 else (None, None)
    size = _EXPECTED_SIZE.search(prompt)
    return Identity(
        session_id=session.id,
        test_id=next(iter(find_test_ids(prompt)), None) or _reported_test(conversation),
        url=_asked_url(prompt, conversation.format == "screenshots") or _first_opened(conversation),
        model=model,
        level=level_name(session.effort) or level,
        app=session.app,
        started=session.started,
        expected_chars=round(float(size[1]) * 1024 ** (1 + (size[2] in "Mm"))) if size else None,
        surface=surface_of(session.app),
    )


def _reported_test(conversation: Conversation) -> str | None:
    prose = (event.text for event in conversation.events if event.kind == "prose" and not event.withdrawn)
    named = find_test_ids("\n".join(line for text in prose for line in _TEST_FIELD.findall(text)))
    return named[0] if len(named) == 1 else None


def _asked_url(prompt: str, is_pictured: bool) -> str | None:
    asked = _ASKED_URL.search(prompt)
    match = _URL.search(prompt, asked.end() if asked else 0)
    if match is None:
        return None
    url = match[0]
    if is_pictured and (wrapped := re.match(r"(?:\n[^\s:]+(?=\n|$))+", prompt[match.end() :])):
        url += wrapped[0].replace("\n", "")
    url = url.rstrip(".,;:!?'*")
    return url[:-1] if url.endswith(")") and url.count(")") > url.count("(") else url


def _first_opened(conversation: Conversation) -> str | None:
    urls = (call.url for event in conversation.events for call in event.calls)
    return next((url for url in urls if url and _URL.match(url)), None)
