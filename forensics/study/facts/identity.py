"""Which test, page, model and level a run is. Taken from content, since names and folders carry typos."""

import re
from collections.abc import Iterable

from forensics.identity.mentions import find_test_ids
from forensics.model.conversation import Conversation
from forensics.privacy.chats import prompt_text, stated_test_ids
from forensics.study.facts.surfaces import surface_of
from forensics.study.names import level_name, split_label
from forensics.study.run import Identity

_STUDY_ID = re.compile(r"[A-Z]+-\d+[a-z]?")
# The reports of raw tracks open with this field, and are often saved without their prompt.
_TEST_FIELD = re.compile(r"^\W*TEST\\?_ID\b.*", re.MULTILINE)
_URL = re.compile(r"https?://[^\s<>\"`\]]+")
_ASKED_URL = re.compile(r"\b(?:fetch|URL)\b[^\n]{0,40}?\s*[<\[`]?(?=https?://)", re.IGNORECASE)
_EXPECTED_SIZE = re.compile(
    r"Expected size[*_]*:[\s*_~≈]*(\d{1,9}(?:,\d{3})?(?:\.\d+)?)\s*([KM])i?B\b", re.IGNORECASE
)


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
        test_id=_test_id(conversation, prompt) or _reported_test(conversation),
        url=_asked_url(prompt, conversation.format == "screenshots") or _first_opened(conversation),
        model=model,
        level=level_name(session.effort) or level,
        app=session.app,
        started=session.started,
        expected_chars=round(float(size[1].replace(",", "")) * 1024 ** (1 + (size[2] in "Mm")))
        if size
        else None,
        surface=surface_of(session.app),
    )


def _test_id(conversation: Conversation, prompt: str) -> str | None:
    """Pasted and pictured text loses line ends. In a log, an ID in mid-sentence must look like a study's."""
    is_loose = not conversation.marks_speakers or conversation.format == "screenshots"
    mentioned = (name for name in find_test_ids(prompt) if is_loose or _STUDY_ID.fullmatch(name))
    return next(iter(stated_test_ids(prompt) or mentioned), None)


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
    urls = (call.url for event in conversation.events if not event.withdrawn for call in event.calls)
    return next((url for url in urls if url and _URL.match(url)), None)
