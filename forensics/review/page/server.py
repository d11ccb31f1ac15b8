"""Serves the page to this machine alone, and there only to whoever has its address."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress

from flask import Flask, Response, abort, g, request
from werkzeug.serving import make_server

from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.review.page.routes import routes
from forensics.review.session import Session

_LOOPBACK = "127.0.0.1"
_TOKEN_BYTES = 24
_LARGEST_REQUEST_BYTES = 100_000
_POLICY = (
    "default-src 'none'; img-src 'self' data:; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    # Evidence must not stay behind in a browser's cache.
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(session: Session, announce: Callable[[str], None], progress: Progress) -> None:
    """Returns when the page is finished, or on Ctrl-C."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST_BYTES
    # Its log would print every address, and so the token.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        server = make_server(_LOOPBACK, 0, app, threaded=True)
    except (OSError, SystemExit) as error:
        raise ForensicsError(
            "no local port could be opened for the page. Use --list and --decide."
        ) from error
    host, token = f"{_LOOPBACK}:{server.port}", secrets.token_urlsafe(_TOKEN_BYTES)

    @app.before_request
    def admit() -> None:
        g.nonce = secrets.token_urlsafe(_TOKEN_BYTES)
        # Host stops a site that points its own name at this machine, and Origin one that posts a form here.
        origins = (f"http://{host}", None) if request.method in ("GET", "HEAD") else (f"http://{host}",)
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if request.headers.get("Host") != host or request.origin not in origins or not has_token:
            abort(403, "Open the address that forensics review printed. It is new at each start.")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS, **{"Content-Security-Policy": _POLICY.format(nonce=g.nonce)})
        return response

    def stop() -> None:
        threading.Thread(target=server.shutdown, daemon=True).start()

    app.register_blueprint(routes(session, stop, progress), url_prefix=f"/{token}")
    with server, suppress(KeyboardInterrupt):
        announce(f"http://{host}/{token}/")
        server.serve_forever()
