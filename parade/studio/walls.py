"""A character's wallpaper: a small tile that follows the controls, and the file for print."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parade.errors import ParadeError
from parade.ink.export.page import INCH
from parade.ink.export.raster import page_image
from parade.ink.picture import Picture
from parade.pipelines.cast import Cast, CastSource
from parade.pipelines.settings.files import require_choice
from parade.pipelines.settings.scene import WallpaperSettings
from parade.pipelines.wallpaper.design import design
from parade.pipelines.wallpaper.printing import wallpaper
from parade.studio.figures import Figures
from parade.studio.folder import Folder, digest, listed, stamp
from parade.studio.latest import Latest
from parade.studio.originals import Originals

TILE = 1000
"""The longer side of the tile in the page, in pixels."""


class Walls:
    def __init__(self, folder: Folder, originals: Originals, figures: Figures) -> None:
        self._folder, self._originals, self._figures = folder, originals, figures
        self._cast = Latest[Cast]()

    def tile(self, source: str, settings: WallpaperSettings) -> Picture:
        sources, edition = self._sources(source)
        with self._figures.turn:
            cast = self._cast.get((source, edition, settings.seed), lambda: Cast(sources, settings))
            page = design(cast, settings)
        return np.asarray(page_image(page, TILE * INCH / max(settings.size_mm)))

    def printed(self, source: str, settings: WallpaperSettings, kind: str) -> Path:
        """What `parade wallpaper` writes. Each design has its own name, so none replaces another."""
        require_choice("format", kind, ("png", "svg", "pdf"))
        sources, edition = self._sources(source)
        name = f"{self._folder.name}-{settings.repeat}-{digest(source, edition, settings)}.{kind}"
        path = self._folder.path / "wallpaper" / name
        with self._figures.turn:
            if not path.exists():
                # An earlier proof of the very same design may still be there.
                wallpaper(path, *sources, settings=settings, force=True)
        return path

    def _sources(self, source: str) -> tuple[Sequence[CastSource], str]:
        require_choice("source", source, ("model", "drawings", "favourites"))
        if source == "model":
            return [self._figures.model()], self._figures.stamp
        if source == "drawings":
            return [self._originals.character()], stamp(self._folder.drawings)
        if not (paths := listed(self._folder.favourites)):
            raise ParadeError("There are no favourites yet. Keep some in the parade.")
        return paths, stamp(self._folder.favourites)
