"""`parade translate evaluate`: score a translator on pictures that it has not seen, and show it."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from parade.augment.warp import Linear, Warp
from parade.errors import ParadeError
from parade.ink.files import write_png
from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.pipelines.output import require_free, results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.translate import STYLES, TranslatorScoreSettings
from parade.pipelines.translate.domains import Data, domains, fingerprint, folders_of, read_squares
from parade.pipelines.translate.framing import as_pictures, posed
from parade.pipelines.translate.model import Translator, random_styles, style_sheet
from parade.pipelines.translate.scores import covered, following, frechet, mean_pair_distance, recognised
from parade.pipelines.weights import REPOSITORIES, vgg_weights

FORMAT_VERSION = 1
SHOWN = 20
SHIFT, TURN = 0.1 + 0.07j, np.exp(1j * np.radians(15))

Features: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""From pictures to their pooled features and their looks, as `perceptual.features` gives them."""


def evaluate_translator(
    model: Translator | str | Path,
    data: Data,
    out: str | Path,
    settings: TranslatorScoreSettings | None = None,
    *,
    force: bool = False,
    report: Report = ignore,
) -> dict[str, Any]:
    """Write `scores.json` and `report.png`, and return the scores.

    `data` is a folder that holds testA and testB, or a pair of folders that were not trained on.
    """
    settings = settings or TranslatorScoreSettings()
    require_free(Path(out), force)
    model = model if isinstance(model, Translator) else Translator.load(model)
    plan, source, files = model.settings.plan, int(settings.reverse), domains(data, "test")
    sides, seen = read_squares(files, plan, report), set(model.seen)
    for path, square in zip(files[source], sides[source], strict=True):
        if fingerprint(square) in seen:
            raise ParadeError(
                f"{path}: the model was trained on this picture. Give ones that it has not seen."
            )
    arrays = vgg_weights(settings.weights, report)

    from parade.models.backend import compiled
    from parade.models.roses.generators import in_batches
    from parade.models.roses.perceptual import LAYERS, features
    from parade.models.vgg import VGG

    look = partial(in_batches, compiled(partial(features, VGG(arrays))))
    styles = random_styles(settings.n, settings.seed)
    scores = {
        "version": FORMAT_VERSION,
        "features": {
            "weights": REPOSITORIES.get(settings.weights, Path(settings.weights).name),
            "fid": f"{LAYERS[-1]}, averaged over positions, at {plan.size} px",
            "distance": f"{', '.join(LAYERS)}, at unit length, with no fitted weights",
        },
        "direction": "B to A" if source else "A to B",
        "inputs": len(sides[source]),
        "real": len(sides[1 - source]),
        "real_seen_in_training": sum(fingerprint(square) in seen for square in sides[1 - source]),
        "styles": settings.n,
        "seed": settings.seed,
    } | _measure(model, sides, source, styles, look, report)
    with results(Path(out), force, folders_of(data)) as folder:
        (folder / "scores.json").write_text(json.dumps(scores, indent=1))
        write_png(folder / "report.png", _sheet(model, sides[source][:SHOWN], source, styles[:STYLES]))
    return scores


def _measure(
    model: Translator, sides: list[list[Picture]], source: int, styles: Array, look: Features, report: Report
) -> dict[str, Any]:
    size, inputs, count = model.settings.plan.size, sides[source], len(styles)

    def versions(square: Picture, warp: Warp) -> Array:
        given = posed([square], size, [warp]).repeat(count, 0)
        return model.generators.translate(given, styles, source).clip(-1, 1)

    pooled, rows = [], []
    for number, square in enumerate(counted(inputs, len(inputs), "Scoring", report)):
        still, row = versions(square, Linear()), {}
        features, looks = look(still)
        for name, warp in _moves(number).items():
            moved = versions(square, warp)
            row[name] = following(still, moved, posed(list(as_pictures(still)), size, [warp] * count))
        pooled.append(features)
        rows.append(
            row | {"distance": mean_pair_distance(looks), "posed": recognised(look(moved)[0], features)}
        )
    mean = {name: np.mean([row[name] for row in rows]) for name in rows[0]}

    real, untranslated, spread, returned = [], [], [], []
    for start in range(0, len(sides[1 - source]), SHOWN):
        given = posed(sides[1 - source][start : start + SHOWN], size)
        features, looks = look(given)
        real.append(features)
        spread += [mean_pair_distance(looks)] if len(looks) > 1 else []
        returned += list(np.square(look(_round_trip(model, given, 1 - source))[1] - looks).sum(1))
    for start in range(0, len(inputs), SHOWN):
        untranslated.append(look(posed(inputs[start : start + SHOWN], size))[0])
    reals, made = np.concatenate(real), np.array(pooled)
    figures = {
        "fid": frechet(np.concatenate(made), reals),
        "fid_of_inputs": frechet(np.concatenate(untranslated), reals),
        "diversity_fid": np.mean([frechet(one, reals) for one in made]),
        "pairwise_distance": mean["distance"],
        "pairwise_distance_of_real": np.mean(spread),
        "control_shifted": mean["shifted"],
        "control_turned": mean["turned"],
        "consistency_across_poses": mean["posed"],
        "consistency_across_inputs": np.mean([recognised(made[i - 1], made[i]) for i in range(len(made))]),
        "coverage": np.mean([covered(reals, one) for one in _mixed(made)]),
        "round_trip_distance": np.mean(returned),
    }
    return {"scores": {name: round(float(value), 3) for name, value in figures.items()}}


def _moves(number: int) -> dict[str, Warp]:
    """Each way in turn, from one input to the next."""
    return {
        "shifted": Linear.of(1, shift=SHIFT * 1j**number),
        "turned": Linear.of(complex(TURN ** (-1) ** number)),
    }


def _mixed(made: Array) -> list[Array]:
    """(inputs, styles, D) as sets that each have every input once, and as many styles as they can."""
    inputs = np.arange(len(made))
    return [made[inputs, (inputs + turn) % made.shape[1]] for turn in range(made.shape[1])]


def _round_trip(model: Translator, pictures: Array, side: int) -> Array:
    """Pictures made again from their own style codes and their translations, as saved in 8 bits."""
    generators = model.generators
    away = generators.translate(pictures, random_styles(len(pictures)), side)
    away = posed(list(as_pictures(away)), len(away[0]))
    return generators.translate(away, generators.styles(pictures, side), 1 - side).clip(-1, 1)


def _sheet(model: Translator, squares: list[Picture], source: int, styles: Array) -> Picture:
    """A row for each input: itself and its styles; then shifted, and turned, each in the first style."""
    size, moves = model.settings.plan.size, [_moves(number) for number in range(len(squares))]
    blocks = [style_sheet(model.generators, posed(squares, size), styles, source)]
    for name in moves[0]:
        given = posed(squares, size, [move[name] for move in moves])
        blocks.append(style_sheet(model.generators, given, styles[:1], source))
    return np.hstack(blocks)
