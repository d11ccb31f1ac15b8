"""Short chats for the benchmark's windows, which Chromium draws."""

from benchmarks.invented.chat import Chat, Turn
from benchmarks.invented.looks import Look
from tests.compare.conftest import PROMPT

PANEL = Look(scale=1.5, width=900, height=720, column=520, frame="panel")


def chat_saying(answer, steps=(), **fields):
    return Chat("Measure the page", (Turn(PROMPT, steps, answer, 38, **fields),), "invented-session")


def word_in(shot, text):
    return next(word.box for word in shot.words if word.text == text and word.part)
