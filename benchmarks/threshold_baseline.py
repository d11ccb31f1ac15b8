"""The obvious way to diff a screenshot, for comparison: pytesseract and a similarity threshold."""

import os
from functools import cache
from pathlib import Path

import pytesseract
from rapidfuzz import fuzz

from benchmarks.folding import folded
from benchmarks.invented.chat import as_drawn
from forensics.inputs.files import discover
from forensics.transcripts import read_transcript

THRESHOLDS = (80, 90, 95, 99)
# A line that matches worse than this is taken for chrome, which spares the baseline any layout analysis.
_CHROME_BELOW = 70
_SHORTEST_LINE = 20


def worst_similarity(screenshots: Path, archive: Path) -> float:
    """The score, up to 100, of the conversation's line that agrees least with the other record."""
    other = folded(_text_of(archive))
    lines = [line for line in map(folded, _text_of(screenshots).splitlines()) if len(line) >= _SHORTEST_LINE]
    scores = (fuzz.partial_ratio(line, other) for line in lines)
    return min((score for score in scores if score >= _CHROME_BELOW), default=100)


@cache
def _text_of(path: Path) -> str:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    parts = []
    for file in discover([path])[0]:
        if file.is_image:
            parts.append(pytesseract.image_to_string(file.path))
        else:
            events = read_transcript(file).events
            parts += [as_drawn(event.text) for event in events if event.kind in ("prompt", "prose")]
    return "\n".join(parts)
