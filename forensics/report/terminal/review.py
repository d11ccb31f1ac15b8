"""The terminal view of a review, and what other views say of one."""

from rich.console import Console
from rich.text import Text

from forensics.documents.review import ReviewResult
from forensics.model.review import Question, Review
from forensics.plurals import counted
from forensics.report.questions import TOPICS, answer_in_words
from forensics.report.terminal.parts import one_line

_LAPSED_LISTED = 5


def show(console: Console, result: ReviewResult) -> None:
    review = result.review
    for question in review.open if result.lists_questions else ():
        _show_question(console, question)
    show_lapsed(console, review)
    if result.recorded and review.file:
        saved = f"Recorded {counted(len(result.recorded), 'decision')} in {review.file.path}."
        console.print(one_line(saved), soft_wrap=True)
    console.print(
        Text(f"{counted(len(review.open), 'question')} open, {len(review.decided)} decided.", "bold")
    )


def show_standing(console: Console, review: Review) -> None:
    """How far the review has come, and how to go on."""
    show_lapsed(console, review)
    if review.decided and review.file:
        applied = f"Follows {counted(len(review.decided), 'decision')} in {review.file.path}."
        console.print(one_line(applied), soft_wrap=True)
    if review.open and review.command:
        advice = f"{counted(len(review.open), 'question')} open: {review.command}"
        console.print(one_line(advice), soft_wrap=True)


def show_lapsed(console: Console, review: Review) -> None:
    for lapsed in review.lapsed[:_LAPSED_LISTED]:
        decision = lapsed.decision
        words = f"{decision.id} ({answer_in_words(decision)}). {lapsed.reason}"
        console.print(Text("No longer applies: ", "yellow") + one_line(words), soft_wrap=True)
    if len(review.lapsed) > _LAPSED_LISTED:
        console.print(Text("   and more. --json lists them all.", "dim"))


def _show_question(console: Console, question: Question) -> None:
    heading = Text.assemble((question.id, "bold"), (f" {TOPICS[question.topic]}. ", "yellow"))
    console.print(heading + one_line(question.heading), soft_wrap=True)
    choices = (f"{choice.answer} is {choice.path}. {choice.reason}" for choice in question.choices)
    lines = [
        *map(one_line, (*question.reasons, *choices)),
        *(one_line(f.path, "dim") for f in question.files),
    ]
    for line in lines:
        console.print(Text("   ") + line, soft_wrap=True)
    console.print()
