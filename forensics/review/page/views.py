"""Draws the page's screens from a session."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import PurePath

from flask import g, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader

from forensics.documents.diff import DiffResult
from forensics.model.review import Picture, Question
from forensics.model.source import Source, clock_time
from forensics.report.html.rendering import environment
from forensics.report.questions import TOPICS, runs_by_file
from forensics.review.decisions import DEFAULT_FILE
from forensics.review.page.actions import Actions
from forensics.review.page.pixels import Pixels, pixels_of
from forensics.review.page.queue import Queue
from forensics.review.page.texts import Beside, Mark, Message, as_compared, beside_capture, shortened
from forensics.review.session import Session
from forensics.study.run import Run

_TEMPLATES = {"edit": "change", "unclear": "change", "run": "run", "capture": "capture", "number": "number"}
_PICTURES_AHEAD = 6
_LONGEST_NAME_CHARS = 42


@dataclass(frozen=True, slots=True)
class Shown:
    """A picture, and the address at which the browser gets it."""

    pixels: Pixels
    address: str


class Views:
    """Its public methods are also what the templates call."""

    def __init__(
        self, session: Session, queue: Queue, actions: Actions, status: str = "", refusal: str = ""
    ) -> None:
        self._session, self._queue, self.actions = session, queue, actions
        self.status, self.refusal = status, refusal
        self._homes = runs_by_file(session.runs)

    def question(self, places: Sequence[Question]) -> str:
        later = [each for each in self._queue.upcoming() if each not in places][:_PICTURES_AHEAD]
        ahead = dict.fromkeys(self._address(picture.source) for each in later for picture in each.pictures)
        template = f"{_TEMPLATES[places[0].topic]}.html"
        return self.render(template, places=places, question=places[0], ahead=list(ahead)[:_PICTURES_AHEAD])

    def render(self, template: str, **values: object) -> str:
        session = self._session
        return (
            _environment()
            .get_template(template)
            .render(
                values, view=self, session=session, review=session.review, queue=self._queue, nonce=g.nonce
            )
        )

    def shown(self, source: Source) -> Shown | None:
        pixels = pixels_of(source.path, self._session.digests[source.path], source.time)
        return Shown(pixels, self._address(source)) if pixels else None

    def beside(self, question: Question, paths: Sequence[str]) -> Beside | None:
        return beside_capture(((path, self._session.digests[path]) for path in paths), question.words)

    def written_records(self, question: Question) -> list[tuple[str, Sequence[Message] | None]]:
        """The transcripts of a run, each by its path."""
        written = (phrase for phrase in question.phrases if not phrase.source.box)
        records = [list(phrases) for _, phrases in groupby(written, lambda phrase: phrase.record)]
        if records:
            return [(phrases[-1].source.path, as_compared(phrases)) for phrases in records]
        pictured = {picture.source.path for picture in question.pictures}
        plain = {f.path: self.beside(question, [f.path]) for f in question.files if f.path not in pictured}
        return [(path, found.messages if found else None) for path, found in plain.items()]

    def marks(self, question: Question) -> list[Mark]:
        return [(each.source, each.outcome) for each in question.phrases if each.outcome != "not compared"]

    def run_of(self, path: str) -> Run | None:
        return self._session.runs[self._homes[path]] if path in self._homes else None

    def pictured_records(self, question: Question) -> list[list[Picture]]:
        """A diff may hold one set of captures against another."""
        later = self._session.result.after if isinstance(self._session.result, DiffResult) else ()
        records = groupby(question.pictures, lambda picture: picture.source.path in later)
        return [list(pictures) for _, pictures in records]

    def offered(self, question: Question) -> list[tuple[Run, str]]:
        """The likeliest runs for a capture, and the one that was chosen before, each with its reason."""
        reasons = {choice.path: choice.reason for choice in question.choices if choice.path in self._homes}
        offered = [(self._session.runs[self._homes[path]], reason) for path, reason in reasons.items()]
        saved = self.saved_run(question)
        is_missing = saved and all(run is not saved for run, _ in offered)
        return [*offered, (saved, "Chosen before.")] if saved and is_missing else offered

    def saved_run(self, question: Question) -> Run | None:
        answer = question.decision and question.decision.answer
        return self._session.run_answered(answer) if answer else None

    def last_picture(self, run: Run) -> Picture:
        """What stands for a run that has no transcript."""
        own = [each.screenshot for each in run.pairings if each.method != "decision"] or run.screenshots
        panes = (Picture(Source(path, time=time), pane.box) for (path, time), pane in run.panes.items())
        return next(
            (each for each in reversed(list(panes)) if each.source.path in own), Picture(Source(own[-1]))
        )

    def title(self, question: Question) -> str:
        path = question.files[0].path
        run = None if question.topic == "capture" else self.run_of(path)
        return run.title if run else PurePath(path).name

    def _address(self, source: Source) -> str:
        return url_for("page.picture", sha256=self._session.digests[source.path], time=source.time)


@cache
def _environment() -> Environment:
    """The reports' own, with its escaping and its styles."""
    loaders = [PackageLoader("forensics.review.page"), PackageLoader("forensics.report.html")]
    pages = environment().overlay(loader=ChoiceLoader(loaders))
    pages.globals = {
        **pages.globals,
        "url_for": url_for,
        "topics": TOPICS,
        "default_file": DEFAULT_FILE,
        "clock_time": clock_time,
        "file_name": lambda path: shortened(PurePath(path).name, _LONGEST_NAME_CHARS),
    }
    return pages
