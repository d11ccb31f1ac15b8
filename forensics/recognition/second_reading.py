"""A second, slower look at disputed words: the recogniser's odds for each character, at full precision."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from forensics import limits
from forensics.errors import InputError
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions
from forensics.recognition.pool import Failure, run_jobs, workers_for
from forensics.recognition.worker import exact_recogniser

Lattice = list[dict[str, float]]
"""For each position along a crop, the likeliest characters and their probabilities. "" is none."""

# Doubled characters can collapse at their natural width, so every crop is also read stretched.
STRETCHES = (1.0, 1.35)


class _Crops(NamedTuple):
    path: str
    sha256: str
    text_size: float | None
    boxes: list[Box]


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
    jobs = [_Crops(screen.path, screen.sha256, screen.text_size, boxes) for screen, boxes in missing.values()]
    read = partial(_lattices, options)
    with closing(
        run_jobs(read, jobs, workers=workers_for(options), seconds=limits.IMAGE_SECONDS)
    ) as outcomes:
        for crops, outcome in outcomes:
            if isinstance(outcome, Failure):
                raise InputError(outcome.message, crops.path)
            for box, lattices in zip(crops.boxes, outcome, strict=True):
                cache.put(lattices, crops.sha256, box, crops.text_size)
                found[crops.sha256, box] = lattices
    return found


def _lattices(options: ReadOptions, crops: _Crops) -> list[list[Lattice]]:
    """Runs in a worker, so the parent never loads OpenCV."""
    import numpy as np

    from forensics.inputs.images import open_picture
    from forensics.screens.geometry.page import written_ink
    from forensics.screens.lines.crops import cut

    assert crops.text_size, "a screen with words has a text size"
    recogniser = exact_recogniser(options)
    ink, _, _ = written_ink(np.asarray(open_picture(crops.path, crops.sha256)))
    return [
        [recogniser.lattice(cut(ink, box, crops.text_size, stretch).pixels) for stretch in STRETCHES]
        for box in crops.boxes
    ]
