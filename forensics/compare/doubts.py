"""Why a difference can be no more than unclear, however plainly the pixels show it."""

from itertools import pairwise

from forensics.compare.additions import may_be_citation
from forensics.compare.align.hunks import Hunk
from forensics.compare.align.matching import Matching
from forensics.compare.exclusions import reads_as_prose
from forensics.compare.excuses import misspelt_words, outgrows_cover, rows_like
from forensics.compare.statements import MAY_BE_LABEL
from forensics.compare.tables import moved_share
from forensics.compare.tokens.screenshots import is_cropped, seen
from forensics.compare.tokens.token import SPEECH, Side, key_of

BEYOND = "These words lie beyond all that the two records share, so the other may just not reach that far."
_STREAMING = (
    "The screenshot does not show that the turn had finished, so the answer may still have been streaming."
)
# In text heights.
_WIDEST_SPACE = 0.8


def doubt_about(hunk: Hunk, matching: Matching) -> str | None:
    before, after = matching.before, matching.after
    if moved_share(hunk, matching) >= 0.5:
        return "The cells of this table may have been read in another order."
    if before.medium == "screen" and (doubt := _poorly_shown(hunk, before)):
        return doubt
    if before.medium != "log" and may_be_citation(hunk):
        return "The archive has a citation here, and the app may have drawn these words for it."
    if hunk.above and hunk.below:
        is_turn = not (hunk.before and hunk.after) and {token.kind for token in hunk.tokens} >= SPEECH
        is_skipped = is_turn and "paste" in (before.medium, after.medium)
        return "A paste may have been put together from parts of the chat." if is_skipped else None
    if before.medium == "screen":
        return _at_edge_of_screenshot(hunk, after)
    shorter = before if hunk.growth > 0 else after
    return BEYOND if shorter.medium == "paste" and abs(hunk.growth) > 2 else None


def _poorly_shown(hunk: Hunk, side: Side) -> str | None:
    if rows_like(hunk, side):
        return "The screenshot seems to show these words as a tool row or its output, with another number."
    if misspelt_words(hunk) >= max(2, len(hunk.before) / 3):
        return "Several words are only misspelt, as if the line were damaged or partly hidden."
    if outgrows_cover(hunk):
        return "Something covers the screenshot here, though it is too small to hide all of these words."
    if len(key_of(hunk.after)) > len(key_of(hunk.before)) and _breaks_at_side(hunk):
        return "The line runs to the side of the image, so these words may have been cropped away."
    return None


def _breaks_at_side(hunk: Hunk) -> bool:
    """A crop that falls in a space cuts no letter, and leaves a line that looks whole."""
    for above, below in pairwise(hunk.around(0)):
        screen = seen(above).screen
        room = min(screen.width - seen(above).line.box.right, seen(below).line.box.left)
        if below.opens and room < _WIDEST_SPACE * (screen.text_size or 0):
            return True
    return False


def _at_edge_of_screenshot(hunk: Hunk, after: Side) -> str | None:
    screen, is_log = seen(hunk.around(0)[0]).screen, after.medium == "log"
    if hunk.above and hunk.growth < 0 and screen.may_end_in_draft:
        return "These words may be typed in the input box, whose edge could not be found."
    if not hunk.after and len(hunk.before) > 3 and after.says_exactly(key_of(hunk.before)):
        return "The later record has these words in another place, so they may be part of a second copy."
    if hunk.above and hunk.before and not hunk.after and hunk.before[0].unit != hunk.above[0].unit:
        is_sure = reads_as_prose(hunk.before, hunk.above[:1]) or (screen.ends_in_icons and is_log)
        return None if is_sure else MAY_BE_LABEL
    if hunk.above and hunk.growth > 0:
        if not screen.ends_in_icons:
            return _STREAMING
        may_be_next_turn = after.medium == "paste" and not hunk.before and hunk.after[0].opens
        return BEYOND if may_be_next_turn or is_cropped(screen) else None
    if hunk.below and hunk.before and hunk.before[-1].unit != hunk.below[0].unit:
        return None if is_log and not after.opens_message(hunk.around(1)[0]) else BEYOND
    return None
