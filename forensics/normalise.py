"""What counts when two wordings are compared. Only copies are folded, so every quote stays the original."""

import re
import unicodedata
from functools import lru_cache

TICK, CROSS, WARNING = "✓", "✗", "⚠"
_SYMBOL_FORMS = {TICK: "✓✔✅☑√🗸🟢", CROSS: "✗✘✕✖❌❎☒🔴", WARNING: "⚠🟡🟠"}
SYMBOLS = "".join(_SYMBOL_FORMS.values())

_SHAPES = str.maketrans("’‘‚“”„‐‑‒–—―−", "'''\"\"\"-------")
# Fonts with ligatures draw two signs as one.
_SIGN_SHAPES = str.maketrans(
    {
        "≈": "~",
        "∼": "~",
        "≤": "<=",
        "≥": ">=",
        "⩽": "<=",
        "⩾": ">=",
        "≠": "!=",
        "⇒": "=>",
        "≡": "===",
        "×": "x",
    }
    | {form: symbol for symbol, forms in _SYMBOL_FORMS.items() for form in forms}
)
# Many fonts draw I, l and 1 alike, and O and 0. Case is folded first, which brings i and L along.
_LOOK_ALIKES = str.maketrans("ilıoø○", "111000")
_NUMBER_SIGN = (
    r"(?<=\d)[.,:/-](?=\d)|(?<![^\W_])(?<!\S-)[-+~<>$€£±](?=[$€£]?\.?\d)|(?<![^\s+-])\.(?=\d)|(?<=\d)%"
)
_OPERATOR = r"[!<>]?=+>?|(?<!\S)(?:[<>+~±÷]|&&|\|\|)(?!\S)|(?<=\d )[*/](?!\S)"
_TELLING = re.compile(rf"{_OPERATOR}|{_NUMBER_SIGN}|[{TICK}{CROSS}{WARNING}]")
# The capitals that tell bytes from bits, and mega from milli.
_UNIT_CAPITAL = re.compile(r"(?<![^\W\d])(?:[kKmMGT]i?(B)(?:ps)?|(M)(?:[WVAs]|Hz))(?![^\W_])|(?<=\d)([BM])\b")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_LONE_SIGNS = frozenset(("<", ">", "<=", ">=", "!=", "==", TICK, CROSS, WARNING))


def plain_signs(text: str) -> str:
    """With one shape for each quote, dash, operator and symbol, and without Markdown's strike."""
    return text.translate(_SHAPES).translate(_SIGN_SHAPES).replace("\ufe0f", "").replace("~~", "")


@lru_cache(maxsize=4096)
def fold(char: str) -> str:
    """What pixels can settle about a character: no case, accent or choice among look-alikes."""
    plain = unicodedata.normalize("NFKD", plain_signs(char)).casefold() if char not in "™℠" else "*"
    return "".join(part for part in plain if not unicodedata.combining(part)).translate(_LOOK_ALIKES)


@lru_cache(maxsize=65536)
def loose(text: str) -> str:
    """The letters and digits, or else a symbol or comparison that stands alone. Words are aligned by this."""
    folded = "".join(map(fold, text))
    if letters := "".join(filter(str.isalnum, folded)):
        return letters
    return next(
        (part for part in (folded, *folded) if part in _LONE_SIGNS and part in (folded, *SYMBOLS)), ""
    )


def loose_in_bulk(text: str) -> str:
    """As `loose` for plain letters, and quick on megabytes. JSON's escaped line ends are dropped."""
    return re.sub(r"\\[nt]|[\W_]+", "", text.casefold()).translate(_LOOK_ALIKES)


def _marked(text: str) -> set[int]:
    places = {at for match in _TELLING.finditer(text) for at in range(*match.span())}
    return places | {match.start(match.lastindex or 0) for match in _UNIT_CAPITAL.finditer(text)}


def marks(text: str) -> str:
    """The characters that change the sense and that `fold` would lose: signs, operators, a unit's capital."""
    text = plain_signs(text)
    return "".join(text[at] for at in sorted(_marked(text)))


@lru_cache(maxsize=65536)
def strict(text: str) -> str:
    """All that is held against pixels: the folded letters and digits, and the marks."""
    text = plain_signs(text)
    marked = _marked(text)
    return "".join(
        char if at in marked else "".join(filter(str.isalnum, fold(char))) for at, char in enumerate(text)
    )


def pasted(text: str) -> str:
    """All that is held against a paste, whose punctuation may or may not be Markdown."""
    text = unicodedata.normalize("NFKC", plain_signs(text))
    marked = _marked(text)
    return "".join(
        char if at in marked else char.casefold()
        for at, char in enumerate(text)
        if at in marked or char.isalnum() or _EMOJI.match(char)
    )


def exact(text: str) -> str:
    """All that is held against another export: everything but spacing and the shape of quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_SHAPES).split())
