"""A trained model, and the characters that it draws."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from parade.augment.recipe import EXPRESSIVE, Recipe
from parade.augment.resample import MARGIN, Placement, letterbox, place, warp_stages
from parade.augment.warp import Chain
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import MAX_PIXELS, encode_png, write_png
from parade.ink.folder import read_sketch
from parade.ink.geometry import Frame, Size, bounds
from parade.ink.layer import Layer
from parade.ink.picture import Picture
from parade.ink.render import inked
from parade.pipelines.chain import Painter, Registered, add_layers
from parade.pipelines.settings import VARIATIONS, DrawSettings
from parade.pipelines.sources import SketchSource, expanded
from parade.pipelines.stored import Stored, read_model, save_model
from parade.pipelines.vary import scaled


@dataclass(frozen=True, eq=False)
class Finished:
    """One new character: a sketch, and the layers added to it, in the sketch picture's pixels."""

    name: str
    sketch: Picture
    layers: dict[str, Layer]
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


class Model:
    """One generator for each layer, and the artist's traced drawings that drafts come from."""

    def __init__(self, stored: Stored) -> None:
        self.stored = stored

    @classmethod
    def load(cls, folder: str | Path) -> "Model":
        return cls(read_model(Path(folder)))

    def save(self, folder: str | Path) -> None:
        save_model(self.stored, Path(folder))

    @property
    def stages(self) -> tuple[str, ...]:
        return self.stored.stages

    def draw(
        self, *sketches: SketchSource, recipe: Recipe = EXPRESSIVE, **options: Any
    ) -> Iterator[Finished]:
        """Finished characters, one at a time. `options` are the fields of `DrawSettings`.

        Each sketch is finished as it is or, with `n`, varied that many times. With no sketch, the
        artist's own first stages take turns.
        """
        settings = DrawSettings(**options)
        indices = self._indices(settings.layers)
        if not sketches:
            if indices[0] > 1:
                raise ParadeError(
                    f"Adding {self.stages[indices[0]]} alone needs a sketch with the earlier layers."
                )
            own = self.stored.sketches
            for number in range(settings.n or VARIATIONS):
                turn = number % len(own)
                name = f"{self.stored.name}-{number:04}"
                yield self._finish(name, own[turn], self._own_fits[turn], number, settings, recipe)
        for source in expanded(sketches):
            drawing = source if isinstance(source, Drawing) else read_sketch(source)
            drawing = drawing if len(drawing.stages) == 1 else Drawing(drawing.name, drawing.stages[-1:])
            registered = self._register(drawing, indices[0], source)
            for number in range(settings.n or 1):
                name = f"{drawing.name}-{number:04}" if settings.n else drawing.name
                yield self._finish(
                    name, drawing, registered, number, settings, recipe if settings.n else None
                )

    @cached_property
    def _painters(self) -> dict[int, Painter]:
        from parade.models import pix2pix

        painters = {}
        for index, weights in enumerate(self.stored.weights, 1):
            network = pix2pix.generator(self.stored.channels)
            network.set_weights(weights)
            painters[index] = pix2pix.painter(network)
        return painters

    @cached_property
    def _own_fits(self) -> list[Registered]:
        return [self._register(sketch, 1, sketch) for sketch in self.stored.sketches]

    def _register(self, drawing: Drawing, depth: int, source: Path | Drawing) -> Registered:
        strokes = drawing.layers[0].strokes
        if not len(strokes) or strokes.length < 6 * drawing.pen.width:
            name = source.name if isinstance(source, Drawing) else source
            raise ParadeError(
                f"{name}: there are no lines to build on. Draw the {self.stages[0]} in outline."
            )
        return Registered.of(drawing.layers[0], drawing.pen, depth, self.stored.examples)

    def _indices(self, names: tuple[str, ...]) -> list[int]:
        known = [stage.casefold() for stage in self.stages]
        for name in names:
            if name.casefold() not in known[1:]:
                raise ParadeError(
                    f"The model has no layer {name!r}. Choose from {', '.join(self.stages[1:])}."
                )
        return sorted({known.index(name.casefold(), 1) for name in names} or range(1, len(known)))

    def _finish(
        self,
        name: str,
        drawing: Drawing,
        sketch: Registered,
        number: int,
        settings: DrawSettings,
        recipe: Recipe | None,
    ) -> Finished:
        # The figure's rough size is mixed in, or every sketch of a batch would make the same choices.
        extent = (np.ptp(drawing.hull, axis=0) // 4).astype(int).tolist()
        rng = np.random.default_rng([settings.seed, number, *extent])
        placement = place(drawing, recipe.sample(rng, settings.strength) if recipe else Chain())
        indices, painters = self._indices(settings.layers), {} if settings.draft_only else self._painters
        added = add_layers(sketch.moved(placement, 1), indices, self.stored.examples, painters, rng)
        for index, mended in zip(indices, added, strict=True):
            if not len(mended.layer.strokes):
                raise ParadeError(
                    f"{drawing.name}: there is no room for {self.stages[index]} on this sketch. "
                    "Draw it larger or with a finer pen."
                )
        ink = Layer.joined([mended.layer for mended in added])
        frame, size = _canvas(ink, placement, settings, grow=recipe is None)
        if size[0] * size[1] > 2 * MAX_PIXELS:
            raise ParadeError(f"{drawing.name}: the finished picture would be too large. Give a --size.")
        return Finished(
            name,
            warp_stages(drawing, placement.then(frame, size))[0],
            {
                self.stages[index]: mended.layer.framed(frame)
                for index, mended in zip(indices, added, strict=True)
            },
            sum(mended.strokes for mended in added),
            sum(mended.kept for mended in added),
        )


def _canvas(ink: Layer, placement: Placement, settings: DrawSettings, grow: bool) -> tuple[Frame, Size]:
    """A canvas with room for the added ink. Variations are fitted to one size; a sketch's canvas grows."""
    low, high = bounds(ink.points)
    edge, pen, margin = np.array(placement.size), ink.strokes.widths.max(), MARGIN * max(placement.size)
    needs = 0 if settings.keep_canvas else 1
    before = needs * np.where(low < pen, np.ceil(pen + margin - low), 0).astype(int)
    after = needs * np.where(high > edge - pen, np.ceil(high + pen + margin - edge), 0).astype(int)
    roomy: Size = tuple((before + edge + after).tolist())
    size = scaled(roomy if grow else placement.size, settings.size)
    return Frame.taking((0, 0), before).then(letterbox(roomy, size)), size
