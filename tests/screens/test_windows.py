"""Whole windows, drawn in Chromium: the conversation is told from the chrome."""

from random import Random

import pytest

import forensics
from benchmarks.folding import folded
from benchmarks.invented.camera import photograph
from benchmarks.invented.looks import Look
from benchmarks.invented.wording import invent_chat
from tests.drawing import conversation

LOOKS = {
    "desktop on wallpaper": Look(frame="wallpaper", scale=1.5),
    "shadow margin": Look(frame="shadow", theme="light", scale=1.5),
    "beside a page of prose": Look(app="cascade", beside="prose", column=480, scale=1.5),
    "docked left of code": Look(app="codex-editor", beside="code", dock="left", column=480, scale=1.5),
    "typed text and a tray": Look(app="cursor", beside="code", column=480, typed="Now use curl", tray=True),
    "terminal": Look(app="terminal", font="JetBrains Mono", width=800, scale=1.5),
}


@pytest.mark.parametrize("name", LOOKS)
def test_only_the_conversation_is_read(browser, name, tmp_path):
    shot = photograph(browser, invent_chat(Random(4)), LOOKS[name])[-1]
    [screen] = forensics.ocr(shot.save(tmp_path / "shot")).images
    text = folded("".join(conversation(screen)))
    found = [folded(line.text) in text for line in shot.lines if line.whole]
    assert sum(found) >= 0.9 * len(found) > 0
    assert all(shot.conversation.grown(4, 4).holds_middle_of(line.box) for line in screen.conversation_lines)
    assert screen.model_label
