"""Having a model finish drawings that it has never seen, and scoring what it adds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.layer import Layer
from parade.ink.picture import Picture, ink_of, rgb_of
from parade.ink.sheet import thumbnail
from parade.pipelines.course import trainable
from parade.pipelines.evaluate.scores import Added, colour_agreement, difference, overlap, realism_gap
from parade.pipelines.finished import Finished
from parade.pipelines.model import Model
from parade.pipelines.sources import Source

SHOWN = 6
"""How many held-out drawings the picture report shows for each layer."""


@dataclass(frozen=True, eq=False)
class Scored:
    figures: dict[str, float | None]
    rows: list[list[Picture]]
    """For the first few drawings: what was given, the artist's version, and each attempt."""


def split(source: Source, held_out: Source | None, seed: int) -> tuple[Character, Character]:
    """Drawings to train on and drawings to score on. By default, a third are held out."""
    character = trainable(source)
    if held_out is not None:
        test = trainable(held_out)
        if test.stages != character.stages:
            raise ParadeError(
                f"{test.name}: its stages are not {', '.join(character.stages)}. Name them alike."
            )
        return character, test
    count = len(character.drawings)
    if count < 2:
        raise ParadeError(
            f"{character.name}: one drawing leaves none to hold out. Add more, or give --held-out."
        )
    held = set(np.random.default_rng(seed).permutation(count)[: max(1, count // 3)].tolist())
    train, test = (
        Character(
            character.name,
            character.stages,
            tuple(d for n, d in enumerate(character.drawings) if (n in held) == side),
        )
        for side in (False, True)
    )
    return train, test


def require_unseen(trained: Sequence[Drawing], test: Character) -> None:
    seen = {drawing.stages[0].tobytes() for drawing in trained}
    for drawing in test.drawings:
        if drawing.stages[0].tobytes() in seen:
            raise ParadeError(f"{test.name}: {drawing.name} is among the training drawings. Hold out others.")


def score(
    model: Model, test: Character, first: int, last: int, seeds: Sequence[int], draft_only: bool = False
) -> Scored:
    """Stages `first` to `last` of the test drawings, added by the model to the artist's stage before them.

    With more than one seed, also measures variety, and the distance from the training layers.
    """
    names = test.stages[first : last + 1]
    # A direct model knows the layers of lines under one name.
    layers = names if set(names) <= set(model.stages) else model.stages[1:2]
    attempts, rows = [], []
    for number, drawing in enumerate(test.drawings):
        sketch = Drawing(drawing.name, (drawing.stages[first - 1],))
        options: dict[str, Any] = {"layers": layers, "keep_canvas": True, "draft_only": draft_only}
        made = [next(model.draw(sketch, seed=seed, **options)) for seed in seeds]
        attempts.append(_measured(model, drawing, sketch, made, first, last, options))
        if number < SHOWN:
            rows.append(
                [
                    thumbnail(p, 256)
                    for p in (sketch.stages[0], drawing.stages[last], *(f.picture for f in made))
                ]
            )
    each, ours, real = zip(*attempts, strict=True)
    figures: dict[str, float | None] = {name: float(np.mean([own[name] for own in each])) for name in each[0]}
    if not test.drawings[0].layers[last].is_colouring:
        figures["realism_gap"] = realism_gap(ours, real)
    return Scored({name: value and round(value, 3) for name, value in figures.items()}, rows)


def _measured(
    model: Model,
    drawing: Drawing,
    sketch: Drawing,
    made: list[Finished],
    first: int,
    last: int,
    options: dict[str, Any],
) -> tuple[dict[str, float], Added | None, Added | None]:
    """One drawing's figures, with its first attempt and its truth for the figure that needs all drawings."""
    if drawing.layers[last].is_colouring:
        truth_picture, lines = rgb_of(drawing.stages[last]), ink_of(sketch.stages[0]) > 0.05
        agreement = [colour_agreement(rgb_of(f.picture), truth_picture, lines) for f in made]
        return {"colour_agreement": float(np.mean(agreement))}, None, None

    ground, truth = sketch.layers[0], Layer.joined(drawing.layers[first : last + 1])

    def added(finished: Finished) -> Added:
        return Added.of(Layer.joined(list(finished.layers.values())), ground, truth, sketch.pen.width)

    real, ours = Added.of(truth, ground, truth, sketch.pen.width), [added(finished) for finished in made]
    figures: dict[str, Any] = {
        "placement": np.mean([overlap(one, real) for one in ours]),
        "loose_ends": np.mean([one.loose_ends for one in ours]),
        "true_loose_ends": real.loose_ends,
        "as_drafted": sum(f.kept for f in made) / max(sum(f.strokes for f in made), 1),
    }
    if len(ours) > 1:
        figures["variety"] = np.mean([difference(a, b) for a, b in combinations(ours, 2)])
        if first == last and options["layers"] == (model.stages[first],):
            copies = [
                Added.of(layer, ground, truth, sketch.pen.width) for layer in model.copies(sketch, first)
            ]
            figures["from_training"] = np.mean(
                [min(difference(one, copy) for copy in copies) for one in ours]
            )
    return {name: float(value) for name, value in figures.items()}, ours[0], real
