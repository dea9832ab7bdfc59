"""What every layout needs: the panel's measures, its random numbers and its figures."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from parade.ink.figure import Figure
from parade.ink.geometry import as_complex, as_points
from parade.ink.palette import Palette
from parade.pipelines.cast import Cast
from parade.pipelines.settings.scene import WallpaperSettings


@dataclass(frozen=True, eq=False)
class Wall:
    """Lengths are millimetres, from a panel's top left corner."""

    cast: Cast
    settings: WallpaperSettings
    tick: Callable[[], None]
    """Called for each figure that a layout asks for."""

    @cached_property
    def width(self) -> float:
        return self.settings.size_mm[0]

    @cached_property
    def height(self) -> float:
        return self.settings.size_mm[1]

    @cached_property
    def size(self) -> float:
        """A figure's usual longer side."""
        return self.settings.figure_mm

    @cached_property
    def gap(self) -> float:
        return self.settings.gap * self.size

    @cached_property
    def palette(self) -> Palette:
        return self.settings.colours()

    def beside(self, panel: int, step: int) -> int:
        """The number of the panel `step` to the right. A tile is its own neighbour."""
        return panel + step if self.settings.numbers else panel

    def rng(self, panel: int, *key: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, panel, *key])

    def figure(self, panel: int, index: int) -> Figure:
        """The panel's figure of this index, in colour, 1 long. The kinds take turns."""
        self.tick()
        kinds = len(self.cast.kinds)
        turn, kind = divmod(index, kinds)
        each = -(-self.settings.n // kinds)
        relative, own = divmod(turn, each)
        if self.cast.kinds[kind].is_fixed:
            own = turn
        figure = self.cast.figure(kind, panel * each + own, relative, self.settings.repeat == "parade")
        return self.palette.on(figure, turn + kind)

    def put(self, figure: Figure, size: float, centre: complex, angle: float = 0.0) -> Figure:
        """The figure `size` long, turned by `angle` radians, with its origin at `centre`."""
        turn = cmath.rect(size, angle)
        return figure.moved(
            lambda points: as_points(as_complex(points) * turn + centre), self.pen_scale(size)
        )

    def pen_scale(self, size: float) -> float:
        """Small figures get a finer pen, but not in proportion, so that all seem to be in one hand."""
        return float(size**0.6 * self.size**0.4)
