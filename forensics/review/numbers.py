"""Asks about a figure from pixels that would reach a run's row."""

from forensics.findings.figures import Figure
from forensics.model.review import Question
from forensics.review.answers import number_in
from forensics.review.questions import Questions, question_id

_CARD = "It is the last line that a tool’s card shows, and a card may show less than it holds."
_UNSURE = "OCR was unsure of a digit, or of where the number begins and ends."


def read_figure(figure: Figure, questions: Questions, *, ends_a_card: bool) -> str | None:
    """What a person read there, or None while nobody has, or could."""
    source, reading = figure.source, figure.reading
    files = questions.evidence([source.path])
    question = Question(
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
    answer = questions.ask(question)
    return number_in(answer, question) if answer else None
