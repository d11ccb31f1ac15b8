"""The page's addresses. None takes a path: a picture is asked for by the hash of a study's file."""

import threading
from collections.abc import Callable

from flask import Blueprint, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.review.page.exhibits import pixels_of
from forensics.review.page.queue import Queue
from forensics.review.page.views import Views
from forensics.review.session import Session

_SEE_OTHER = 303


def routes(session: Session, stop: Callable[[], None], progress: Progress) -> Blueprint:
    page, handlers = Blueprint("page", __name__), _Handlers(session, stop, progress)
    page.get("/")(handlers.question)
    page.get("/question/<identifier>")(handlers.question)
    page.get("/all")(handlers.overview)
    page.get("/picture/<sha256>")(handlers.picture)
    for action in (handlers.answer, handlers.skip, handlers.undo, handlers.again, handlers.finish):
        page.post(f"/{action.__name__}")(action)
    page.before_request(handlers.take_turn)
    page.teardown_request(handlers.end_turn)
    page.errorhandler(ForensicsError)(handlers.failure)
    return page


class _Handlers:
    def __init__(self, session: Session, stop: Callable[[], None], progress: Progress) -> None:
        self._session, self._stop, self._progress = session, stop, progress
        self._queue = Queue(session)
        self._turn = threading.Lock()

    def take_turn(self) -> None:
        """Two tabs must not change the session at once. Pictures need not wait."""
        g.has_turn = request.endpoint != "page.picture" and self._turn.acquire()

    def end_turn(self, _: BaseException | None) -> None:
        if g.pop("has_turn", False):
            review = self._session.review
            self._turn.release()
            self._progress("Deciding", len(review.decided), len(review.questions))

    def question(self, identifier: str | None = None) -> ResponseReturnValue:
        places = self._queue.places(identifier)
        return self._views().question(places) if places else self.overview()

    def overview(self) -> ResponseReturnValue:
        self._session.catch_up()
        return self._views().render("overview.html")

    def picture(self, sha256: str) -> ResponseReturnValue:
        time = request.args.get("time", type=float)
        paths = (path for path, digest in self._session.digests.items() if digest == sha256)
        found = next(filter(None, (pixels_of(path, sha256, time) for path in paths)), None)
        return Response(found.png, mimetype="image/png") if found else abort(404)

    def answer(self) -> ResponseReturnValue:
        form = request.form
        # A button either is the answer, or names the field that holds it.
        answer = form.get("answer") or form.get(form.get("field", ""), "")
        if ids := form.getlist("id"):
            self._queue.answer(ids, answer.strip(), form.get("note", "").strip() or None)
        return _onward()

    def skip(self) -> ResponseReturnValue:
        if ids := request.form.getlist("id"):
            self._queue.skip(ids)
        return _onward()

    def undo(self) -> ResponseReturnValue:
        return _onward(self._queue.undo())

    def again(self) -> ResponseReturnValue:
        self._queue.skipped.clear()
        self._queue.status = ""
        return _onward()

    def finish(self) -> ResponseReturnValue:
        response = Response(self._views().render("finished.html"))
        response.call_on_close(self._stop)
        return response

    def failure(self, error: Exception) -> ResponseReturnValue:
        return self._views().render("failure.html", message=str(error)), 409

    def _views(self) -> Views:
        return Views(self._session, self._queue)


def _onward(identifier: str | None = None) -> ResponseReturnValue:
    return redirect(url_for("page.question", identifier=identifier), _SEE_OTHER)
