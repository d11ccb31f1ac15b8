"""Lays samples end to end as one long strip, so that no time goes into padding."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines import outputs
from forensics.screens.lines.strips import FRAME_PX, ROWS, STEP_PX, planes_of
from training.alphabet import ALPHABET, INDEX
from training.plain_pages import plain_page
from training.samples import UNTAUGHT, Sample, samples_of

# Of one size, so that the convolutions are planned once.
BATCH_FRAMES = 3584
_SHUFFLED_SAMPLES = 4000
# A character must be given within this many pixels of its middle, or this share of its width.
_LEEWAY_PX, _LEEWAY_SHARE = 2.6, 0.3
# One that is this wide must be given at its very middle.
_ROOMY_PX = 6


@dataclass(frozen=True)
class Batch:
    planes: Pixels
    frames: Pixels
    is_line: Pixels
    # For each step, the characters that may be given there.
    allowed: Pixels
    # The first step of each line, its number of steps, and its text.
    lines: list[tuple[int, int, str]]


def batches(pages: Sequence[Path], gap: int, rng: Random) -> Iterator[Batch]:
    """Without end."""
    waiting: list[Sample] = []
    while True:
        for page in rng.sample(pages, len(pages)):
            waiting += samples_of(pickle.loads(page.read_bytes()), rng)
            waiting += samples_of(plain_page(rng), rng)
            rng.shuffle(waiting)
            while len(waiting) > _SHUFFLED_SAMPLES:
                yield _batch(waiting, gap)


def _batch(waiting: list[Sample], gap: int) -> Batch:
    steps = FRAME_PX // STEP_PX
    batch = Batch(
        np.zeros((3, ROWS, BATCH_FRAMES * FRAME_PX), np.float32),
        np.full((BATCH_FRAMES, outputs.COLUMNS), UNTAUGHT, np.float32),
        np.zeros(BATCH_FRAMES, np.float32),
        np.zeros((BATCH_FRAMES * steps, len(ALPHABET)), bool),
        [],
    )
    batch.allowed[:, 0] = True
    start = 0
    while (end := start + len(waiting[-1].frames)) <= BATCH_FRAMES:
        sample = waiting.pop()
        batch.planes[:, :, start * FRAME_PX : end * FRAME_PX] = planes_of(sample.pixels)
        batch.frames[start:end], batch.is_line[start:end] = sample.frames, 1
        _allow(batch.allowed[start * steps : end * steps], sample)
        batch.lines.append((start * steps, (end - start) * steps, sample.text))
        start = end + gap
    return batch


def _allow(allowed: Pixels, sample: Sample) -> None:
    """Tying characters to their places makes training quicker, and the reader's positions exact."""
    middles, widths = sample.spans.mean(axis=1), sample.spans[:, 1] - sample.spans[:, 0]
    places = (np.arange(len(allowed)) + 0.5) * STEP_PX
    is_near = np.abs(places[:, None] - middles) <= np.maximum(_LEEWAY_PX, _LEEWAY_SHARE * widths)
    steps, characters = np.nonzero(is_near)
    allowed[steps, np.array([INDEX[char] for char in sample.text], int)[characters]] = True
    # A character that may pick one of several steps spreads its odds thin, and is then lost or doubled.
    is_roomy = (widths >= _ROOMY_PX) & np.array([char != " " for char in sample.text], bool)
    allowed[(middles[is_roomy] // STEP_PX).astype(int).clip(0, len(allowed) - 1), 0] = False
