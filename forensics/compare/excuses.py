"""Why a hunk may be no difference at all, judged by layout before any pixel is asked.

Most false accusations would start here, with words that an app left out, clipped or covered.
"""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from forensics.compare.additions import drawn_by_the_app
from forensics.compare.align.hunks import Hunk
from forensics.compare.align.matching import Matching
from forensics.compare.exclusions import FOLDED, ROW, resembles
from forensics.compare.tables import CLIPPED, table_excuse
from forensics.compare.tokens.screenshots import COVERED, area_between, is_cropped, obstacle_between, seen
from forensics.compare.tokens.token import SPEECH, Side, Token, key_of, text_of

# So many more plain words than the other record has cannot come from a partly hidden few.
_PLAIN_SURPLUS = 4
_EDGE_WORDS = 30
# In text heights.
_NARROW_LETTER = 0.35


def excuse_for(hunk: Hunk, matching: Matching) -> str | None:
    views = ((hunk, matching.before, matching.after), (hunk.mirrored(), matching.after, matching.before))
    reasons = (
        reason
        for view, side, other in views
        for reason in (
            *(_hidden_words(view) if "screen" in (side.medium, other.medium) else ()),
            *(drawn_by_the_app(view, other) if side.medium != "log" else ()),
            *(_garbled_at_the_edge(view) if side.medium == "screen" else ()),
            *(_set_aside_in_error(view, side, checks_numbers=view is hunk and side.medium == "screen")),
            *(_out_of_sight(view, side, other) if side.medium == "screen" and _lacks_words(view) else ()),
        )
    )
    if matching.before.medium == "screen" and outgrows_cover(hunk):
        reasons = (reason for reason in reasons if reason != COVERED)
    return next(reasons, None) or table_excuse(hunk, matching) or _partial_copy(hunk, matching.after)


def outgrows_cover(hunk: Hunk) -> bool:
    """Whether a button or mark lies here, and the screenshot lacks more words than fit under it."""
    shown = hunk.around(0)
    screen = seen(shown[0]).screen
    em, area = screen.text_size or 1, area_between(shown, to_bottom=hunk.below is None)
    covers = [cover for cover in screen.covers if cover.grown(round(em), 0).overlaps(area)]
    room = sum(cover.width * cover.height for cover in covers) / (_NARROW_LETTER * em * em)
    return bool(covers) and len(key_of(hunk.after)) - len(key_of(hunk.before)) > room


def _lacks_words(hunk: Hunk) -> bool:
    """Whether `before` has clearly less than `after`."""
    own, other = key_of(hunk.before), key_of(hunk.after)
    return len(other) > len(own) + (hunk.growth <= 0 and own not in other)


def _hidden_words(hunk: Hunk) -> Iterator[str]:
    reasons = [token.hidden for token in hunk.before if token.hidden]
    plain = len(hunk.before) - len(reasons)
    if reasons and (plain < len(hunk.after) + _PLAIN_SURPLUS or len(reasons) > 2 * plain):
        yield reasons[0]


def misspelt_words(hunk: Hunk) -> int:
    """How many words of `before` are near misses of one in `after`. Edits change words, and slips letters."""
    others = [token.key for token in hunk.after]
    return sum(
        token.key not in others
        and any(Levenshtein.normalized_similarity(token.key, other) >= 0.6 for other in others)
        for token in hunk.before[:_EDGE_WORDS]
        if len(token.key) > 3 and not any(map(str.isdigit, token.text))
    )


def _garbled_at_the_edge(hunk: Hunk) -> Iterator[str]:
    """A line that has lost only its feet or its head passes for whole, and then misspells."""
    if not hunk.before or not misspelt_words(hunk):
        return
    screen, line, _, _ = seen(hunk.before[0])
    lines, reach = screen.conversation_lines, 1.5 * (screen.text_size or 0)
    if screen.panel and all(seen(token).line is line for token in hunk.before):
        is_top = line is lines[0] and line.box.top < screen.panel.top + reach
        if (is_top and misspelt_words(hunk) > 1) or (
            line is lines[-1] and line.box.bottom > screen.panel.bottom - reach
        ):
            yield "cut by an edge"


def rows_like(hunk: Hunk, side: Side) -> list[Token]:
    """The words that `before` lacks may be there, and have been taken for a row. Gives those rows."""
    if not _lacks_words(hunk):
        return []
    shown = hunk.around(0)
    first = shown[0].index - _EDGE_WORDS * (hunk.above is None)
    last = shown[-1].index + _EDGE_WORDS * (hunk.below is None)
    between = [token for token in side.tokens[max(first, 0) : last + 1] if token not in shown]
    if not (hunk.above and hunk.below):
        between = [token for token in between if token.kind not in SPEECH]
    return between if len(key_of(hunk.after)) > 3 and resembles(hunk.after, between) else []


