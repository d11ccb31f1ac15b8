"""One colour and one sign for each class, the same in every plot."""

from collections.abc import Iterable

from forensics.dataset.frame import NOT_RECORDED, order_of
from forensics.report.plots.drawing import BLUE, GREEN, GREY, MUTED, ORANGE, PURPLE, RED, SKY, YELLOW

_CLASSES = {
    "web only": (BLUE, "W"),
    "web and shell": (GREEN, "B"),
    "shell only": (ORANGE, "S"),
    "no fetch": (MUTED, "N"),
    "yes": (RED, "Y"),
    "mixed": (ORANGE, "M"),
    "implicit": (YELLOW, "I"),
    "no": (SKY, "N"),
    "edited": (RED, "≠"),
    "inconclusive": (YELLOW, "?"),
    "display_only": (SKY, "~"),
    "unchanged": (GREEN, "="),
    "observed": (BLUE, ""),
    "claimed": (ORANGE, ""),
    "typed": (PURPLE, ""),
    **dict.fromkeys((NOT_RECORDED, "no_screenshots", "no_transcript"), (GREY, "")),
}
_OTHER = (PURPLE, "*")


def colour_of(value: str) -> str:
    return _CLASSES.get(value, _OTHER)[0]


def sign_of(value: str) -> str:
    return _CLASSES.get(value, _OTHER)[1]


def legend_of(column: str, values: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The colours and the signs of the classes that occur, by their names."""
    known = list(_CLASSES)
    present = sorted(
        set(values), key=lambda v: (known.index(v) if v in known else len(known), order_of(column)(v))
    )
    names = {value.replace("_", " ") if value in known else "other": value for value in present}
    return {name: colour_of(v) for name, v in names.items()}, {name: sign_of(v) for name, v in names.items()}
