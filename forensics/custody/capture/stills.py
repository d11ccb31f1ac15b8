"""A still is the conversation's pane, cut from one frame and read as a screenshot."""

import hashlib
import re
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from forensics.identity.fingerprints import Fingerprint, fingerprint_of
from forensics.inputs.images import png_of
from forensics.model.conversation import Conversation
from forensics.model.screen import Line, Screen
from forensics.model.source import Box
from forensics.recognition.cache import Cache
from forensics.recognition.engines.loading import engine_for
from forensics.recognition.options import ReadOptions, labels_for
from forensics.recordings.strip_memo import StripMemo
from forensics.screens.analysis import read_picture
from forensics.screens.geometry.ink import Pixels, within
from forensics.screens.lines.engine import Engine
from forensics.screens.stitching.stitch import stitch
from forensics.screens.stitching.wording import counts_seconds, gist_of

SCREEN = "screen"
_MARGIN_EM = 1.2
_WORD = re.compile(r"\w+(?:[.,:/'’-]\w+)*")
_TAIL_WORDS = 3
_SHORTEST_OPENING = 8


@dataclass(frozen=True, eq=False)
class Still:
    png: bytes
    # In seconds: by the clock for the screen, and from its start for a recording.
    time: float
    # Just what reading `png` as a file gives.
    screen: Screen

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint_of(stitch([self.screen]))

    @property
    def whole_lines(self) -> list[Line]:
        """Without the ticks of a timer, which tell nothing new."""
        lines = (line for line in self.screen.conversation_lines if not counts_seconds(line.text))
        return [line for line in lines if not {"sliced", "faded"} & set(line.flaws)]


class StillReader:
    def __init__(self, options: ReadOptions) -> None:
        self._options, self._labels = options, labels_for(options)
        self._lock = threading.Lock()

    @cached_property
    def _engine(self) -> Engine:
        """A line is read once, though it is in a frame, in the still that is cut from it, and in the next."""
        engine = engine_for(self._options)
        return engine._replace(first=StripMemo(engine.first, noise_share=0))

    def read(self, pixels: Pixels) -> Screen:
        colours = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        with self._lock:
            return read_picture(colours, self._engine, self._labels, self._options.region)

    def cut(self, pixels: Pixels, box: Box, time: float, source: str = SCREEN) -> Still:
        """`source` is the hash of the recording that the frame is of."""
        # The user's --region is a box in the whole frame, and will be applied to the still too.
        pane = within(pixels, box._replace(left=0, top=0) if self._options.region else box)
        moment = source, round(time, 3)
        png = png_of(np.ascontiguousarray(pane[..., ::-1]), moment)
        return Still(
            png, time, replace(self.read(pane), sha256=hashlib.sha256(png).hexdigest(), moment=moment)
        )

    def shortened(self, still: Still, box: Box) -> Still:
        pixels = cv2.imdecode(np.frombuffer(still.png, np.uint8), cv2.IMREAD_COLOR)
        assert pixels is not None
        return self.cut(pixels, Box(0, 0, still.screen.width, box.bottom), still.time)

    def cache(self, still: Still) -> None:
        """Spares reading it again. Only for one that was sealed, since any other may be private."""
        Cache(self._options).put(still.screen, still.screen.sha256, self._options.region)


def from_prompt_on(screen: Screen, box: Box, prompts: Collection[str]) -> Box:
    """Without what stands above the first prompt: in a terminal, whatever was done there before."""
    lines, gists = screen.conversation_lines, [gist_of(prompt) for prompt in prompts]
    openings = [
        at
        for at, line in enumerate(lines)
        if len(gist := gist_of(line.text)) >= _SHORTEST_OPENING
        and any(each.startswith(gist) for each in gists)
    ]
    # An answer may quote its prompt.
    start = max((at for at in openings if lines[at].role == "prompt"), default=min(openings, default=0))
    if not start:
        return box
    first = lines[start]
    top = max((first.frame or first.box).top - _margin(screen), lines[start - 1].box.bottom + 2, box.top)
    return box._replace(top=min(top, first.box.top - 2))


def settled_part(screen: Screen, box: Box, is_unfinished: Callable[[Line], bool]) -> Box | None:
    """Of a turn in progress, `box` down to its last finished line, or None if it has none.

    In a screenshot, half a word would pass for another word, and blank space for the answer's end.
    """
    lines = [line for line in screen.conversation_lines if box.holds_middle_of(line.box)]
    bottom = box.bottom
    while lines and counts_seconds(lines[-1].text):
        bottom = lines.pop().box.top
    prose = [line for line in lines if line.role in ("prose", None)]
    if prose and is_unfinished(prose[-1]):
        bottom = prose[-1].box.top
    ends = [line.box.bottom for line in lines if line.box.middle_y < bottom]
    return box._replace(bottom=min(bottom - 1, max(ends) + _margin(screen))) if ends else None


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("_", " ").casefold())


def stops_in_a_word(log: Conversation) -> Callable[[Line], bool]:
    """Gives a test of whether a line is the start of the log's words, up to the middle of one."""
    said = " ".join(
        ["", *(w for event in log.events if event.kind == "prose" for w in words_of(event.text)), ""]
    )

    def stops(line: Line) -> bool:
        tail = " ".join(["", *words_of(line.text)[-_TAIL_WORDS:]])
        return tail in said and f"{tail} " not in said

    return stops


def without_repeats(stills: Sequence[Still]) -> list[Still]:
    """Those that show some line which no later one that is kept does."""
    kept: list[Still] = []
    shown = ""
    for still in reversed(stills):
        if any(gist_of(line.text) not in shown for line in still.whole_lines):
            kept.append(still)
            shown += " " + "".join(gist_of(line.text) for line in still.whole_lines if not line.flaws)
    return kept[::-1]


def _margin(screen: Screen) -> int:
    return round(_MARGIN_EM * (screen.text_size or 0))
