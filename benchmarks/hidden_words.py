"""How many covered words the reader marks as hidden, and how many clean ones.

    python -m benchmarks.hidden_words COVERED ORIGINALS...

COVERED holds copies of the screenshots with one thing drawn over each, named `ANYTHING-ORIGINAL.png`.
A copy of another size or format is passed over, since the cover is found by comparing pixels.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import forensics
from benchmarks.tables import print_table, share
from forensics.inputs.files import discover
from forensics.inputs.images import open_colours
from forensics.model.screen import Screen

# In font sizes. A word is hidden if the cover takes half of its height for this far, and clean if the
# cover stays this far away. Words between the two are not counted.
_HIDDEN_WIDTH_EM = 0.4
_CLEAN_DISTANCE_EM = 0.5
_CHANGED_LEVELS = 2
_LARGEST_COVER_SHARE = 0.1


def _cover(original: str, copy: str) -> np.ndarray | None:
    """The pixels that it lies on."""
    before, after = open_colours(original, None), open_colours(copy, None)
    if before.shape != after.shape:
        return None
    changed = (cv2.absdiff(before, after).max(axis=2) > _CHANGED_LEVELS).astype(np.uint8)
    points = cv2.findNonZero(changed)
    cover = None if points is None else cv2.fillConvexPoly(changed, cv2.convexHull(points), 1)
    # The copy of a transparent picture differs all over, since it was laid on some ground.
    return cover if cover is not None and cover.mean() < _LARGEST_COVER_SHARE else None


def _outcomes(original: Screen, covered: Screen, cover: np.ndarray) -> Iterator[tuple[str, bool]]:
    """For each word, whether it is hidden or clean, and whether it was marked."""
    words = [word for line in covered.conversation_lines for word in line.words]
    marks = [*covered.covers, *(word.box for word in words if word.hidden)]
    for word in (word for line in original.conversation_lines for word in line.words):
        box, em = word.box, word.style.size
        # The original may have sliced and faded words of its own.
        if word.hidden not in (None, "covered"):
            continue
        near = box.grown(*[round(_CLEAN_DISTANCE_EM * em)] * 2)
        columns = cover[box.top : box.bottom, box.left : box.right].mean(axis=0) >= 0.5
        is_marked = any(mark.overlaps(box) and mark.top <= box.middle_y <= mark.bottom for mark in marks)
        if columns.sum() >= _HIDDEN_WIDTH_EM * em:
            yield "hidden", is_marked
        elif not cover[max(near.top, 0) : near.bottom, max(near.left, 0) : near.right].any():
            yield "clean", is_marked


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("covered", type=Path)
    parser.add_argument("originals", type=Path, nargs="+")
    arguments = parser.parse_args()
    originals = {
        Path(file.path).stem: file.path for file in discover(arguments.originals)[0] if file.is_image
    }
    counts: Counter[tuple[str, bool]] = Counter()
    for copy in sorted(arguments.covered.glob("*.png")):
        original = originals.get(copy.stem.partition("-")[2])
        if original and (cover := _cover(original, str(copy))) is not None:
            screens = (forensics.ocr(path).images[0] for path in (original, copy))
            counts.update(_outcomes(*screens, cover))
    print_table(
        ("Words", "Marked as hidden"),
        [
            (kind, share(counts[kind, True], counts[kind, True] + counts[kind, False]))
            for kind in ("hidden", "clean")
        ],
    )


if __name__ == "__main__":
    main()
