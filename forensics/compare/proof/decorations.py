"""What an app draws in place of what the archive marks: links, citations, icons and labels."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Prefix

from forensics.compare.align.exclusions import ROW
from forensics.compare.proof.place import Place
from forensics.compare.tokens.screenshots import is_symbol, seen, words_in
from forensics.compare.tokens.token import SPEECH, Extra, Token, key_of, text_of
from forensics.model.screen import SURE
from forensics.normalise import loose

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
# In font sizes.
_WORD_SPACE_EM = 0.5


def drawn_by_the_app(place: Place) -> str | None:
    """Why the difference is only how an app draws something that `recorded` marks."""
    own, rival, recorded = place.own, place.rival, text_of(place.rival)
    extras, surplus = extras_near(place), surplus_of(place)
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
    return "an icon" if _may_be_icon(own) and not (place.is_inside and may_be_symbol(own)) else None


def may_be_symbol(tokens: Sequence[Token]) -> bool:
    """The recogniser reads a plain cross as a letter."""
    return all(is_symbol(token) or token.key == "x" for token in tokens)


def _is_same_file(place: Place) -> bool:
    """Apps draw a mention or a link to a file as its bare name, perhaps with its line."""
    recorded = text_of(place.rival)
    is_mention, has_line = re.match(r"\W*[@$]\W*[^\W\d]", recorded), _LINE_IN_NAME.search(recorded)
    is_file = ("target" in extras_near(place) or has_line) and re.search(r"\w[./]\w", recorded)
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
        is_in_line = 0 < following.box.left - word.box.right < _WORD_SPACE_EM * seen(tokens[0]).em
        return not (is_word and (is_in_line or 0 < index < len(line.words) - 1 or line.setting == "cell"))
    is_apart = len(line.words) > 1 and sum(other.piece == word.piece for other in line.words) == 1
    return is_apart and index == 0 and line.setting != "cell"


def surplus_of(place: Place) -> str:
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


def extras_near(place: Place) -> Sequence[Extra]:
    hunk = place.hunk
    inside = [extra for token in hunk.after for extra in (*token.extras_before, *token.extras_after)]
    above = hunk.above[1].extras_after if hunk.above else ()
    return [*above, *inside, *(hunk.below[1].extras_before if hunk.below else ())]
