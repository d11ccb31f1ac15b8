"""Anchored: agreeing words stand on both sides, within one message.

At a message's end, a paragraph or list that goes on, or a finished turn, can stand in for them.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from forensics.compare.ownership.exclusions import FOLDED
from forensics.compare.ownership.setting import is_item
from forensics.compare.ownership.wording import is_sentence
from forensics.compare.proof.place import Assessment, Place
from forensics.compare.tokens.screenshots import box_of, ends_turn, shown
from forensics.compare.tokens.token import SPEECH, Side, Token, outwards, text_of, units_of
from forensics.compare.tokens.typography import Typography

_MAY_BE_NOTICE = "These words stand apart from the messages that agree, and may be a notice of the app."
_BEYOND = "These words lie beyond all that the two records share, so one may just not reach that far."
STREAMING = "Nothing shows that the message had ended here, so it may still have been streaming."
# No notice of an app has this many paragraphs of whole sentences.
_REPORT_SENTENCES = 3
# A reading may split or join so many words.
_SLACK_WORDS = 2
_LIST_INDENT_EM = 0.5


def check(place: Place) -> Assessment:
    if _is_shortened_prompt(place):
        return Assessment("anchored", "not compared", FOLDED)
    if _is_anchored(place):
        before, after = (_agreeing_words(place, step) for step in (-1, 1))
        where = (
            "inside one message" if place.is_inside else "at the end of a message that is shown to be whole"
        )
        sentence = f"It lies {where}, with {before} agreeing words before it and {after} after."
        return Assessment("anchored", "met", sentence, {"words_before": before, "words_after": after})
    is_screen = place.shown.medium == "screen"
    if is_screen and len(place.rival) > len(place.own) and place.anchor(-1):
        return Assessment("anchored", "unclear", STREAMING)
    return Assessment("anchored", "unclear", _MAY_BE_NOTICE if is_screen and not place.rival else _BEYOND)


def _agreeing_words(place: Place, step: int) -> int:
    pair = place.pair(step)
    if pair is None:
        return 0
    beyond = outwards(place.recorded.tokens, pair[1].index - step, step)
    message = takewhile(lambda token: token.message == pair[1].message, beyond)
    return sum(token in place.agreeing for token in message)


def _is_anchored(place: Place) -> bool:
    hunk, side, recorded = place.hunk, place.shown, place.recorded
    is_paragraph = not (place.own and place.rival) and _is_paragraphs(place)
    if side.medium == recorded.medium == "log":
        pairs = [pair for pair in (hunk.above, hunk.below) if pair]
        sides = enumerate((place.own, place.rival))
        in_turn = len(pairs) == 2 or all(t.turn == pairs[0][at].turn for at, each in sides for t in each)
        # Some formats write the app's rows among the messages.
        return in_turn and (place.is_inside or side.form == recorded.form or not is_paragraph)
    if place.is_inside:
        if recorded.medium == "log" or not is_paragraph:
            return True
        # Only a log tells a paragraph of a message from a notice, or a skipped turn, between two.
        kinds = {token.kind for token in hunk.tokens}
        return not kinds >= SPEECH and (not place.own or side.medium == "paste" or _list_goes_on(place, -1))
    if len({shown(token).line.box for token in place.agreeing if token.shown}) == 1:
        # A title or a tray can quote one line of a message, and end it otherwise.
        return False
    return _is_reworded(place) or any(_ends_message(place, step) for step in (-1, 1))


def _is_paragraphs(place: Place) -> bool:
    side, tokens = (place.shown, place.own) if place.own else (place.recorded, place.rival)
    following = side.at(tokens[-1].index + 1)
    first = side.at(tokens[0].index - 1)
    opens = tokens[0].opens == "block" or bool(first and first.is_numbering)
    # On a screen, a row that lies close above a paragraph passes for its first line.
    closes = following is None or following.opens == "block" or bool(following.shown and following.opens)
    return opens and closes


def _is_reworded(place: Place) -> bool:
    """A finished answer, in the place where the log has another."""
    own, rival, above = place.own, place.rival, place.hunk.above
    if not (own and rival and above and rival[0].is_final and place.recorded.medium == "log"):
        return False
    return rival[0].turn == above[1].turn and own[0].message == own[-1].message and _is_finished(place, own)


def _is_finished(place: Place, tokens: Sequence[Token]) -> bool:
    """Whether the turn ends with these words, and not before."""
    return [token for token in tokens if ends_turn(place.shown, token)] == [tokens[-1]]


def _ends_message(place: Place, step: int) -> bool:
    """Whether the difference runs from the anchor at `step` to the other end of that anchor's message."""
    anchor, pair = place.anchor(step), place.pair(step)
    own, rival = place.own, place.rival
    if not (anchor and pair) or any(token.message != anchor.message for token in own if token.shown):
        return False
    if own and not _adjoins(place.shown, anchor, own[-(step > 0)]):
        return False
    if place.recorded.medium == "paste":
        # A paste may stop anywhere, and does not say where a message ends.
        is_outermost = place.recorded.at(pair[1].index - step) is None
        if (is_outermost and len(own) > _SLACK_WORDS and not _list_goes_on(place, step)) or (
            not own and _is_paragraphs(place)
        ):
            return False
    elif any(token.message != pair[1].message for token in rival):
        return False
    if step < 0 and anchor.kind == "prose" and _is_finished(place, [anchor, *own]):
        return True
    if len(rival) >= len(own) + (_SLACK_WORDS if own else 0) and not _is_bounded(place, step):
        return False
    return not own or _paragraph_goes_on(place, step) or _list_goes_on(place, step) or _is_report(place, step)


