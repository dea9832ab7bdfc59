"""From a request's parameters to settings. Only the listed ones can be set, and none names a file."""

from collections.abc import Callable, Mapping
from typing import Any

from flask import request

from parade.errors import ParadeError
from parade.pipelines.settings.draw import DrawSettings
from parade.studio.figures import Wish

Readers = Mapping[str, Callable[[str], Any]]


def _words(text: str) -> str:
    if "@" in text:
        raise ValueError("a place may be a file's path")
    return text


VARY: Readers = {"seed": int, "size": int, "strength": float, "learned": float, "expression": _words}
DRAW: Readers = {**VARY, "first": int, "take": int, "novelty": float, "layers": str, "reroll": str}
TRAIN: Readers = {"seed": int, "steps": int}
WALL: Readers = {"seed": int, "dpi": float, "gap": float, "turn": float} | dict.fromkeys(
    ("width", "height", "figure", "repeat", "palette", "ink", "fill", "ground"), str
)


def asked(readers: Readers) -> dict[str, Any]:
    """Those of the parameters that were given, and are not empty."""
    found = {}
    for name, read in readers.items():
        if text := request.values.get(name):
            try:
                found[name] = read(text)
            except ValueError as error:
                raise ParadeError(f"{name} cannot be {text!r}. Correct it.") from error
    return found


def wish() -> Wish:
    return Wish(request.values.get("sketch", ""), DrawSettings(**asked(DRAW)))
