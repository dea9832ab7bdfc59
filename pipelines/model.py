"""A trained model, and the characters that it draws."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from parade.augment.recipe import Recipe
from parade.augment.register import Outline, register
from parade.augment.resample import place, warp_stages
from parade.augment.warp import Chain, Warp
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import MAX_PIXELS, read_picture
from parade.ink.folder import read_sketch
from parade.ink.layer import Layer
from parade.ink.picture import resized, size_of
from parade.models import critic, unet
from parade.pipelines.canvas import canvas_for
from parade.pipelines.chain import Painter, QuickChain, Registered
from parade.pipelines.finished import Finished
from parade.pipelines.layers import added_layers, layer_indices
from parade.pipelines.paper import PaperChain, translated
from parade.pipelines.recipes import recipe_for
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.vary import VARIATIONS
from parade.pipelines.sources import SketchSource, expanded
from parade.pipelines.stored import Stored, model_in, read_model, save_model
from parade.pipelines.vary import scaled

TAKE_STRENGTH = 0.35
"""Of the further warp that makes a take differ from its variation."""

Drawer = Callable[[int, int], Finished]
"""From a variation's number and its take to the character."""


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
        self._chains: dict[bool, QuickChain | PaperChain] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker builds its own networks."""
        return Model, (self.stored,)

    @classmethod
    def load(cls, folder: str | Path) -> "Model":
        return cls(read_model(model_in(Path(folder)) or Path(folder)))

    def save(self, folder: str | Path) -> None:
        save_model(self.stored, Path(folder))

    @property
    def stages(self) -> tuple[str, ...]:
        return self.stored.stages

    def draw(
        self, *sketches: SketchSource, recipe: Recipe | None = None, **options: Any
    ) -> Iterator[Finished]:
        """Finished characters, one at a time. `options` are the fields of `DrawSettings`.

        Each sketch is finished as it is or, with `n`, varied that many times. With no sketch, the
        artist's own first stages take turns.
        """
        settings = DrawSettings(**options)
        recipe = self.recipe(settings, bool(sketches), recipe)
        numbers = range(settings.first, settings.first + (settings.n or (1 if sketches else VARIATIONS)))
        sources: list[Path | Drawing | None] = [*expanded(sketches)]
        for source in sources or [None]:
            drawer = self.drawer(source, settings, recipe)
            yield from (drawer(number, settings.take) for number in numbers)

    def recipe(self, settings: DrawSettings, has_sketch: bool, given: Recipe | None = None) -> Recipe | None:
        """The warps that are asked for; None if a sketch stays as it is. Refuses what cannot be drawn."""
        first = layer_indices(self.stages, settings.layers)[0]
        if not has_sketch and not self.stored.examples:
            raise ParadeError(
                f"The model of {self.stored.name} learned from pairs. Give it pictures to translate."
            )
        if not has_sketch and first > 1:
            raise ParadeError(f"Adding {self.stages[first]} alone needs a sketch with the earlier layers.")
        if not self.stored.examples:
            return None
        asked = given or settings.expression or settings.recipe_file or settings.learned is not None
        recipe = recipe_for(settings, self.stored.sketches, self.stages[:1], given)
        return recipe if settings.n or asked or not has_sketch else None

    def drawer(self, source: Path | Drawing | None, settings: DrawSettings, recipe: Recipe | None) -> Drawer:
        """For a sketch, which is read and registered once, or for the artist's own first stages."""
        if source is None:

            def own(number: int, take: int) -> Finished:
                turn = number % len(self.stored.sketches)
                job = _Job(f"{self.stored.name}-{number:04}", None, self.stored.sketches[turn], number)
                return self._finish(job, self._own_fit(turn), replace(settings, take=take), recipe)

            return own
        if not self.stored.examples:
            return self._translator(source, settings)
        drawing = source if isinstance(source, Drawing) else read_sketch(source)
        drawing = drawing if len(drawing.stages) == 1 else Drawing(drawing.name, drawing.stages[-1:])
        label = drawing.name if isinstance(source, Drawing) else str(source)
        registered = self._register(drawing, layer_indices(self.stages, settings.layers)[0], label)

        def given(number: int, take: int) -> Finished:
            job = _Job(f"{drawing.name}-{number:04}" if settings.n else drawing.name, label, drawing, number)
            return self._finish(job, registered, replace(settings, take=take), recipe)

        return given

    def copies(self, sketch: Drawing, index: int) -> list[Layer]:
        """Each of the artist's own layers `index`, carried to a sketch that has the earlier ones."""
        registered, chain = self._register(sketch, index, sketch.name), self._chain(draft_only=True)
        alone = (replace(registered, fits=(fit,)) for fit in registered.fits)
        return [
            chain.add(one, [], index, np.random.default_rng(0), DrawSettings(novelty=0)).layer
            for one in alone
        ]

    def _translator(self, source: Path | Drawing, settings: DrawSettings) -> Drawer:
        """With a model of A|B pairs, the generator's picture is the result."""
        name, label, picture = (
            (source.name, source.name, source.stages[-1])
            if isinstance(source, Drawing)
            else (source.stem, str(source), read_picture(source))
        )
        picture = resized(picture, scaled(size_of(picture), settings.size))

        def translate(number: int, take: int) -> Finished:
            made = translated(
                self._painters[1], picture, np.random.default_rng([settings.seed, number, take])
            )
            origin = self._origin(label, number, replace(settings, take=take))
            return Finished(f"{name}-{number:04}" if settings.n else name, made, Layer(), {}, origin, 0, 0)

        return translate

    @cached_property
    def _painters(self) -> dict[int, Painter]:
        if self.stored.preset == "quick":
            return {index: unet.painter(g.weights) for index, g in enumerate(self.stored.generators, 1)}
        from parade.models import hesse

        painters = {}
        for index, generator in enumerate(self.stored.generators, 1):
            network = hesse.generator(generator.width, generator.planes)
            network.set_weights(generator.weights)
            painters[index] = hesse.painter(network)
        return painters

    def _chain(self, draft_only: bool) -> QuickChain | PaperChain:
        if draft_only not in self._chains:
            self._chains[draft_only] = self._new_chain(draft_only)
        return self._chains[draft_only]

    def _new_chain(self, draft_only: bool) -> QuickChain | PaperChain:
        if draft_only:
            return QuickChain(self.stored.examples, {}, {})
        if self.stored.preset == "paper":
            return PaperChain(self.stored.examples, self._painters)
        weights = enumerate((generator.critic for generator in self.stored.generators), 1)
        critics = {index: partial(critic.strangeness, own) for index, own in weights if own}
        return QuickChain(self.stored.examples, self._painters, critics)

    def _own_fit(self, turn: int) -> Registered:
        if turn not in self._own_fits:
            sketch = self.stored.sketches[turn]
            self._own_fits[turn] = self._register(sketch, 1, sketch.name)
        return self._own_fits[turn]

    def _register(self, drawing: Drawing, depth: int, name: str) -> Registered:
        layer = drawing.layers[0]
        if not len(layer.strokes) or layer.strokes.length < 6 * drawing.pen.width:
            raise ParadeError(
                f"{name}: there are no lines to build on. Draw the {self.stages[0]} in outline."
            )
        outlines = [example.outlines[depth - 1] for example in self.stored.examples]
        return Registered(
            layer, drawing.pen, depth, tuple(register(outlines, Outline.of(layer.strokes))), drawing.size
        )

    def _origin(self, sketch: str | None, number: int, settings: DrawSettings) -> dict[str, Any]:
        return {
            "model": self.stored.digest,
            "sketch": sketch,
            "number": number,
            "settings": asdict(settings),
        }

    def _finish(
        self, job: _Job, registered: Registered, settings: DrawSettings, recipe: Recipe | None
    ) -> Finished:
        drawing = job.drawing
        # The figure's rough size is mixed in, or every sketch of a batch would make the same choices.
        key = [settings.seed, job.number, *(np.ptp(drawing.hull, axis=0) // 4).astype(int).tolist()]
        # A warp that leaves a layer no room is weakened, so that one character cannot stop a batch.
        for share in (1, 0.5, 0) if recipe else (1,):
            placement = place(drawing, _warp(recipe, drawing, key, settings.take, share * settings.strength))
            sketch = registered.moved(placement)
            added = added_layers(self._chain(settings.draft_only), self.stages, sketch, key, settings)
            empty = [self.stages[index] for index, mended in added.items() if not len(mended.layer.points)]
            if not empty or self.stored.preset != "quick":
                break
        else:
            raise ParadeError(
                f"{drawing.name}: there is no room for {empty[0]} on this sketch. "
                "Draw it larger, with a finer pen or with a closed outline."
            )
        frame, size = canvas_for(
            Layer.joined([m.layer for m in added.values()]), placement, settings, grow=recipe is None
        )
        if size[0] * size[1] > 2 * MAX_PIXELS:
            raise ParadeError(f"{drawing.name}: the finished picture would be too large. Give a --size.")
        return Finished(
            job.name,
            warp_stages(drawing, placement.then(frame, size))[0],
            sketch.layer.framed(frame),
            {self.stages[index]: mended.layer.framed(frame) for index, mended in added.items()},
            self._origin(job.source, job.number, settings),
            sum(mended.strokes for mended in added.values()),
            sum(mended.kept for mended in added.values()),
            stage=self.stages[0],
        )


def _warp(recipe: Recipe | None, drawing: Drawing, key: list[int], take: int, strength: float) -> Warp:
    warp = recipe.sample(np.random.default_rng(key), strength, drawing) if recipe else Chain()
    if recipe and take:
        warp >>= recipe.sample(np.random.default_rng([*key, 1, take]), TAKE_STRENGTH * strength, drawing)
    return warp
