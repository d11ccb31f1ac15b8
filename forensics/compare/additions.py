"""Excuses what an app draws of its own accord: rows, labels, icons, citation chips and link targets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein, Prefix

from forensics.compare.align.hunks import Hunk
from forensics.compare.exclusions import LABEL, ROW, reads_as_prose, stands_in_answer
from forensics.compare.tokens.screenshots import seen, words_in
from forensics.compare.tokens.token import SPEECH, Extra, Side, Token, key_of, text_of
from forensics.model.screen import SURE
from forensics.normalise import loose
from forensics.screens import labels

_CHIP_WORD = r"\W*(?:[A-Z\d]\S*|\S+\.\w\S*|lines?)"
_EXTRAS: Mapping[Extra, re.Pattern[str]] = {
    "icon": re.compile(r"\W*(?:\w|[^\Wa-z]{2}|[A-Z][a-z]?\W*[A-Z]?)\W*"),
    "citation": re.compile(rf"{_CHIP_WORD}(?: {_CHIP_WORD}){{0,4}}(?<!\.)"),
    "language": re.compile(r"\W*[\w+#./-]+(?: (?:Copy|code|Apply|Insert|Wrap|Run|[Tt]ext|\w))*(?<![.:])"),
    "target": re.compile(r"\W*(?:\w+://.*|www\..*|lines? [\d\W]+|[\w.~-]*/\S+(?: \S+/\S*)*)"),
}
# One app draws these as they are typed, and another obeys them.
_MARKUP = re.compile(
    r"</?[a-zA-Z][\w-]*(?:\s+[\w-]+(?:=(?:\"[^\"]*\"|'[^']*'))?)*\s*/?>|<!--.*?-->|\[[xX]\]|\[\^\w+\]"
    r"|(?<!\S):[a-z_]{3,}:"
)
_LINE_IN_NAME = re.compile(r"(?<=[a-z])[:#]L?(\d+)\W*$")
_LINE_SHOWN = re.compile(r"\(lines? ([\d-]+)\)")


def drawn_by_the_app(hunk: Hunk, other: Side) -> Iterator[str]:
    """`before` is a screenshot or a paste, and `other` the record that `after` is of."""
    recorded = text_of(hunk.after)
    if (bare := _MARKUP.sub("", recorded)) != recorded and not any(token.is_code for token in hunk.after):
        shown = key_of(hunk.before)
        if loose(bare) in shown and len(shown) <= len(loose(bare)) + 1:
            yield "markup"
    if not hunk.before:
        return
    if _is_row(hunk, other):
        yield ROW
    if _is_label(hunk):
        yield LABEL
    if _is_same_file(hunk) or any(_EXTRAS[extra].fullmatch(_surplus(hunk)) for extra in _extras_near(hunk)):
        yield "a link, citation or label"
    if hunk.before[0].glimpse and not hunk.after and _may_be_icon(hunk):
        yield "an icon"


def may_be_citation(hunk: Hunk) -> bool:
    """A few extra words where the archive has a citation, though they do not look like its chip."""
    surplus = _surplus(hunk)
    return "citation" in _extras_near(hunk) and 0 < len(surplus.split()) <= 5 and not surplus.endswith(".")


def _is_row(hunk: Hunk, other: Side) -> bool:
    own = hunk.before
    if all(token.kind not in SPEECH for token in own) and other.medium != "log":
        # A row's wording changes with its state and age. A line of output does not.
        line = own[0].glimpse.line if own[0].glimpse else None
        if hunk.growth or (own[0].kind == "row" and line and len(line.words) < 8):
            return True
    if not hunk.after and _has_lost_its_verb(own[0]) and other.logs_tool_text(key_of(own)):
        return True
    lines = (
        list(line) for _, line in groupby(own, key=lambda token: id(token.glimpse and token.glimpse.line))
    )
    return (
        not hunk.after and bool(own[0].opens) and all(labels.ROW.fullmatch(text_of(line)) for line in lines)
    )


def _has_lost_its_verb(token: Token) -> bool:
    """A bright row is known by how it begins, so one that is cropped at the left passes for prose."""
    return token.glimpse is not None and "cut_left" in token.glimpse.line.flaws


def _is_label(hunk: Hunk) -> bool:
    """A few words by themselves, beyond all that the records share."""
    own = hunk.before
    beside = [token for token in hunk.around(0) if token not in own]
    if (hunk.above and hunk.below) or any(token.unit == own[0].unit for token in beside):
        return False
    is_alike = Levenshtein.normalized_similarity(key_of(own), key_of(hunk.after)) >= 0.5
    return not (is_alike or reads_as_prose(own, beside) or (hunk.above and stands_in_answer(own[0])))


def _is_same_file(hunk: Hunk) -> bool:
    """Apps draw a mention or a link to a file as its bare name, perhaps with its line."""
    recorded = text_of(hunk.after)
    is_mention, has_line = re.match(r"\W*[@$]\W*[^\W\d]", recorded), _LINE_IN_NAME.search(recorded)
    is_file = ("target" in _extras_near(hunk) or has_line) and re.search(r"\w[./]\w", recorded)
    if not (is_mention or is_file) or "://" in recorded.replace("file://", ""):
        return False
    # A line that only the link's target names cannot be checked.
    shown = loose(_LINE_SHOWN.sub(r"\1" if has_line else "", text_of(hunk.before)))
    whole = loose(_LINE_IN_NAME.sub(r"\1", recorded))
    return len(shown) > 2 and (shown in whole if is_mention else whole.endswith(shown))


def _may_be_icon(hunk: Hunk) -> bool:
    """A lone character, or a badge or avatar that stands apart from the rest of its line."""
    tokens = hunk.before
    _, line, start, end = seen(tokens[0])
    index = words_in(line, start, end).start
    word = line.words[index]
    if len(key_of(tokens)) == 1:
        is_word = word.confidence >= SURE and bool(re.fullmatch(r"\W*[aAI1-9]\W*", tokens[0].text))
        return not (is_word and 0 < index < len(line.words) - 1)
    is_apart = len(line.words) > 1 and sum(other.piece == word.piece for other in line.words) == 1
    return len(key_of(tokens)) <= 3 and is_apart and line.setting != "cell"


def _surplus(hunk: Hunk) -> str:
    """What `before` has at one place beyond all of `after`, if that is their only difference."""
    text, other = text_of(hunk.before), key_of(hunk.after)
    places = [at for at, char in enumerate(text) for _ in loose(char) if char not in "<>≤≥"]
    key = "".join(loose(char) for char in text if char not in "<>≤≥")
    head = Prefix.similarity(key, other)
    tail = len(other) - head
    if len(key) <= len(other) or not key.endswith(other[head:]):
        return ""
    return text[places[head - 1] + 1 if head else 0 : places[-tail] if tail else len(text)].strip()


def _extras_near(hunk: Hunk) -> Sequence[Extra]:
    inside = [extra for token in hunk.after for extra in (*token.extras_before, *token.extras_after)]
    above = hunk.above[1].extras_after if hunk.above else ()
    below = hunk.below[1].extras_before if hunk.below else ()
    # A code block's language has a line of its own.
    opens_line = bool(hunk.before and hunk.before[0].opens)
    return [extra for extra in (*above, *inside, *below) if extra != "language" or opens_line]
