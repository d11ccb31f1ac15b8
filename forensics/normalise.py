"""What counts when two wordings are compared. Only copies are folded, so every quote stays the original."""

import re
import unicodedata
from functools import lru_cache

_SHAPES = str.maketrans("’‘‚“”„‐‑‒–—―−", "'''\"\"\"-------")
# Many fonts draw I, l and 1 alike, and O and 0. Case is folded first, which brings i and L along.
_SIGN_SHAPES = str.maketrans("≈∼≤≥", "~~<>")
_LOOK_ALIKES = str.maketrans("ilıoø→", "11100>") | _SIGN_SHAPES
# The signs that change a number, and a lone comparison.
_TELLING_SIGN = re.compile(
    r"(?<=\d)[.,:/-](?=\d)|(?<![^\W_])(?<!-)[-+~<>$€£±](?=[$€£]?\d)|(?<=\d)%|(?<!\S)[<>](?==?(?!\S))"
)
_EMOJI = "[\u2600-\u27bf\U0001f000-\U0001faff]"
_PASTED_SYMBOL = re.compile(rf"[^\W_]|[!=]=|{_TELLING_SIGN.pattern}|{_EMOJI}")
_UNREAD_MARK = re.compile(rf"{_EMOJI}|[!=<>]=|[≠≤≥]|~~")


@lru_cache(maxsize=4096)
def fold(char: str) -> str:
    """What pixels can settle about a character: no case, accent or choice among look-alikes."""
    plain = unicodedata.normalize("NFKD", char.translate(_SHAPES)).casefold() if char not in "™℠" else "*"
    return "".join(part for part in plain if not unicodedata.combining(part)).translate(_LOOK_ALIKES)


@lru_cache(maxsize=65536)
def loose(text: str) -> str:
    """The letters and digits. Words are aligned by this."""
    folded = "".join(map(fold, text))
    return folded if text in ("<", ">", "≤", "≥") else "".join(filter(str.isalnum, folded))


def loose_in_bulk(text: str) -> str:
    """As `loose` for plain letters, and quick on megabytes. JSON's escaped line ends are dropped."""
    return re.sub(r"\\[nt]|[\W_]+", "", text.casefold()).translate(_LOOK_ALIKES)


def symbols(text: str) -> list[tuple[str, bool]]:
    """Each folded character, and whether it tells: letters, digits and the signs of numbers do."""
    signs = {
        match.start() for match in _TELLING_SIGN.finditer(text.translate(_SHAPES).translate(_SIGN_SHAPES))
    }
    return [(part, part.isalnum() or at in signs) for at, char in enumerate(text) for part in fold(char)]


def strict(text: str) -> str:
    """All that is held against pixels."""
    return "".join(symbol for symbol, tells in symbols(text) if tells)


def has_unread_mark(text: str) -> bool:
    """Whether `strict` drops a mark that can reverse the sense, such as a red cross or `!=`."""
    return bool(_UNREAD_MARK.search(text))


def pasted(text: str) -> str:
    """All that is held against a paste, whose punctuation may or may not be Markdown."""
    return "".join(_PASTED_SYMBOL.findall(unicodedata.normalize("NFKC", text).translate(_SHAPES).casefold()))


def exact(text: str) -> str:
    """All that is held against another export: everything but spacing and the shape of quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_SHAPES).split())
