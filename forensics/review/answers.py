"""The answers that each kind of question takes."""

import re
from collections.abc import Mapping

from forensics.model.review import Topic

SAME, EDIT, UNSURE = "same", "edit", "unsure"
# Of a run: its captures are another run's.
APART = "apart"
# Of a capture: no transcript is its run's.
NONE = "none"
# Withdraws whatever was decided before.
OPEN = "open"

ID_DIGITS = 12
_WORDS: Mapping[Topic, tuple[str, ...]] = {
    "edit": (SAME, EDIT, UNSURE),
    "unclear": (SAME, EDIT, UNSURE),
    "run": (SAME, EDIT, UNSURE, APART),
    "capture": (NONE,),
    "number": (SAME, UNSURE),
}
_VALUES: Mapping[Topic, tuple[str, str]] = {
    "capture": (rf"[0-9a-f]{{{ID_DIGITS}}}", "a run's transcript"),
    "number": (r"[0-9]+(?:[,.][0-9]+)*", "the right number"),
}


def is_answer(topic: Topic, answer: str) -> bool:
    is_value = topic in _VALUES and re.fullmatch(_VALUES[topic][0], answer)
    return answer in (*_WORDS[topic], OPEN) or bool(is_value)


def listed(topic: Topic) -> str:
    value = _VALUES[topic][1:] if topic in _VALUES else ()
    return f"{', '.join((*value, *_WORDS[topic]))} or {OPEN}"
