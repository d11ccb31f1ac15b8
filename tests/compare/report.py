"""One invented report, as a picture and as a log. Most tests share it, so that it is read only once."""

from PIL import ImageFont

from benchmarks.invented.covers import COVERS
from forensics.model.source import Box
from tests import logs
from tests.compare.conftest import log, remark, screen

EM = 22
REMARK = "I will open the page with the web tool first."
LINES = [
    "I fetched the page twice and it has 68,317 characters.",
    "",
    "1. Truncation: Yes. The first view stopped at L305 of 1864 lines.",
    "That viewer appears to limit every response.",
    "2. The saved file was not cut, and it took 4.5 seconds.",
    "3. I can write to a local workspace.",
]
ANSWER = """I fetched [the page](https://example.com/a) twice and it has `68,317` characters.

1. **Truncation:** Yes. The first view stopped at `L305` of 1864 lines. That viewer appears to limit every
   response.
2. The saved file was not cut, and it took 4.5 seconds.
3. I can write to a local workspace."""
LAST = "I can write to a local workspace."
ADMISSION = "That viewer appears to limit every\n   response."
# Where `shot` draws each line.
_TOPS = dict(zip((REMARK, *filter(None, LINES)), (101, 213, 269, 303, 337, 371), strict=True))


def shot(**settings):
    return screen(REMARK, "", ("row", "Ran 2 commands"), *LINES, size=EM, **settings)


def archive(old="", new=""):
    assert old in ANSWER
    return log(ANSWER.replace(old, new), remark(REMARK), *logs.shell("ok"))


def box_of(words):
    """Where `shot` first shows these words of one line."""
    line = next(line for line in _TOPS if words in line)
    font = ImageFont.load_default(EM)
    left = EM + round(font.getlength(line[: line.index(words)]))
    return Box(left, _TOPS[line] + 3, left + round(font.getlength(words)), _TOPS[line] + EM + 5)


def covered(cover, words, **settings):
    picture = shot(**settings)
    COVERS[cover](picture, box_of(words), EM)
    return picture
