"""What a character's model draws: finished sketches, the parade, and the favourites among them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

from parade.errors import ParadeError
from parade.ink.export.origin import read_origin
from parade.ink.files import encode_png, write_bytes
from parade.ink.folder import read_sketch
from parade.ink.picture import Picture
from parade.pipelines.finished import Finished
from parade.pipelines.like import changed, draw_options, recall
from parade.pipelines.model import Model
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.files import DrawFileSettings, FileSettings
from parade.pipelines.stored import DESCRIPTION
from parade.studio.folder import Folder, digest, listed, named, stamp
from parade.studio.latest import Latest


@dataclass(frozen=True)
class Wish:
    """One figure. With no sketch, it is a variation of the model's own drawings."""

    sketch: str
    settings: DrawSettings


class Figures:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._model = folder, Latest[Model]()
        self._drawn = lru_cache(8)(self._draw)
        self.turn = RLock()
        """Hold this to use the model, whose networks and caches are built on first use."""

    @property
    def stamp(self) -> str:
        """Empty while there is no model."""
        return stamp(self._folder.model / DESCRIPTION)

    def model(self) -> Model:
        if not self.stamp:
            raise ParadeError(f"{self._folder.name} is not trained yet. Train it first.")
        return self._model.get(self.stamp, lambda: Model.load(self._folder.model))

    def add_sketch(self, path: Path) -> str:
        """Store a sketch as it was read, under a name that follows from its content."""
        content = encode_png(read_sketch(path).stages[0])
        name = f"sketch-{digest(content)}.png"
        if not (self._folder.sketches / name).exists():
            write_bytes(self._folder.sketches / name, content)
        return name

    def finished(self, wish: Wish) -> Finished:
        with self.turn:
            return self._drawn(self.model(), wish, *map(stamp, self._sketches(wish.sketch)))

    def stage(self, wish: Wish, count: int | None) -> Picture:
        """The figure with only the first `count` of its new layers, or with all."""
        finished = self.finished(wish)
        return replace(finished, layers=dict(list(finished.layers.items())[:count])).picture

    def mark_of(self, wish: Wish) -> str:
        """Tells one figure from all others, whatever its size. Its files' names end in this."""
        return digest(self.model().stored.training["run"], wish.sketch, replace(wish.settings, size=None))

    def name_of(self, wish: Wish) -> str:
        return f"{self._folder.name}-{self.mark_of(wish)}"

    def keep(self, wish: Wish) -> str:
        """Write a favourite at full size, with the record of its origin that `draw --like` reads."""
        content = self.finished(replace(wish, settings=replace(wish.settings, size=None))).encoded(
            FileSettings()
        )
        return self._keep(self.name_of(wish), content)

    def keep_sketch(self, name: str) -> str:
        """A picture whose last layer was corrected by hand is a favourite as it is."""
        path = named(self._folder.sketches, name)
        return self._keep(path.stem, path.read_bytes())

    def favourites(self) -> list[dict[str, Any]]:
        """Newest first. `wish` says how to draw one again, if the present model drew it."""
        paths = sorted(listed(self._folder.favourites), key=lambda path: -path.stat().st_mtime_ns)
        return [{"name": path.name, "wish": self._wish_of(path)} for path in paths]

    def _keep(self, stem: str, content: bytes) -> str:
        path = self._folder.favourites / f"{stem}.png"
        if not path.exists():
            write_bytes(path, content)
        return path.name

    def _sketches(self, name: str) -> list[Path]:
        return [named(self._folder.sketches, name)] if name else []

    def _draw(self, model: Model, wish: Wish, *stamps: str) -> Finished:
        """`stamps` only tell the cache when a sketch's file has changed."""
        settings = replace(wish.settings, n=None if wish.sketch else 1)
        return next(model.draw(*self._sketches(wish.sketch), **draw_options(settings)))

    def _wish_of(self, path: Path) -> dict[str, Any] | None:
        with suppress(ParadeError):
            sketch = read_origin(path).get("sketch") or ""
            settings = recall(path, self.model(), [*self._sketches(sketch)], DrawFileSettings()).settings
            return {"sketch": sketch} | changed(replace(DrawSettings(**draw_options(settings)), n=None))
        return None