def _set_aside_in_error(hunk: Hunk, side: Side, *, checks_numbers: bool) -> Iterator[str]:
    rows = rows_like(hunk, side)
    numbers = (token.key for token in hunk.after if token.text.isdigit())
    if rows and not (checks_numbers and any(number not in key_of(rows) for number in numbers)):
        yield "drawn like a tool row"


def _out_of_sight(hunk: Hunk, side: Side, other: Side) -> Iterator[str]:
    """Absence needs blank pixels. `before` is the screenshot that lacks the words."""
    shown, missing = hunk.around(0), hunk.after
    first, last = shown[0].index - (hunk.above is None), shown[-1].index + (hunk.below is None)
    if reason := obstacle_between(side, first, last):
        yield reason
    # A scroll button whose rim is too faint to be found is read as its arrow.
    if "↓" in text_of(shown) and "↓" not in text_of(hunk.around(1)) and hunk.growth < _PLAIN_SURPLUS:
        yield COVERED
    if _ellipses(hunk) > _ellipses(hunk.mirrored()):
        yield "elided"
    screen = seen(shown[0]).screen
    spans_lines = hunk.above is None or hunk.below is None or any(token.opens for token in shown[1:])
    if spans_lines and is_cropped(screen) and (hunk.below or hunk.growth < _PLAIN_SURPLUS):
        yield "cut by an edge"
    area = area_between([token for token in shown if seen(token).screen is screen])
    # A short word that an engine failed on passes for an icon.
    room = sum(box.width for box in screen.icons if box.overlaps(area))
    letters = len(key_of(missing)) - len(key_of(hunk.before))
    if room and letters <= max(3, room / (_NARROW_LETTER * (screen.text_size or 1))):
        yield "ink that gave no text"
    if other.medium != "log" and any(token.kind not in SPEECH for token in _sharing_lines(hunk)):
        yield ROW
    if _is_folded_prompt(hunk, side, other):
        yield FOLDED
    if _is_clipped_code(hunk, side, other):
        yield CLIPPED


def _ellipses(hunk: Hunk) -> int:
    tokens = [*hunk.above[:1], *hunk.before] if hunk.above else hunk.before
    return sum(token.text.endswith(("…", "...")) for token in tokens)


def _sharing_lines(hunk: Hunk) -> Iterator[Token]:
    """Its tokens, and those neighbours whose line the missing words would lengthen."""
    yield from hunk.tokens
    if hunk.above and not hunk.after[0].opens:
        yield hunk.above[0]
    if hunk.below and not hunk.below[1].opens:
        yield hunk.below[0]


def _is_folded_prompt(hunk: Hunk, side: Side, other: Side) -> bool:
    """Apps shorten a long prompt, and some pin it over the top of the answer."""
    missing = hunk.after
    if hunk.growth < 3:
        return False
    if hunk.above and hunk.above[0].kind == "prompt" and side.ends_message(hunk.around(0)[-2]):
        is_topmost = side.tokens[0].message == hunk.above[0].message
        leaves_prompt = missing[0].message == hunk.above[1].message and other.medium != "paste"
        return leaves_prompt or is_topmost
    return missing[0].kind == "prompt" and other.opens_message(missing[0])


def _is_clipped_code(hunk: Hunk, side: Side, other: Side) -> bool:
    """A code block scrolls by itself, sideways and down."""
    last_shown = hunk.before[-1] if hunk.before else hunk.above and hunk.above[0]
    if not last_shown or not side.ends_line(last_shown) or not other.ends_line(hunk.after[-1]):
        return False
    screen, line, _, _ = seen(last_shown)
    if not (all(token.is_code for token in hunk.after) or (line.setting == "box" and line.role != "prompt")):
        return False
    lines = screen.conversation_lines
    reaches_side = line.box.right > max(each.box.right for each in lines) - 4 * (screen.text_size or 0)
    return sum(each.block == line.block for each in lines) >= 8 if hunk.after[0].opens else reaches_side


def _partial_copy(hunk: Hunk, after: Side) -> str | None:
    """An app may repeat only part of a message."""
    is_copy = {token.is_copy for token in hunk.around(1)}
    return "a second copy" if len(is_copy) == 2 and hunk.growth > 3 * len(hunk.before) else None
