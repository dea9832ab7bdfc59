"""The regular repeats: a figure in each cell of a grid, whose columns or rows may be staggered."""

import numpy as np

from parade.ink.figure import Figure
from parade.pipelines.cast import mirrored
from parade.pipelines.wallpaper.wall import Wall

STRETCH = 1.25
"""The most that a figure's proportions change to fill its cell."""


def lattice(wall: Wall, panel: int) -> list[Figure]:
    """Grid, half-drop, brick or mirror. Stagger and symmetry are inside the panel, so it tiles straight."""
    repeat, kinds = wall.settings.repeat, len(wall.cast.kinds)
    usual_width, usual_height = (wall.size * side + wall.gap for side in wall.cast.extent)
    rows = _count(wall.height / usual_height, even=repeat == "brick")
    cell_height = wall.height / rows
    columns = _count(
        wall.width / (usual_width * cell_height / usual_height), repeat in ("half-drop", "mirror")
    )
    cell_width = wall.width / columns
    gap = min(wall.gap, cell_width / 2, cell_height / 2)

    # In random order, or the drawings that take turns would fall into stripes.
    distinct = columns // 2 if repeat == "mirror" else columns
    figures, used = [], [0] * kinds
    for cell in wall.rng(panel).permutation(rows * distinct).tolist():
        row, column = divmod(cell, distinct)
        kind = (row + column + panel * columns) % kinds
        figure = wall.figure(panel, used[kind] * kinds + kind)
        used[kind] += 1
        figure, size = _fitted(figure, (cell_width - gap, cell_height - gap), wall.cast.kinds[kind].is_fixed)
        x = (column + 0.5 + (repeat == "brick") * (row % 2) / 2) * cell_width
        y = (row + 0.5 + (repeat == "half-drop") * (column % 2) / 2) * cell_height
        if repeat == "mirror":
            figure = figure if column % 2 else mirrored(figure)
            figures.append(wall.put(mirrored(figure), size, complex(wall.width - x, y)))
        figures.append(wall.put(figure, size, complex(x, y)))
    return figures


def _fitted(figure: Figure, room: tuple[float, float], is_fixed: bool) -> tuple[Figure, float]:
    """The figure nearer to the room's proportions, unless it is fixed, and the size at which it fits."""
    across, down = room / figure.extent
    widening = 1.0 if is_fixed else float(np.clip(across / down, 1 / STRETCH, STRETCH)) ** 0.5
    figure = figure.moved(lambda points: points * np.array([widening, 1 / widening], np.float32))
    return figure, float((room / figure.extent).min())


def _count(cells: float, even: bool) -> int:
    step = 2 if even else 1
    return step * max(1, round(cells / step))
