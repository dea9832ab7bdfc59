"""Who may talk to the studio: only its own page, on this computer."""

from flask import Response, abort, request

ADDRESS = "127.0.0.1"
MAX_UPLOAD = 500_000_000
"""Bytes in one request."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_strangers() -> None:
    """Another site can aim a browser here, under our name or, through its DNS, under its own."""
    host = request.headers.get("Host", "")
    name, _, port = host.lower().partition(":")
    if name not in (ADDRESS, "localhost") or not (port or "80").isdecimal():
        abort(403, f"The studio answers only at {ADDRESS} and localhost.")
    # A picture on another site's page is asked for with no Origin. A link to the page itself is harmless.
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
    if is_foreign or request.headers.get("Origin") not in (None, f"http://{host}"):
        abort(403, "The studio answers only its own page.")


def confine(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
