"""Turns scrolled screenshots into one conversation, with each word still pointing to its pixels."""

from collections.abc import Iterator, Mapping, Sequence

from forensics.model.conversation import Conversation, Event, EventKind, Session, Span
from forensics.model.screen import SURE, Role, Screen
from forensics.model.source import Source
from forensics.screens.stitching.overlap import Placed, Scroll, scrolls_of

_KINDS: Mapping[Role | None, EventKind] = {
    "prompt": "prompt",
    "prose": "prose",
    "row": "row",
    "tool_output": "tool_output",
    "timer": "timer",
    # What such a line says can be no more than a claim.
    None: "prose",
}


def overlapping_groups(screens: Sequence[Screen]) -> list[list[Screen]]:
    return [scroll.screens for scroll in scrolls_of(screens)]


def stitch(screens: Sequence[Screen]) -> Conversation:
    events: list[Event] = []
    turn = 0
    for scroll in scrolls_of(screens):
        if events and scroll.lines:
            events.append(Event("gap", "", Source(scroll.screens[0].path), turn))
        for block in blocks_of(scroll):
            turn += block[0].line.role == "prompt" and any(event.kind != "prompt" for event in events[-1:])
            events.append(_event(block, turn))
    label = next((screen.model_label for screen in screens if screen.model_label), None)
    path = screens[0].path if screens else ""
    return Conversation(path, "screenshots", tuple(events), Session(model=label), markdown=False)


def blocks_of(scroll: Scroll) -> Iterator[list[Placed]]:
    """Lines that vanished from the middle of a paragraph follow it, so that it reads as it ended."""
    blocks: list[list[Placed]] = []
    latest: dict[float | None, list[Placed]] = {}
    for placed in scroll.lines:
        moment = None if placed.screen.stretch is None else placed.line.vanished_at
        block = latest.get(moment)
        if not block or not _continues(block[-1], placed):
            block = latest[moment] = []
            blocks.append(block)
        block.append(placed)
    yield from blocks


def _continues(above: Placed, placed: Placed) -> bool:
    """Where the two readings come from different screenshots, either may show the lines together."""
    if above.line.role != placed.line.role:
        return False
    if above.screen is placed.screen:
        return above.line.block == placed.line.block
    return _has_neighbour_in_block(placed, -1) or _has_neighbour_in_block(above, 1)


def _has_neighbour_in_block(placed: Placed, step: int) -> bool:
    lines = placed.screen.conversation_lines
    index = lines.index(placed.line) + step
    return 0 <= index < len(lines) and lines[index].block == placed.line.block


def _event(block: list[Placed], turn: int) -> Event:
    text, spans, doubtful = "", [], set()
    for placed in block:
        line = placed.line
        for index, word in enumerate(line.words):
            text += " " if index else "\n" * bool(text)
            spans.append(Span(len(text), Source(placed.screen.path, box=word.box, time=placed.screen.time)))
            is_hidden = line.hides(index) or placed.screen.illegible
            doubtful |= {
                len(text) + at for at, score in enumerate(word.confidences) if score < SURE or is_hidden
            }
            text += word.text
    first = block[0]
    box = first.line.box.union(*(placed.line.box for placed in block if placed.screen is first.screen))
    return Event(
        _KINDS[first.line.role],
        text,
        Source(first.screen.path, box=box, time=first.screen.time),
        turn,
        spans=tuple(spans),
        doubtful=frozenset(doubtful),
        seconds=first.line.seconds if first.line.role == "timer" else None,
    )
