"""A tile or a panel as a `Page`, with no files: `page_image(design(cast, settings), dpi)` shows it."""

import math
from dataclasses import replace
from functools import cache, partial
from itertools import count

import numpy as np

from parade.ink.export.origin import Origin
from parade.ink.export.page import Page, Placed
from parade.ink.figure import Figure
from parade.pipelines.cast import Cast
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.scene import WallpaperSettings
from parade.pipelines.wallpaper.lattice import lattice
from parade.pipelines.wallpaper.rows import rows
from parade.pipelines.wallpaper.tossed import tossed
from parade.pipelines.wallpaper.wall import Wall

DENSITY = 2.0
"""About how many figures go on a square of their size."""


def design(
    cast: Cast, settings: WallpaperSettings, panel: int | None = None, report: Report = ignore
) -> Page:
    """The tile or, where the settings ask for endless panels, the one of this number or else the first."""
    number = (panel or settings.numbers[0]) if settings.numbers else 0
    task, placings = f"Laying out panel {number}" if number else "Laying out", count(1)
    expected = DENSITY * math.prod(settings.size_mm) / settings.figure_mm**2
    wall = Wall(cast, settings, lambda: report(Progress(task, min(next(placings) / expected, 0.99))))
    placed = []
    for across, figures in _laid_out(wall, number).items():
        for figure in figures:
            for down in (-1, 0, 1):
                low, high = np.add(figure.box, (across * wall.width, down * wall.height))
                if (high > -wall.size / 50).all() and (
                    low - wall.size / 50 < (wall.width, wall.height)
                ).all():
                    placed.append(Placed(figure, across, down))

    def along_rows(one: Placed) -> tuple[int, float]:
        """Back and forth down the page, which keeps a plotter's travel short."""
        x, y = np.add(one.figure.box[0], (one.across * wall.width, one.down * wall.height))
        return int(y // wall.size), x * (-1) ** int(y // wall.size % 2)

    report(Progress(task, 1))
    ground = wall.palette.ground_for(cast.paper)
    return Page(
        wall.width,
        wall.height,
        tuple(sorted(placed, key=along_rows)),
        ground,
        origin_of(cast, settings, number),
    )


def origin_of(cast: Cast, settings: WallpaperSettings, panel: int) -> Origin:
    """The same for a panel that is made alone as for one of many."""
    return cast.origin(replace(settings, panel=panel or None, panels=None))


def _laid_out(wall: Wall, panel: int) -> dict[int, list[Figure]]:
    """The panel's figures, and those of the neighbours at -1 and 1 that can reach into it."""
    repeat = wall.settings.repeat
    if repeat == "tossed":
        return dict(enumerate(tossed(wall, panel)))
    steps = {"parade": (-1, 0, 1), "brick": (-1, 0)}.get(repeat, (0,))
    layout = cache(partial(rows if repeat == "parade" else lattice, wall))
    return {step: layout(wall.beside(panel, step)) for step in steps}
