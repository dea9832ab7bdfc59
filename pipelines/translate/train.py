"""`parade translate train`: learn both directions between two unpaired sets of pictures."""

import hashlib
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from parade.augment.recipe import Affine, Recipe
from parade.errors import ParadeError
from parade.ink.files import write_png
from parade.ink.picture import Picture, paper_of
from parade.pipelines.checkpoint import CHECKPOINTS, Checkpoint
from parade.pipelines.claims import claimed, sweep
from parade.pipelines.loop import Loop
from parade.pipelines.output import require_free
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.translate import STYLES, TranslatorSettings
from parade.pipelines.translate.domains import Data, domains, fingerprint, read_squares
from parade.pipelines.translate.framing import posed
from parade.pipelines.translate.model import FILE, Translator, random_styles, style_sheet
from parade.pipelines.translate.pool import Pool
from parade.pipelines.weights import vgg_weights

POSES = {
    "quick": Affine(rotate=20, stretch=0.1, shear=0.08, shift=0.12, flip=0.5),
    "paper": Affine(rotate=20, stretch=0.1, shear=0.15, shift=0.2, flip=0.5),
}
"""What these warps change is content, by definition, and what they leave alone is style."""
CHECKPOINT_SECONDS = {"quick": 30, "paper": 300}


def train_translator(
    data: Data,
    out: str | Path | None = None,
    settings: TranslatorSettings | None = None,
    *,
    recipe: Recipe | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Translator:
    """Train on a folder that holds trainA and trainB, on a pair of folders, or on the bundled `flower`.

    With a folder `out`, the model so far, a checkpoint and previews are kept there. The same call again
    resumes, and one with more steps or minutes trains on. `recipe` takes the place of the preset's `POSES`.
    """
    settings, folder = settings or TranslatorSettings(), None if out is None else Path(out)
    sides = read_squares(domains(data, "train"), settings.plan, report)
    with claimed(folder) if folder else nullcontext():
        return _train(sides, folder, settings, recipe or POSES[settings.preset], force, report)


def _train(
    sides: list[list[Picture]],
    folder: Path | None,
    settings: TranslatorSettings,
    poses: Recipe,
    force: bool,
    report: Report,
) -> Translator:
    plan, seed = settings.plan, settings.seed
    settings = replace(settings, **{k: v for k, v in asdict(plan).items() if hasattr(settings, k)})
    seen = [fingerprint(square) for side in sides for square in side]
    identity = (asdict(plan) | {"steps": 0}, seed, poses, len(sides[0]), seen)
    run = hashlib.sha256(repr(identity).encode()).hexdigest()
    point = _resumed(folder, run, force) if folder else None
    arrays = vgg_weights(settings.weights, report) if plan.perceptual else None

    # Keras takes seconds to start, so it waits until all that can be refused has been.
    from parade.models.roses.training import Batch, Trainer
    from parade.models.vgg import VGG

    trainer = Trainer(plan, seed, VGG(arrays) if arrays else None)
    if point:
        trainer.state = point.state
    papers = np.array([np.median([paper_of(square) for square in side], 0) for side in sides], np.uint8)
    pools = [Pool(side, poses, plan) for side in sides]

    def batches(step: int) -> list[Batch]:
        rng = np.random.default_rng([seed, step])
        return [Batch.of(pools[i].views(rng), pools[1 - i].reals(rng), plan, rng) for i in (0, 1)]

    def learn(batch: list[Batch], step: int, share: float) -> list[float]:
        # A short warm-up, then level, then down to nothing.
        pace = min((step + 1) / 50, 1, 2 * (1 - share)) if settings.preset == "quick" else 1
        return trainer.step(batch, step, pace)

    def model(steps: int) -> Translator:
        return Translator(settings, trainer.averaged.weights, papers, run, steps, seen)

    def save(steps: int, seconds: float) -> None:
        if folder:
            Checkpoint(run, trainer.state, steps, seconds).save(folder / CHECKPOINTS / FILE)
            model(steps).save(folder)
            for source, name in enumerate(("A-to-B", "B-to-A")):
                shown = posed(sides[source][:: -(-len(sides[source]) // STYLES)], plan.size)
                sheet = style_sheet(trainer.averaged, shown, random_styles(STYLES), source)
                write_png(folder / "preview" / f"{name}.png", sheet)

    report(Progress("Training", 0, f"Previews, while it trains: {folder / 'preview'}" if folder else ""))
    loop = Loop(
        "the translator",
        batches,
        learn,
        save,
        CHECKPOINT_SECONDS[settings.preset],
    )
    steps = loop.run(
        plan.steps,
        settings.minutes and 60 * settings.minutes,
        lambda share: report(Progress("Training", share)),
        (point.step, point.seconds) if point else (0, 0.0),
    )
    return model(steps)


def _resumed(folder: Path, run: str, force: bool) -> Checkpoint | None:
    """Make sure that training may write in the folder. Returns where this run stands, if it has begun."""
    path = folder / CHECKPOINTS / FILE
    sweep(folder, CHECKPOINTS, "preview")
    if force or not path.exists():
        require_free(folder, force, ours=[CHECKPOINTS])
        return None
    point = Checkpoint.read(path)
    if point.run != run:
        raise ParadeError(
            f"{folder}: the model here was trained on other pictures or settings. "
            "Give a new folder, or add --force to replace it."
        )
    return point
