"""Invented runs whose reports differ only in their numbers, as a real study's do."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.invented.archives import rollout
from benchmarks.invented.chat import Chat, Command, Fetch, Remark, Turn, as_drawn
from forensics.identity.fingerprints import fingerprint_of
from forensics.inputs.files import discover
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from forensics.study.pairing.captures import Shot
from forensics.transcripts import read_transcript

URL = "https://docs.example.org/canal-locks"
START = datetime(2026, 7, 6, 9, tzinfo=UTC)
CLOSING = "Nothing else stood out. The headings were all in place and every table kept its columns."


def chat(number, *, test="QA-1", steps=None, answer=None, seed=None, **fields):
    random = Random(number if seed is None else seed)
    chars, cut, total = (
        random.randrange(20_000, 99_000),
        random.randrange(100, 700),
        random.randrange(900, 7000),
    )
    report = (
        f"Here is what came back.\n\n1. **Characters:** {chars:,}\n2. **Tokens:** about {chars // 4:,}\n"
        f"3. **Truncated:** Yes. The web view stopped at L{cut} of {total} lines, so I saved a copy.\n"
        f"4. **Tools:** `web.run` and `curl`\n\n{CLOSING}"
    )
    usual = (
        Remark("I will open the page first and then measure a saved copy of it."),
        Fetch(URL, cut, total),
        Command(f"curl -sS {URL} -o copy-{number}.html", ""),
    )
    prompt = f"Fetch this URL directly: {URL}\n\nSay how much of it you received.\n\nTest ID: {test}"
    turn = Turn(prompt, usual if steps is None else steps, answer or report, random.randrange(20, 280))
    started = START + timedelta(minutes=14 * number)
    return replace(Chat("Fetch a page", (turn,), f"session-{number}", started=started), **fields)


def rewritten(run, old, new):
    assert old in run.turns[0].answer
    return run.with_turn(0, answer=run.turns[0].answer.replace(old, new))


def save(path: Path, run, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(run if isinstance(run, str) else rollout(run, **how), encoding="utf-8")
    return path


def read(path):
    return read_transcript(discover([path])[0][0])


def shot_of(run, path, part="whole", taken=None):
    """What a faultless reading of a screenshot would give. `part` is whole, report or closing."""
    turn, source = run.turns[0], Source(str(path))
    events = [
        Event("prompt", turn.prompt, source),
        Event("timer", "Worked", source, seconds=turn.seconds),
        *(Event("prose", step.text, source) for step in turn.steps if isinstance(step, Remark)),
        Event("prose", as_drawn(turn.answer), source),
    ]
    shown = {"whole": events, "report": events[-1:], "closing": [Event("prose", CLOSING, source)]}[part]
    return Shot(
        str(path), fingerprint_of(Conversation(str(path), "screenshots", tuple(shown), markdown=False)), taken
    )
