"""A whole invented study as researchers keep one: rollouts in one tree, and a pile of screenshots."""

import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import cycle, product
from pathlib import Path
from random import Random

from playwright.sync_api import Browser

from benchmarks.invented import edits
from benchmarks.invented.archives import rollout
from benchmarks.invented.camera import photograph
from benchmarks.invented.chat import Chat, Command, Fetch
from benchmarks.invented.looks import Look
from benchmarks.invented.wording import invent_chat

_MODELS = ("gpt-5.4-mini", "gpt-5.4", "gpt-5.5", "gpt-5.6-luna", "gpt-5.6-sol")
_EFFORTS = ("low", "medium", "high", "xhigh")
_TESTS = [f"QA-{number}" for number in range(1, 14)]
_FIRST_RUN = datetime(2026, 7, 6, 9, tzinfo=UTC)
_BETWEEN_RUNS = timedelta(minutes=14)
_ONE_EDITED_IN = 10
_MOST_SHOTS = 2
# Gives each rollout the weight of a real one, of which most is tool output.
_PAGE = "\n".join(
    f"<tr><td>Entry {number}</td><td>an invented row of a table</td></tr>" for number in range(900)
)


@dataclass(frozen=True)
class Drawn:
    archived: Chat
    pictures: list[Path]
    is_edited: bool


def draw_runs(browser: Browser, count: int, folder: Path) -> Iterator[Drawn]:
    for number, (test, model, effort) in zip(range(count), cycle(product(_TESTS, _MODELS, _EFFORTS))):
        random = Random(number)
        chat = invent_chat(random)
        url = next(step.url for step in chat.turns[0].steps if isinstance(step, Fetch))
        prompt = f"Fetch this URL directly: {url}\n\nSay how much of it you received.\n\nTest ID: {test}"
        chat = replace(chat, turns=chat.turns[:1], model=model, effort=effort).with_turn(0, prompt=prompt)
        shots = photograph(browser, chat, Look(width=1440, height=900, column=740))[-_MOST_SHOTS:]
        edit = edits.plant("digit", chat, shots, random) if number % _ONE_EDITED_IN == 2 else None
        pictures = [shot.save(folder / f"{number}-{index}") for index, shot in enumerate(shots)]
        dump = Command(f"curl -sS {url}", _PAGE)
        archived = (edit.chat if edit else chat).with_turn(0, steps=(*chat.turns[0].steps, dump))
        yield Drawn(archived, pictures, edit is not None)


def lay_out(runs: list[Drawn], folder: Path) -> dict[str, Drawn]:
    """Files each run as a new session, after the one before. Gives each file's run, by its path."""
    files: dict[str, Drawn] = {}
    for name in ("rollouts", "screenshots"):
        (folder / name).mkdir(parents=True)
    for number, drawn in enumerate(runs):
        started, session = _FIRST_RUN + number * _BETWEEN_RUNS, str(uuid.UUID(int=number, version=4))
        run = replace(drawn, archived=replace(drawn.archived, session_id=session, started=started))
        log = folder / "rollouts" / f"rollout-{started:%Y-%m-%dT%H-%M-%S}-{session}.jsonl"
        log.write_bytes(rollout(run.archived, code_mode="5.6" in run.archived.model).encode())
        files[str(log)] = run
        for index, picture in enumerate(run.pictures):
            taken = started + timedelta(minutes=5, seconds=6 * index)
            path = folder / "screenshots" / f"Screenshot {taken:%Y-%m-%d at %I.%M.%S %p}.png"
            os.link(picture, path)
            files[str(path)] = run
    return files
