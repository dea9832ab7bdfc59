"""The web application, and its server on the loopback address."""

import logging
import mimetypes
from typing import Any

from flask import Flask, Response
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, InternalServerError

from parade.errors import ParadeError, require_range
from parade.studio.desk import Studio
from parade.studio.guard import ADDRESS, MAX_UPLOAD, confine, refuse_strangers
from parade.studio.home import home
from parade.studio.routes import routes

Failure = tuple[dict[str, str], int]
TOO_LARGE = f"That is over {MAX_UPLOAD // 10**6} MB or 1,000 files. Add fewer at a time."


def application(studio: Studio) -> Flask:
    # Windows' registry may call scripts plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_folder="page")
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["studio"] = studio

    @app.url_value_preprocessor
    def guard(endpoint: str | None, values: object) -> None:
        """Flask runs this before all else, even the search for a character's folder."""
        refuse_strangers()

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.errorhandler(ParadeError)
    def curable(error: ParadeError) -> Failure:
        return {"error": studio.reworded(str(error))}, 422

    @app.errorhandler(OSError)
    def unwritable(error: OSError) -> Failure:
        return curable(ParadeError(f"{error.filename}: {error.strerror}. Check the path and the free space."))

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Failure:
        if isinstance(error, InternalServerError):
            return {"error": f"The studio met a fault of its own: {error.original_exception!r}"}, 500
        return {"error": TOO_LARGE if error.code == 413 else str(error.description)}, error.code or 500

    app.after_request(confine)
    app.register_blueprint(home)
    app.register_blueprint(routes)
    return app


def server(studio: Studio, port: int) -> Any:
    """Bound and ready to `run()`. Port 0 takes any free one, which is then its `effective_port`."""
    require_range("port", port, 0, 65535)
    # It would warn whenever one request waits for another.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return create_server(
            application(studio), host=ADDRESS, port=port, threads=8, max_request_body_size=MAX_UPLOAD
        )
    except OSError as error:
        raise ParadeError(
            f"Port {port}: {error.strerror}. If a studio is running, open http://{ADDRESS}:{port}/; "
            "otherwise give another --port."
        ) from error
