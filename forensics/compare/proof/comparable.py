"""Comparable: the words continue the anchors' surface, size, baseline and colour. No chip explains them."""

from collections.abc import Sequence

from forensics.compare.align.exclusions import SENTENCE_WORDS
from forensics.compare.proof.decorations import extras_near, may_be_symbol, surplus_of
from forensics.compare.proof.place import Objection, Place
from forensics.compare.tokens.layout import ascent, band_of, baseline, prose_margin, stands_on_baseline
from forensics.compare.tokens.screenshots import box_of, is_symbol, seen
from forensics.compare.tokens.token import SPEECH, Token, ends_sentence, is_in_table
from forensics.model.pixels import Patch
from forensics.model.screen import Line, is_tall

_UNLIKE = "These words are not set like the text around them, so the app may have drawn them."
_CITED = "The archive has a citation here, which these words may stand for."
_LONGEST_CITATION_WORDS = 5
_BASELINE_PIXELS = 2
# In grey levels.
_GROUND_LEVELS = 7
_HUE_LEVELS = 45
# Shares of what the anchors' line has. Bold headings are brighter and larger.
_CONTRAST_SHARES = (0.75, 1.5)
_SIZE_SHARES = (0.8, 2.0)
_CHIP_SHARE = 0.4
# In font sizes.
_BASELINE_EM = 0.1
_MARGIN_EM = 0.3
_BESIDE_CHIP_EM = 0.5
_DEEPEST_INDENT_EM = 4.5


def objection(place: Place) -> Objection | None:
    surplus = surplus_of(place)
    if "citation" in extras_near(place) and 0 < len(surplus.split()) <= _LONGEST_CITATION_WORDS:
        return None if surplus.endswith(".") else Objection(_CITED)
    if place.shown.medium != "screen" or not place.own:
        return None
    is_unlike = _may_be_button(place) or any(_is_unlike(place, line) for line in place.lines)
    is_icon = may_be_symbol(place.own) and not any(map(is_symbol, place.rival))
    return Objection(_UNLIKE) if is_unlike or is_icon or _stands_free(place) else None


def _stands_free(place: Place) -> bool:
    """Lines of one text share their margins. A tooltip or a label need not."""
    if place.rival or len(place.own) >= SENTENCE_WORDS or not place.own[0].opens:
        return False
    screen, line, _, _ = glimpse = seen(place.own[0])
    starts = (
        edge
        for other in screen.conversation_lines
        if other is not line and other.role == line.role
        for edge in (other.box.left, *(word.box.left for word in other.words[1:2]))
    )
    return all(abs(start - line.box.left) > _MARGIN_EM * glimpse.em for start in starts)


def _may_be_button(place: Place) -> bool:
    """A few more words after a paragraph's last, which do not end as a sentence does."""
    last = place.own[-1]
    is_after = not place.own[0].opens and place.shown.ends_block(last)
    is_short = place.hunk.growth < 0 and len(place.own) < SENTENCE_WORDS
    return is_after and is_short and not ends_sentence(last)


def _is_unlike(place: Place, line: Sequence[Token]) -> bool:
    words = [token for token in line if token in place.own and not is_symbol(token)]
    if not words:
        return False
    screen, drawn, _, _ = glimpse = seen(words[0])
    standing = [box_of(token).bottom for token in words if stands_on_baseline(token.text)]
    tolerance = max(_BASELINE_EM * glimpse.em, _BASELINE_PIXELS)
    if (
        sum(abs(bottom - baseline(drawn)) > tolerance for bottom in standing)
        > len(standing) // SENTENCE_WORDS
    ):
        return True
    is_plain_prose = all(token.kind == "prose" and not token.is_code for token in place.hunk.around(1))
    if drawn.setting == "box" and drawn.role is None and is_plain_prose and place.recorded.medium != "screen":
        return True
    if place.is_respelling:
        return False
    left, right = box_of(words[0]).left, box_of(words[-1]).right
    own = place.inspector.patch(screen, band_of(drawn, glimpse.em, left, right), drawn.box)
    is_alone = len(words) == len([token for token in line if not is_symbol(token)])
    on_chips = sum(max(min(chip.right, right) - max(chip.left, left), 0) for chip in own.chips)
    is_code = any("chip" in token.extras_before for token in place.rival)
    # A tooltip can lie in a line just as a chip does. A whole sentence around it cannot be a tooltip's.
    allowed = (
        _CHIP_SHARE * (right - left) if len(place.own) >= SENTENCE_WORDS else _BESIDE_CHIP_EM * glimpse.em
    )
    if on_chips > allowed and not is_code:
        return True
    if is_alone and (not _is_cell(place, drawn) or drawn.role is None):
        is_far_in = drawn.box.left > prose_margin(screen) + _DEEPEST_INDENT_EM * glimpse.em
        if drawn.role not in SPEECH or (is_far_in and drawn.role != "prompt"):
            return True
    return not any(
        _continues(place, words, own, anchor) for anchor in _neighbours(place, line, is_alone) or words
    )


def _neighbours(place: Place, line: Sequence[Token], is_alone: bool) -> list[Token]:
    """The agreeing words whose look the line's own must continue. Rows differ, so a cell has its row's."""
    first = next(token for token in line if token in place.own)
    others = [token for token in place.shown.tokens if token not in place.own]
    if is_alone and seen(first).line.setting == "cell":
        row = [token for token in others if _is_level(token, first)]
        if row or len(place.own) >= SENTENCE_WORDS:
            return row
    near = [token for token in (place.hunk.around(0) if is_alone else line) if token not in place.own]
    is_same_kind = any(token.kind == first.kind for token in near)
    return near if is_same_kind else [token for token in others if token.kind == first.kind][-1:]


def _is_cell(place: Place, line: Line) -> bool:
    """A tooltip beside a short line looks like a cell too, so a few words need the other record's table."""
    is_row = line.setting == "cell" and sum(seen(each[0]).line.setting == "cell" for each in place.lines) > 1
    is_borne_out = bool(place.rival) or any(map(is_in_table, place.hunk.around(1)))
    return is_row and (is_borne_out or len(place.own) >= SENTENCE_WORDS)


def _is_level(one: Token, other: Token) -> bool:
    return seen(one).screen is seen(other).screen and box_of(one).shared_height(box_of(other)) > 0


def _continues(place: Place, words: Sequence[Token], own: Patch, anchor: Token) -> bool:
    screen, line, _, _ = glimpse = seen(anchor)
    usual = place.inspector.patch(screen, band_of(line, glimpse.em, line.box.left, line.box.right), line.box)
    if own.ink is None or usual.ink is None:
        return False
    contrast, usual_contrast = (abs(sum(ink) - sum(own.ground)) for ink in (own.ink, usual.ink))
    shift = [one - other for one, other in zip(own.ink, usual.ink, strict=True)]
    base, height = baseline(seen(words[0]).line), ascent(line, glimpse.em)
    sizes = [(base - box_of(token).top) / height for token in words if is_tall(token.text)]
    ground_step = max(abs(one - other) for one, other in zip(own.ground, usual.ground, strict=True))
    return (
        ground_step <= _GROUND_LEVELS
        and _CONTRAST_SHARES[0] * usual_contrast <= contrast <= _CONTRAST_SHARES[1] * usual_contrast
        and max(shift) - min(shift) <= _HUE_LEVELS
        and _SIZE_SHARES[0] <= max(sizes, default=1) <= _SIZE_SHARES[1]
    )
