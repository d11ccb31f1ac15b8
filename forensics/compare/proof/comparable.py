"""Comparable: the words continue the anchors' surface, size, baseline and colour. No chip explains them."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Prefix

from forensics.compare.align.exclusions import ROW, SENTENCE_WORDS
from forensics.compare.proof.place import Objection, Place
from forensics.compare.tokens.layout import ascent, band_of, baseline, prose_margin, stands_on_baseline
from forensics.compare.tokens.screenshots import box_of, is_symbol, seen, words_in
from forensics.compare.tokens.token import SPEECH, Extra, Token, ends_sentence, is_in_table, key_of, text_of
from forensics.model.pixels import Patch
from forensics.model.screen import SURE, Line, is_tall
from forensics.normalise import loose

_UNLIKE = "These words are not set like the text around them, so the app may have drawn them."
_CITED = "The archive has a citation here, which these words may stand for."
_CHIP_WORD = r"\W*(?:[A-Z\d]\S*|\S+\.\w\S*|lines?)"
_EXTRAS: Mapping[Extra, re.Pattern[str]] = {
    "icon": re.compile(r"\W*(?:[^\W\d]|(?!\d\d)[^\Wa-z]{2}|[A-Z][a-z]?\W*[A-Z]?|[✓✗⚠])\W*"),
    "citation": re.compile(rf"{_CHIP_WORD}(?: {_CHIP_WORD}){{0,4}}(?<!\.)"),
    "language": re.compile(r"\W*[\w+#./-]+(?: (?:Copy|code|Apply|Insert|Wrap|Run|[Tt]ext|\w))*(?<![.:])"),
    "target": re.compile(r"\W*(?:\w+://.*|www\..*|lines? [\d\W]+|[\w.~-]*/\S+(?: \S+/\S*)*)"),
    "omission": re.compile(r".+"),
}
# One app draws these as they are typed, and another obeys them.
_MARKUP = re.compile(
    r"</?[a-zA-Z][\w-]*(?:\s+[\w-]+(?:=(?:\"[^\"]*\"|'[^']*'))?)*\s*/?>|<!--.*?-->|\[\^\w+\]|(?<!\S):[a-z_]{3,}:"
)
_LINE_IN_NAME = re.compile(r"(?<=[a-z])[:#]L?(\d+)\W*$")
_LINE_SHOWN = re.compile(r"\(lines? ([\d-]+)\)")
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
_BESIDE_CHIP_EM = 0.5
_DEEPEST_INDENT_EM = 4.5


def drawn_by_the_app(place: Place) -> str | None:
    """Why the difference is only how an app draws something that `recorded` marks."""
    own, rival, recorded = place.own, place.rival, text_of(place.rival)
    extras, surplus = _extras_near(place), _surplus(place)
    if place.shown.medium == "log":
        return "left out of the export" if "omission" in extras and surplus else None
    if (bare := _MARKUP.sub("", recorded)) != recorded and not any(token.is_code for token in rival):
        shown = key_of(own)
        if loose(bare) in shown and len(shown) <= len(loose(bare)) + 1:
            return "markup"
    if not own:
        return None
    # A row's wording changes with its state and age. A line of output does not.
    is_row = all(token.kind not in SPEECH for token in own) and place.recorded.medium != "log"
    if is_row and (place.hunk.growth or own[0].kind == "row") and not place.is_respelling:
        return ROW
    if _is_same_file(place) or any(_EXTRAS[each].fullmatch(surplus) for each in extras if each in _EXTRAS):
        return "a link, citation or label"
    if rival or not own[0].glimpse:
        return None
    lines = [seen(token).line for token in own]
    if all(line.role is None and line.setting == "box" and line.confidence < SURE for line in lines):
        return "part of a picture"
    return "an icon" if _may_be_icon(own) and not (place.is_inside and _may_be_symbol(own)) else None


def objection(place: Place) -> Objection | None:
    surplus = _surplus(place)
    if "citation" in _extras_near(place) and 0 < len(surplus.split()) <= _LONGEST_CITATION_WORDS:
        return None if surplus.endswith(".") else Objection(_CITED)
    if place.shown.medium != "screen" or not place.own:
        return None
    is_unlike = _may_be_button(place) or any(_is_unlike(place, line) for line in place.lines)
    return Objection(_UNLIKE) if is_unlike or (not place.rival and _may_be_symbol(place.own)) else None


def _may_be_symbol(tokens: Sequence[Token]) -> bool:
    """The recogniser reads a plain cross as a letter."""
    return all(is_symbol(token) or token.key == "x" for token in tokens)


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
    if place.is_respelling:
        return False
    left, right = box_of(words[0]).left, box_of(words[-1]).right
    own = place.inspector.patch(screen, band_of(drawn, glimpse.em, left, right), drawn.box)
    is_alone = len(words) == len([token for token in line if not is_symbol(token)])
    anchors = [token for token in (place.hunk.around(0) if is_alone else line) if token not in place.own]
    if not any(token.kind == words[0].kind for token in anchors):
        anchors = [t for t in place.shown.tokens if t.kind == words[0].kind and t not in place.own][
            -1:
        ] or words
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
    return not any(_continues(place, words, own, anchor) for anchor in anchors)


def _is_cell(place: Place, line: Line) -> bool:
    """A tooltip beside a short line looks like a cell too, so the other record must bear the table out."""
    is_row = line.setting == "cell" and sum(seen(each[0]).line.setting == "cell" for each in place.lines) > 1
    return is_row and (bool(place.rival) or any(map(is_in_table, place.hunk.around(1))))


def _continues(place: Place, words: Sequence[Token], own: Patch, anchor: Token) -> bool:
    screen, line, _, _ = glimpse = seen(anchor)
    usual = place.inspector.patch(screen, band_of(line, glimpse.em, line.box.left, line.box.right), line.box)
    if own.ink is None or usual.ink is None:
        return False
    contrast, usual_contrast = (abs(sum(ink) - sum(own.ground)) for ink in (own.ink, usual.ink))
    shift = [one - other for one, other in zip(own.ink, usual.ink, strict=True)]
    base, height = baseline(seen(words[0]).line), ascent(line, glimpse.em)
    sizes = [(base - box_of(token).top) / height for token in words if is_tall(token.text)]
    is_level = max(abs(one - other) for one, other in zip(own.ground, usual.ground, strict=True))
    return (
        (is_level <= _GROUND_LEVELS or seen(words[0]).line.setting == "cell")
        and _CONTRAST_SHARES[0] * usual_contrast <= contrast <= _CONTRAST_SHARES[1] * usual_contrast
        and max(shift) - min(shift) <= _HUE_LEVELS
        and _SIZE_SHARES[0] <= max(sizes, default=1) <= _SIZE_SHARES[1]
    )


def _is_same_file(place: Place) -> bool:
    """Apps draw a mention or a link to a file as its bare name, perhaps with its line."""
    recorded = text_of(place.rival)
    is_mention, has_line = re.match(r"\W*[@$]\W*[^\W\d]", recorded), _LINE_IN_NAME.search(recorded)
    is_file = ("target" in _extras_near(place) or has_line) and re.search(r"\w[./]\w", recorded)
    if not (is_mention or is_file) or "://" in recorded.replace("file://", ""):
        return False
    # A line that only the link's target names cannot be checked.
    shown = loose(_LINE_SHOWN.sub(r"\1" if has_line else "", text_of(place.own)))
    whole = loose(_LINE_IN_NAME.sub(r"\1", recorded))
    return len(shown) > 2 and (shown in whole if is_mention else whole.endswith(shown))


def _may_be_icon(tokens: Sequence[Token]) -> bool:
    """A lone character that is no word, or a badge or avatar that stands apart from the rest of its line."""
    _, line, start, end = seen(tokens[0])
    if is_symbol(tokens[0]) or len(key_of(tokens)) > 3:
        return False
    index = words_in(line, start, end).start
    word = line.words[index]
    if len(key_of(tokens)) == 1:
        is_word = word.confidence >= SURE and bool(re.fullmatch(r"\W*[aAI0-9<>]\W*", tokens[0].text))
        following = line.words[min(index + 1, len(line.words) - 1)]
        is_in_line = 0 < following.box.left - word.box.right < _BESIDE_CHIP_EM * seen(tokens[0]).em
        return not (is_word and (is_in_line or 0 < index < len(line.words) - 1 or line.setting == "cell"))
    is_apart = len(line.words) > 1 and sum(other.piece == word.piece for other in line.words) == 1
    return is_apart and index == 0 and line.setting != "cell"


def _surplus(place: Place) -> str:
    """What `own` has at one place beyond all of `rival`, if that is their only difference."""
    text, other = text_of(place.own), key_of(place.rival)
    if not other:
        return text
    places = [at for at, char in enumerate(text) for _ in loose(char) if char not in "<>≤≥"]
    key = "".join(loose(char) for char in text if char not in "<>≤≥")
    head = Prefix.similarity(key, other)
    tail = len(other) - head
    if len(key) <= len(other) or not key.endswith(other[head:]):
        return ""
    return text[places[head - 1] + 1 if head else 0 : places[-tail] if tail else len(text)].strip()


def _extras_near(place: Place) -> Sequence[Extra]:
    hunk = place.hunk
    inside = [extra for token in hunk.after for extra in (*token.extras_before, *token.extras_after)]
    above = hunk.above[1].extras_after if hunk.above else ()
    return [*above, *inside, *(hunk.below[1].extras_before if hunk.below else ())]
