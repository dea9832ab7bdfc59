"""A trained model, and the characters that it draws."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from parade.augment.recipe import EXPRESSIVE, Recipe
from parade.augment.resample import MARGIN, Placement, letterbox, place, warp_stages
from parade.augment.warp import Chain
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import MAX_PIXELS
from parade.ink.folder import read_sketch
from parade.ink.geometry import Frame, Size, bounds
from parade.ink.layer import Layer
from parade.pipelines.chain import Painter, Registered, add_layers
from parade.pipelines.finished import Finished
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.vary import VARIATIONS
from parade.pipelines.sources import SketchSource, expanded
from parade.pipelines.stored import Stored, read_model, save_model
from parade.pipelines.vary import scaled

TAKE_STRENGTH = 0.35
"""Of the further warp that makes a take differ from its variation."""


@dataclass(frozen=True, eq=False)
class _Job:
    name: str
    source: str | None
    drawing: Drawing
    number: int


class Model:
    """One generator for each layer, and the artist's traced drawings that drafts come from."""

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self._own_fits: dict[int, Registered] = {}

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
        numbers = range(settings.first, settings.first + (settings.n or (1 if sketches else VARIATIONS)))
        if not sketches:
            if indices[0] > 1:
                raise ParadeError(
                    f"Adding {self.stages[indices[0]]} alone needs a sketch with the earlier layers."
                )
            for number in numbers:
                turn = number % len(self.stored.sketches)
                job = _Job(f"{self.stored.name}-{number:04}", None, self.stored.sketches[turn], number)
                yield self._finish(job, self._own_fit(turn), settings, recipe)
        for source in expanded(sketches):
            drawing = source if isinstance(source, Drawing) else read_sketch(source)
            drawing = drawing if len(drawing.stages) == 1 else Drawing(drawing.name, drawing.stages[-1:])
            label = drawing.name if isinstance(source, Drawing) else str(source)
            registered = self._register(drawing, indices[0], label)
            for number in numbers:
                job = _Job(
                    f"{drawing.name}-{number:04}" if settings.n else drawing.name, label, drawing, number
                )
                yield self._finish(job, registered, settings, recipe if settings.n else None)

    @cached_property
    def _painters(self) -> dict[int, Painter]:
        from parade.models import pix2pix

        painters = {}
        for index, weights in enumerate(self.stored.weights, 1):
            network = pix2pix.generator(self.stored.channels)
            network.set_weights(weights)
            painters[index] = pix2pix.painter(network)
        return painters

    def _own_fit(self, turn: int) -> Registered:
        if turn not in self._own_fits:
            sketch = self.stored.sketches[turn]
            self._own_fits[turn] = self._register(sketch, 1, sketch.name)
        return self._own_fits[turn]

    def _register(self, drawing: Drawing, depth: int, name: str) -> Registered:
        strokes = drawing.layers[0].strokes
        if not len(strokes) or strokes.length < 6 * drawing.pen.width:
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
        self, job: _Job, sketch: Registered, settings: DrawSettings, recipe: Recipe | None
    ) -> Finished:
        drawing = job.drawing
        # The figure's rough size is mixed in, or every sketch of a batch would make the same choices.
        key = [settings.seed, job.number, *(np.ptp(drawing.hull, axis=0) // 4).astype(int).tolist()]
        warp = recipe.sample(np.random.default_rng(key), settings.strength) if recipe else Chain()
        rng = np.random.default_rng([*key, 1, settings.take])
        if recipe and settings.take:
            warp >>= recipe.sample(rng, TAKE_STRENGTH * settings.strength)
        placement = place(drawing, warp)
        sketch = sketch.moved(placement, 1)
        indices, painters = self._indices(settings.layers), {} if settings.draft_only else self._painters
        added = add_layers(sketch, indices, self.stored.examples, painters, rng)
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
        origin = {"model": self.stored.training["run"][:16], "sketch": job.source, "number": job.number}
        return Finished(
            job.name,
            warp_stages(drawing, placement.then(frame, size))[0],
            sketch.layer.framed(frame),
            {self.stages[index]: m.layer.framed(frame) for index, m in zip(indices, added, strict=True)},
            origin | {"settings": asdict(settings)},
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
