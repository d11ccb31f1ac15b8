"""Draws the page's screens from a session."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import PurePath

from flask import g, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader

from forensics.documents.diff import DiffResult
from forensics.model.review import Choice, Picture, Question
from forensics.model.source import Source, clock_time
from forensics.report.html.rendering import environment
from forensics.report.questions import TOPICS, runs_by_file
from forensics.review.decisions import DEFAULT_FILE
from forensics.review.page.exhibits import Message, Pixels, messages_in, pixels_of, shortened
from forensics.review.page.queue import Queue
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

    def __init__(self, session: Session, queue: Queue) -> None:
        self._session, self._queue = session, queue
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

    def messages(self, path: str, choice: Choice | None = None) -> list[Message] | None:
        return messages_in(path, self._session.digests[path], choice.shared if choice else ())

    def run_of(self, path: str) -> Run | None:
        return self._session.runs[self._homes[path]] if path in self._homes else None

    def pictured_records(self, question: Question) -> list[list[Picture]]:
        """A diff may hold one set of captures against another."""
        later = self._session.result.after if isinstance(self._session.result, DiffResult) else ()
        records = groupby(question.pictures, lambda picture: picture.source.path in later)
        return [list(pictures) for _, pictures in records]

    def choices(self, question: Question) -> list[Choice]:
        return [choice for choice in question.choices if choice.path in self._homes]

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
