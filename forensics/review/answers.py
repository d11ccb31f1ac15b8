"""The answers that each kind of question takes."""

import re
from collections.abc import Mapping

from forensics.model.review import Question, Topic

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
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(?:\1[0-9]{3})*")


def is_answer(topic: Topic, answer: str) -> bool:
    is_value = topic in _VALUES and re.fullmatch(_VALUES[topic][0], answer)
    return answer in (*_WORDS[topic], OPEN) or bool(is_value)


def number_in(answer: str, question: Question) -> str | None:
    """`93.929` and `93 929` are `93,929`. None for a slip such as `6,83`, which a row would take for 6."""
    if answer in (SAME, question.reading):
        return question.reading
    if grouped := _GROUPED.fullmatch(answer):
        return answer.replace(grouped[1], ",")
    form = r"[0-9]+(?:\.[0-9]+)?" if question.may_have_decimals else "[0-9]+"
    return answer if re.fullmatch(form, answer) else None


def fits(answer: str, question: Question) -> bool:
    if question.topic == "number" and answer not in (UNSURE, OPEN):
        return number_in(answer, question) is not None
    return is_answer(question.topic, answer)


def listed(topic: Topic) -> str:
    value = _VALUES[topic][1:] if topic in _VALUES else ()
    return f"{', '.join((*value, *_WORDS[topic]))} or {OPEN}"
