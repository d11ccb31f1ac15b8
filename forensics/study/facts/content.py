"""Digests of what a record says, which stay the same however its file is saved.

Each covers one more line than the last, so those of a record that has only grown begin with the old ones.
"""

import hashlib
from collections.abc import Iterator

from forensics.model.conversation import Conversation

DIGEST_BYTES = 8
_BY_LINE = frozenset({"prompt", "prose"})
_WHOLE = frozenset({"tool_call", "tool_output"})


def running_digests(conversation: Conversation) -> bytes:
    running, digests = hashlib.sha256(), bytearray()
    for part in _parts(conversation):
        if text := "".join(part.split()):
            running.update(text.encode("utf-8", "surrogatepass"))
            digests += running.digest()[:DIGEST_BYTES]
    return bytes(digests)


def _parts(conversation: Conversation) -> Iterator[str]:
    yield f"{conversation.session.model} {conversation.session.effort}"
    yield from (anomaly.other_text or "" for anomaly in conversation.anomalies)
    seconds = {turn.index: turn.seconds for turn in conversation.turns}
    for event in conversation.events:
        if event.kind in _BY_LINE:
            yield from event.text.split("\n")
        elif event.kind in _WHOLE and not event.stored:
            yield event.text
        if event.final:
            yield str(seconds.get(event.turn) or "")
