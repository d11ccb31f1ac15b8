"""A second, slower look at disputed words: the recogniser's odds for each character, at full precision."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from forensics import limits
from forensics.errors import ForensicsError, InputError
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions
from forensics.recognition.pool import ask_all, request_for, workers_for

Lattice = list[dict[str, float]]
"""For each position along a crop, the likeliest characters and their probabilities. "" is none."""

# Doubled characters can collapse at their natural width, so every crop is also read stretched.
STRETCHES = (1.0, 1.35)


def read_again(
    wanted: Sequence[tuple[Screen, Box]], options: ReadOptions
) -> Mapping[tuple[str, Box], list[Lattice]]:
    """A lattice for each stretch, by the image's hash and the box. Only ppocr can give them."""
    if not wanted:
        return {}
    options = replace(options, engine="ppocr")
    cache = Cache(options)
    found: dict[tuple[str, Box], list[Lattice]] = {}
    missing: dict[str, tuple[Screen, list[Box]]] = {}
    for screen, box in {(screen.sha256, box): (screen, box) for screen, box in wanted}.values():
        if lattices := cache.get(screen.sha256, box, screen.text_size):
            found[screen.sha256, box] = lattices
        else:
            missing.setdefault(screen.sha256, (screen, []))[1].append(box)
    jobs = list(missing.values())
    requests = [
        request_for(screen.path, screen.sha256, options) | {"boxes": boxes, "em": screen.text_size}
        for screen, boxes in jobs
    ]
    with closing(ask_all(requests, workers_for(options), limits.IMAGE_SECONDS)) as replies:
        for index, reply in replies:
            screen, boxes = jobs[index]
            if "fatal" in reply:
                raise ForensicsError(**reply["fatal"])
            if "problem" in reply:
                raise InputError(reply["problem"]["message"], screen.path)
            for box, lattices in zip(boxes, reply["lattices"], strict=True):
                cache.put(lattices, screen.sha256, box, screen.text_size)
                found[screen.sha256, box] = lattices
    return found
