"""Like areas that one layer closes, such as spikes: one left blank among coloured ones is a slip."""

from collections.abc import Iterator, Sequence

import numpy as np

from parade.ink.geometry import Array, as_complex, as_points, look_up
from parade.ink.layer import Layer

_AROUND = np.exp(2j * np.pi * np.arange(8) / 8)


def siblings(areas: Array, layers: Sequence[Layer], reach: float) -> Iterator[Array]:
    """For each layer, the numbers of the areas of about one size within `reach` of its lines.

    `areas` is a map in which lines are 0. A small area is a chink between lines, unless one stroke rings it.
    """
    sizes = np.bincount(areas[::2, ::2].ravel(), minlength=areas.max() + 1)
    for layer in layers:
        beside = look_up(areas, as_points(as_complex(layer.strokes.points)[:, None] + reach * _AROUND))
        numbers, counts = np.unique(beside, return_counts=True)
        numbers = numbers[(numbers > 0) & (numbers != areas[0, 0]) & (counts >= len(_AROUND))]
        if len(numbers) > 2:
            relative = sizes[numbers] / max(np.median(sizes[numbers]), 1)
            rings = [
                path.mean(0) for path in layer.strokes.paths if np.hypot(*path[0] - path[-1]) < reach / 2
            ]
            is_ringed = np.isin(numbers, look_up(areas, np.reshape(rings, (-1, 2))))
            yield numbers[((relative > 1 / 4) | is_ringed) & (relative < 3)]


def filled_in(labels: Array, groups: Iterator[Array]) -> Array:
    """Each area's label, with blank ones given the colour that their coloured siblings agree on."""
    labels = labels.copy()
    for group in groups:
        counts = np.bincount(labels[group], minlength=2)[1:]
        if counts.max() >= max(2, 0.7 * counts.sum(), 0.3 * len(group)):
            labels[group[labels[group] == 0]] = 1 + counts.argmax()
    return labels
