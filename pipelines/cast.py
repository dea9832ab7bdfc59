"""The characters of a wallpaper or an animation, by number, at one size and in one pen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache

import numpy as np

from parade.augment.recipe import EXPRESSIVE
from parade.augment.register import Outline, register
from parade.errors import ParadeError
from parade.ink.export.origin import Origin
from parade.ink.figure import Figure
from parade.ink.geometry import Frame, as_complex, as_points
from parade.pipelines.settings.scene import CastSettings
from parade.pipelines.settings.vary import without_folders
from parade.pipelines.supply import CastSource as CastSource
from parade.pipelines.supply import Maker, supply_of, warped

SAMPLE = 5
"""The first this many of a kind set its usual pen and proportions."""
RELATIVE = 0.45
"""The strength of the warp that makes a further figure from one that is already drawn."""


@dataclass(frozen=True, eq=False)
class Kind:
    """An endless supply of one character."""

    make: Maker
    is_fixed: bool
    """Finished pictures, which are used as they are."""

    @cached_property
    def sample(self) -> list[Figure]:
        return [self.make(number) for number in range(SAMPLE)]

    @cached_property
    def pen(self) -> float:
        """As a share of a figure's longer side."""
        return float(np.median([figure.pen.width / figure.extent.max() for figure in self.sample]))


class Cast:
    """Figures by number. Each is centred on (0, 0), has a longer side of 1 and its kind's usual pen.

    It remembers the latest that it drew, so keep one while trying layouts and colours.
    """

    def __init__(self, sources: Sequence[CastSource], settings: CastSettings) -> None:
        if not sources:
            raise ParadeError("There is nothing to draw. Give a model, or a folder of drawings or pictures.")
        self.settings = settings
        self.supplies = [supply_of(source, settings) for source in sources]

    @cached_property
    def kinds(self) -> list[Kind]:
        return [Kind(supply.maker(self.settings), not supply.recipe) for supply in self.supplies]

    def origin(self, settings: CastSettings) -> Origin:
        labels = [supply.label for supply in self.supplies]
        return {"characters": labels, "settings": without_folders(asdict(settings))}

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The usual width and height."""
        extents = [figure.extent / figure.extent.max() for kind in self.kinds for figure in kind.sample]
        width, height = np.mean(extents, axis=0).tolist()
        return width, height

    @property
    def paper(self) -> tuple[int, int, int]:
        return self.kinds[0].sample[0].paper

    def figure(self, kind: int, number: int, relative: int = 0, in_step: bool = False) -> Figure:
        """Any `relative` but 0 is warped once more. `in_step` turns it to face as its kind's first does."""
        source = self.kinds[kind]
        figure = source.make(number)
        if relative and not source.is_fixed:
            rng = np.random.default_rng([self.settings.seed, number, relative])
            figure = warped(figure, EXPRESSIVE.sample(rng, RELATIVE * self.settings.strength))
        scale = 1 / float(figure.extent.max())
        frame = Frame.taking(np.mean(figure.box, axis=0), (0, 0), scale)
        figure = figure.moved(frame, source.pen / figure.pen.width)
        return mirrored(figure) if in_step and _is_opposite(source.sample[0], source.make(number)) else figure


def mirrored(figure: Figure) -> Figure:
    """About x = 0."""
    return figure.moved(lambda points: as_points(-as_complex(points).conj()))


@lru_cache(maxsize=256)
def _is_opposite(first: Figure, other: Figure) -> bool:
    return register([Outline.of(first.ink.strokes)], Outline.of(other.ink.strokes))[0].mirrored
