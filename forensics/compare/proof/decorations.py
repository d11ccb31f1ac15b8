"""What an app draws in place of what the archive marks: links, citations, icons and labels."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein, Prefix

from forensics.compare.ownership.exclusions import ROW
from forensics.compare.proof.place import Place
from forensics.compare.tokens.screenshots import shown
from forensics.compare.tokens.token import SPEECH, Extra, key_of, text_of
from forensics.model.screen import SURE
from forensics.normalise import loose

_CHIP_WORD = r"\W*(?:[A-Z\d]\S*|\S+\.\w\S*|lines?)"
_EXTRAS: Mapping[Extra, re.Pattern[str]] = {
    "icon": re.compile(r"\W*(?:[^\W\d]|(?!\d\d)[^\Wa-z]{2}|[A-Z][a-z]?\W*[A-Z]?|[✓✗⚠])\W*"),
    "citation": re.compile(rf"{_CHIP_WORD}(?: {_CHIP_WORD}){{0,4}}(?<!\.)"),
    "language": re.compile(r"\W*[\w+#./-]+(?: (?:Copy|code|Apply|Insert|Wrap|Run|[Tt]ext|\S))*(?<![.:])"),
    "number": re.compile(r"(?:\d{1,3}|[a-z])[.,)]+"),
    "target": re.compile(r"\W*(?:\w+://.*|www\..*|lines? [\d\W]+|[\w.~-]*/\S+(?: \S+/\S*)*)"),
    "omission": re.compile(r".+"),
}
# One app draws these as they are typed, and another obeys them.
_MARKUP = re.compile(
    r"</?[a-zA-Z][\w-]*(?:\s+[\w-]+(?:=(?:\"[^\"]*\"|'[^']*'))?)*\s*/?>|<!--.*?-->|\[\^\w+\]|(?<!\S):[a-z_]{3,}:"
)
_LINE_IN_NAME = re.compile(r"(?<=[a-z])[:#]L?(\d+)\W*$")
_LINE_SHOWN = re.compile(r"(?:\(lines? |^|(?<= ))([\d-]+)\)")


def drawn_by_the_app(place: Place) -> str | None:
    """Why the difference is only how an app draws something that `recorded` marks."""
    own, rival, recorded = place.own, place.rival, text_of(place.rival)
    extras, surplus = extras_near(place), surplus_of(place)
    if place.shown.medium == "log":
        return "left out of the export" if "omission" in extras and surplus else None
    if (bare := _MARKUP.sub("", recorded)) != recorded and not any(token.is_code for token in rival):
        key = key_of(own)
        if loose(bare) in key and len(key) <= len(loose(bare)) + 1:
            return "markup"
    if not own:
        return None
    # A row's wording changes with its state and age. A line of output does not.
    is_row = all(token.kind not in SPEECH for token in own) and place.recorded.medium != "log"
    if is_row and (place.hunk.growth or own[0].kind == "row") and not place.is_respelling:
        return ROW
    if (
        slips_beside_link(place) == 0
        or _is_same_file(place)
        or any(_EXTRAS[each].fullmatch(surplus) for each in extras if each in _EXTRAS)
    ):
        return "a link, citation or label"
    lines = [shown(token).line for token in own if token.shown and not rival]
    is_picture = all(line.role is None and line.setting == "box" and line.confidence < SURE for line in lines)
    return "part of a picture" if lines and is_picture else None


def slips_beside_link(place: Place) -> int | None:
    """By how many letters the wordings differ, once each `(line 12)` that an app adds to a link is gone."""
    bare, count = _LINE_SHOWN.subn("", text_of(place.own))
    is_added = count and "target" in extras_near(place) and not _LINE_SHOWN.search(text_of(place.rival))
    return Levenshtein.distance(loose(bare), key_of(place.rival)) if is_added else None


def _is_same_file(place: Place) -> bool:
    """Apps draw a mention or a link to a file as its bare name, perhaps with its line."""
    recorded = text_of(place.rival)
    is_mention, has_line = re.match(r"\W*[@$]\W*[^\W\d]", recorded), _LINE_IN_NAME.search(recorded)
    is_file = ("target" in extras_near(place) or has_line) and re.search(r"\w[./]\w", recorded)
    if not (is_mention or is_file) or "://" in recorded.replace("file://", ""):
        return False
    # A line that only the link's target names cannot be checked.
    drawn = loose(_LINE_SHOWN.sub(r"\1" if has_line else "", text_of(place.own)))
    whole = loose(_LINE_IN_NAME.sub(r"\1", recorded))
    return len(drawn) > 2 and (drawn in whole if is_mention else whole.endswith(drawn))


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
    start = places[head - 1] + 1 if head else 0
    # Small letters that go on from a word are part of it.
    if text[start - 1 : start + 1].isalpha() and text[start].islower():
        return ""
    return text[start : places[-tail] if tail else len(text)].strip()


def extras_near(place: Place) -> Sequence[Extra]:
    hunk = place.hunk
    inside = [extra for token in hunk.after for extra in (*token.extras_before, *token.extras_after)]
    above = hunk.above[1].extras_after if hunk.above else ()
    return [*above, *inside, *(hunk.below[1].extras_before if hunk.below else ())]
