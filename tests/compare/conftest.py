from functools import cache
from itertools import count

import pytest

import forensics
from forensics.model.change import EDITS
from tests import logs
from tests.drawing import chat_picture, save

PROMPT = "Fetch the page and count it"


@pytest.fixture
def files(tmp_path):
    """Saves what it is given under a new name: log records, pasted text, a picture, or a list of pictures."""
    names = map(str, count())

    def put(content):
        path = tmp_path / next(names)
        if isinstance(content, str):
            return logs.save(tmp_path, content, path.name)
        if not isinstance(content, list):
            return save(content, path.with_suffix(".png"))
        if isinstance(content[0], dict):
            return logs.save(tmp_path, logs.jsonl(*content), path.name)
        for picture in content:
            save(picture, path / f"{next(names)}.png")
        return path

    return put


@pytest.fixture
def compared(files):
    return lambda before, after: forensics.diff(files(before), files(after)).comparison


@pytest.fixture(scope="session")
def window(browser):
    """Photographs a chat that fits its window, once."""
    from benchmarks.invented.camera import photograph

    @cache
    def shoot(chat, look):
        (shot,) = photograph(browser, chat, look)
        return shot

    return shoot


def log(answer, *middle, prompt=PROMPT, **ending):
    return [*logs.prompt(prompt), *middle, *logs.answer(answer, **ending)]


def remark(text):
    return logs.event("agent_message", message=text, phase="commentary")


def screen(*lines, **settings):
    return chat_picture([("prompt", PROMPT), *lines], **settings)


def changes(comparison):
    return [(change.kind, change.before, change.after) for change in comparison.changes]


def edits(comparison):
    return [change for change in changes(comparison) if change[0] in EDITS]


def failed(comparison):
    """As `changes`, with the condition that was not met in place of `unclear`."""
    return [(change.failed or change.kind, change.before, change.after) for change in comparison.changes]