def _adjoins(side: Side, one: Token, other: Token) -> bool:
    first, last = sorted((one.index, other.index))
    return all(token.is_numbering for token in side.tokens[first + 1 : last])


def _is_bounded(place: Place, step: int) -> bool:
    """Whether something known follows where `shown` has fewer words, so that they cannot be yet to come."""
    beyond = place.shown.at(place.stretch[-(step < 0)].index - step)
    pair = place.pair(-step)
    if beyond is None or (step > 0 and beyond.kind == "prompt"):
        return False
    is_known = beyond.kind == "timer" or (pair is not None and beyond is pair[0])
    # Whole paragraphs before an answer may be commentary that the app has folded.
    return is_known and (step < 0 or bool(place.own) or not _is_paragraphs(place))


def _paragraph_goes_on(place: Place, step: int) -> bool:
    if len({token.unit for token in (place.anchor(step), *place.own) if token}) > 1:
        return False
    if place.shown.medium != "screen":
        return True
    lines = [line for line in place.lines if line[0].unit == place.own[0].unit]
    typography = Typography(shown(place.own[0]).screen)
    # A line that follows a short one did not wrap from it.
    return place.is_respelling or all(
        box_of(upper[-1]).right + 2 * typography.em + box_of(lower[0]).width > typography.right
        for upper, lower in pairwise(lines)
    )


def _list_goes_on(place: Place, step: int) -> bool:
    anchor = place.anchor(step)
    pair = place.pair(step)
    if anchor is None or pair is None or not (pair[1].is_item or pair[1].shown):
        return False
    first = next(token for token in place.shown.tokens if token.unit == anchor.unit)
    heads = [first, *(unit[0] for unit in units_of(place.own) if unit[0].unit != anchor.unit)]
    # A table goes on by a row, and one cell is none.
    is_cell = first.shown is not None and first.shown.line.setting == "cell"
    return len(heads) > 1 + (is_cell and not place.rival) and all(
        _opens_item(place.shown, head, first) for head in heads
    )


def _opens_item(side: Side, token: Token, like: Token) -> bool:
    if not token.shown:
        return token.is_numbering or bool((before := side.at(token.index - 1)) and before.is_numbering)
    line, other = shown(token).line, shown(like).line
    is_level = abs(line.box.left - other.box.left) < _LIST_INDENT_EM * shown(token).em
    # A terminal puts a bullet at the margin before every message and row.
    is_listed = not (line.style.is_monospace and line.marker == "bullet") and is_item(line) == is_item(other)
    is_indented = line.box.left > Typography(shown(token).screen).left + _LIST_INDENT_EM * shown(token).em
    is_marked = is_listed and (is_item(line) or is_indented)
    return line.setting == other.setting and (line.setting == "cell" or (is_level and is_marked))


def _is_report(place: Place, step: int) -> bool:
    """Several paragraphs that run straight on into an answer whose turn is finished."""
    own = place.own
    last = [token for token in place.shown.tokens if token.message == own[0].message][-1]
    is_long = (
        sum(is_sentence(unit, place.shown) for unit in units_of(own)) >= _REPORT_SENTENCES and not place.rival
    )
    return step > 0 and is_long and place.recorded.medium == "log" and ends_turn(place.shown, last)


def _is_shortened_prompt(place: Place) -> bool:
    """Apps shorten a long prompt, and some pin it over the top of the answer."""
    hunk, side, rival = place.hunk, place.shown, place.rival
    if side.medium != "screen" or hunk.growth <= 0 or (place.is_inside and place.recorded.medium == "log"):
        return False
    if (
        hunk.above
        and hunk.above[1].kind == "prompt"
        and rival[0].message == hunk.above[1].message
        and not place.own
    ):
        return True
    if hunk.above and hunk.above[0].kind == "prompt" and side.ends_message([hunk.above[0], *place.own][-1]):
        is_topmost = side.tokens[0].message == hunk.above[0].message
        if rival[0].message == hunk.above[1].message and place.recorded.medium != "paste":
            return True
        # What scrolls under a prompt goes line by line.
        typography = Typography(shown(hunk.above[0]).screen)
        is_line = typography.width(text_of(rival)) > (typography.right - typography.left) / 2
        return is_topmost and (is_line or place.recorded.ends_line(rival[-1]))
    return rival[0].kind == "prompt" and place.recorded.opens_message(rival[0])
