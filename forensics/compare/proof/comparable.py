"""Comparable: the screen's words are set like the words that agree, and no citation explains them."""

from collections.abc import Sequence

from forensics.compare.ownership.setting import Setting, ground_step
from forensics.compare.ownership.wording import is_known_row
from forensics.compare.proof.decorations import extras_near, slips_beside_link, surplus_of
from forensics.compare.proof.place import Assessment, Place
from forensics.compare.tokens.screenshots import is_symbol, shown, style_of
from forensics.compare.tokens.token import SPEECH, Token, key_of, segments_of
from forensics.model.screen import LIST_MARKER

_UNLIKE = "These words are not set like the text around them, so the app may have drawn them."
_CITED = "The archive has a citation or a link here, which these words may stand for."
_LONGEST_CITATION_WORDS = 5
# Of the contrast of their line. A link is coloured, and an app's hint is dim and grey.
_DIMMEST_SHARE = 0.7
# One word is measured less exactly than a line, above all in a JPEG.
_GROUND_LEVELS = 12
_SIZE_SHARES = (0.75, 1.3)


def check(place: Place) -> Assessment:
    surplus = surplus_of(place)
    is_cited = "citation" in extras_near(place) and 0 < len(surplus.split()) <= _LONGEST_CITATION_WORDS
    if (is_cited and not surplus.endswith(".")) or slips_beside_link(place) in (1, 2):
        return Assessment("comparable", "unclear", _CITED)
    if place.shown.medium != "screen" or not place.own:
        return Assessment(
            "comparable", "met", "No link, citation or label of the app stands for these words."
        )
    setting = Setting(token for token in place.shown.tokens if token in place.agreeing)
    is_number = (
        len(place.own) == 1 and place.own[0].opens and LIST_MARKER.match(place.own[0].text.rstrip(",;"))
    )
    if is_number and not any(map(str.isdigit, key_of(place.rival))):
        return Assessment("comparable", "unclear", _UNLIKE)
    if not place.is_respelling and not all(_belongs(place, each, setting) for each in segments_of(place.own)):
        return Assessment("comparable", "unclear", _UNLIKE)
    own, usual = style_of(place.own[0]), shown(place.hunk.around(0)[0]).line.style
    sentence = (
        f"The words are set at {own.size:.0f} px with a contrast of {own.contrast:.0f} grey levels, "
        f"and the text that agrees at {usual.size:.0f} px and {usual.contrast:.0f}."
    )
    values = {"size_px": own.size, "usual_size_px": usual.size, "contrast": round(own.contrast)}
    values |= {"usual_contrast": round(usual.contrast), "ground_difference": ground_step(own, usual)}
    return Assessment("comparable", "met", sentence, values)


def _belongs(place: Place, words: Sequence[Token], setting: Setting) -> bool:
    """`words` are those of the difference that stand in one segment."""
    segment = [token for token in place.shown.tokens if token.segment == words[0].segment]
    if any(token in place.agreeing for token in segment):
        is_marker = all(map(is_symbol, words)) and bool(words[0].opens) and not place.rival
        return not is_marker and all(_continues_line(token) for token in words if len(token.key) > 1)
    line = shown(words[0]).line
    if words[0].kind not in SPEECH or is_known_row(segment, place.shown, place.recorded):
        return False
    is_code = place.is_inside and line.style.is_monospace and line.marker != "icon"
    is_on_ground = line.setting == "cell" or setting.is_on_usual_ground(line) or words[0].kind == "prompt"
    is_plain = all(_continues_line(token) for token in words if len(token.key) > 1)
    return is_code or (is_on_ground and is_plain and setting.is_like(segment))


def _continues_line(token: Token) -> bool:
    style, usual = style_of(token), shown(token).line.style
    is_plain = style.is_coloured or style.contrast >= _DIMMEST_SHARE * usual.contrast
    is_sized = _SIZE_SHARES[0] <= style.size / usual.size <= _SIZE_SHARES[1]
    # Inline code has a ground, a size and a colour of its own.
    return style.is_monospace != usual.is_monospace or (
        is_plain and is_sized and ground_step(style, usual) <= _GROUND_LEVELS
    )
