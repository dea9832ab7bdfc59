"""One new character."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from parade.errors import ParadeError
from parade.ink.files import encode_png, write_png
from parade.ink.layer import Layer
from parade.ink.picture import Picture
from parade.ink.render import inked


@dataclass(frozen=True, eq=False)
class Finished:
    """One new character: a sketch, and the layers added to it, in the sketch picture's pixels."""

    name: str
    sketch: Picture
    outline: Layer
    """The sketch, traced."""
    layers: dict[str, Layer]
    origin: dict[str, Any]
    """What made it: `model` (a digest), `sketch` (a path, a name, or None), `number` and `settings`."""
    strokes: int
    """How many strokes were drafted."""
    kept: int
    """How many of those stand as drafted, not as the generator redrew them."""

    @cached_property
    def picture(self) -> Picture:
        return inked(self.sketch, list(self.layers.values()))

    def save(self, path: str | Path) -> None:
        if Path(path).suffix.lower() != ".png":
            raise ParadeError(f"{path}: characters are saved as PNG. End the name with .png.")
        write_png(Path(path), self.picture)

    def _repr_png_(self) -> bytes:
        return encode_png(self.picture)
