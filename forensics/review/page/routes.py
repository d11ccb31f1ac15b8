"""The page's addresses. None takes a path: a picture is asked for by the hash of a study's file."""

import threading
from collections.abc import Callable

from flask import Blueprint, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.review.page.actions import Actions, Reply
from forensics.review.page.pixels import pixels_of
from forensics.review.page.queue import Queue
from forensics.review.page.views import Views
from forensics.review.session import Session

_SEE_OTHER, _CONFLICT = 303, 409
_LINE_ENDS = str.maketrans("", "", "\r\n")


def routes(session: Session, stop: Callable[[], None], progress: Progress) -> Blueprint:
    page, handlers = Blueprint("page", __name__), _Handlers(session, stop, progress)
    page.get("/")(handlers.question)
    page.get("/question/<identifier>")(handlers.question)
    page.get("/question/<identifier>/beside")(handlers.beside)
    page.get("/all")(handlers.overview)
    page.get("/picture/<sha256>")(handlers.picture)
    for action in (
        handlers.answer,
        handlers.skip,
        handlers.undo,
        handlers.leave,
        handlers.again,
        handlers.finish,
    ):
        page.post(f"/{action.__name__}")(action)
    page.before_request(handlers.take_turn)
    page.teardown_request(handlers.end_turn)
    page.errorhandler(ForensicsError)(handlers.failure)
    return page


class _Handlers:
    def __init__(self, session: Session, stop: Callable[[], None], progress: Progress) -> None:
        self._session, self._stop, self._progress = session, stop, progress
        self._queue = Queue(session)
        self._actions = Actions(session, self._queue)
        self._turn = threading.Lock()
        # What the last button did, or why it did nothing. The next screen says it, once.
        self._status = self._refusal = ""

    def take_turn(self) -> None:
        """Two tabs must not change the session at once. Pictures need not wait."""
        g.has_turn = request.endpoint != "page.picture" and self._turn.acquire()
        if g.has_turn:
            self._session.follow_file()

    def end_turn(self, _: BaseException | None) -> None:
        if g.pop("has_turn", False):
            review = self._session.review
            self._turn.release()
            self._progress("Deciding", len(review.decided), len(review.questions))

    def question(self, identifier: str | None = None) -> ResponseReturnValue:
        found = self._queue.find(identifier)
        # Each question has its own address, so that the browser's Back leads to the one before.
        if not found or found.id != identifier:
            return _to(found.id) if found else _to_overview()
        return self._screen().question(self._queue.places(found))

    def beside(self, identifier: str) -> ResponseReturnValue:
        question = self._session.questions.get(identifier) or abort(404)
        run = self._session.run_answered(request.args.get("run", "")) or abort(404)
        views = Views(self._session, self._queue, self._actions)
        return views.render("beside.html", question=question, run=run)

    def overview(self) -> ResponseReturnValue:
        self._session.catch_up(fully=True)
        return self._screen().render("overview.html")

    def picture(self, sha256: str) -> ResponseReturnValue:
        time = request.args.get("time", type=float)
        paths = (path for path, digest in self._session.digests.items() if digest == sha256)
        found = next(filter(None, (pixels_of(path, sha256, time) for path in paths)), None)
        return Response(found.png, mimetype="image/png") if found else abort(404)

    def answer(self) -> ResponseReturnValue:
        form, reply = request.form, _reply()
        # A button either is the answer, or names the field that holds it.
        answer = form.get("answer") or form.get(form.get("field", ""), "")
        if reply.places:
            self._status = self._actions.answer(reply, answer.strip())
        return _to(None)

    def skip(self) -> ResponseReturnValue:
        if (reply := _reply()).places:
            self._status = self._actions.skip(reply)
        return _to(None)

    def undo(self) -> ResponseReturnValue:
        step = self._actions.undoable()
        self._status = self._actions.undo(_reply(), request.form.get("undoes", ""))
        return _to(step.ids[0] if step else None)

    def leave(self) -> ResponseReturnValue:
        self._status = self._actions.keep_note(_reply())
        return _to_overview()

    def again(self) -> ResponseReturnValue:
        self._queue.skips.clear()
        return _to(None)

    def finish(self) -> ResponseReturnValue:
        response = Response(self._screen().render("finished.html"))
        response.call_on_close(self._stop)
        return response

    def failure(self, error: Exception) -> ResponseReturnValue:
        self._refusal = str(error)
        if request.method != "POST":
            return self._screen().render("failure.html"), _CONFLICT
        shown = request.form.get("question")
        return _to(shown) if shown else _to_overview()

    def _screen(self) -> Views:
        views = Views(self._session, self._queue, self._actions, self._status, self._refusal)
        self._status = self._refusal = ""
        return views


def _reply() -> Reply:
    form = request.form
    # A text field drops the line ends of a note that came from the command line.
    note, shown = (form.get(name, "").translate(_LINE_ENDS).strip() for name in ("note", "note-shown"))
    places = {identifier: form.get(f"state-{identifier}", "") for identifier in form.getlist("id")}
    return Reply(places, None if note == shown else note)


def _to(identifier: str | None) -> ResponseReturnValue:
    return redirect(url_for("page.question", identifier=identifier), _SEE_OTHER)


def _to_overview() -> ResponseReturnValue:
    return redirect(url_for("page.overview"), _SEE_OTHER)
