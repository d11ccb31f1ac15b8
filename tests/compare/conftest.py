from itertools import count

import pytest

import forensics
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


def log(answer, *middle, prompt=PROMPT, **ending):
    return [*logs.prompt(prompt), *middle, *logs.answer(answer, **ending)]


def remark(text):
    return logs.event("agent_message", message=text, phase="commentary")


def screen(*lines, **settings):
    return chat_picture([("prompt", PROMPT), *lines], **settings)


def changes(comparison):
    return [(change.kind, change.before, change.after) for change in comparison.changes]
