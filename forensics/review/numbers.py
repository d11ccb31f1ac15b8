"""Asks about a figure from pixels that would reach a run's row."""

import re
from dataclasses import replace

from forensics.findings.figures import Figure
from forensics.model.review import Question
from forensics.review.answers import OPEN, SAME, number_in
from forensics.review.questions import Questions, question_id

_ASKED = re.compile(r"Does this read (.+)\?")
_CARD = "It is the last line that a tool’s card shows, and a card may show less than it holds."
_UNSURE = "OCR was unsure of a digit, or of where the number begins and ends."


def read_figure(figure: Figure, questions: Questions, *, ends_a_card: bool) -> str | None:
    """What a person read there, or None while nobody has, or could."""
    question = _question(figure, questions, ends_a_card)
    answer = questions.ask(question)
    return number_in(answer, question) if answer else None


def was_read(figure: Figure, questions: Questions) -> bool:
    """An answer is about the pixels. It holds whatever a later reader makes of them."""
    answered = [
        (decision, asked[1])
        for decision in questions.numbers_at(figure.source)
        if (asked := _ASKED.fullmatch(decision.asked))
    ]
    for decision, reading in answered:
        if reading != figure.reading:
            answer = reading if decision.answer == SAME else decision.answer
            questions.carry_over(replace(decision, answer=answer), _question(figure, questions, False))
    return bool(answered) and answered[-1][0].answer != OPEN


def _question(figure: Figure, questions: Questions, ends_a_card: bool) -> Question:
    source, reading = figure.source, figure.reading
    files = questions.evidence([source.path])
    return Question(
        question_id("number", files[0].sha256, source.box, source.time, figure.offset, reading),
        "number",
        f"Did the view stop at line {reading}?" if ends_a_card else f"Does this read {reading}?",
        files,
        (_CARD if ends_a_card else _UNSURE,),
        pictures=(questions.picture_of(source),),
        source=source,
        reading=reading,
        may_have_decimals=figure.is_scaled,
    )
