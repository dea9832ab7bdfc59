"""Training the chain: one pix2pix for each layer."""

import hashlib
import math
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from parade.augment.examples import Example, examples_of
from parade.augment.pairs import POOL, TRAINING, Pairs
from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.files import write_png
from parade.ink.geometry import Array
from parade.pipelines.checkpoint import Checkpoint
from parade.pipelines.health import check_generator, diverged, preview
from parade.pipelines.model import Model
from parade.pipelines.output import require_free
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.sources import Source, load
from parade.pipelines.stored import DESCRIPTION, Stored

CHECKPOINT_SECONDS = 10
CHECKPOINTS = "checkpoints"


def train(
    source: Source,
    out: str | Path | None = None,
    settings: TrainSettings | None = None,
    *,
    recipe: Recipe = TRAINING,
    force: bool = False,
    report: Report = ignore,
) -> Model:
    """Train a model of the character.

    With a folder `out`, previews, checkpoints and the model are written there, and the same call
    again resumes. A different model or run in that folder is replaced only with `force`.
    """
    character, settings = trainable(source), settings or TrainSettings()
    folder, run = None if out is None else Path(out), _identity(character, settings, recipe)
    if folder and (finished := _claim(folder, run, force)):
        report(Progress("Training", 1, f"{folder} is already trained on these drawings."))
        return finished

    examples = examples_of(character)
    training = _Training(character, examples, settings, recipe, folder, run, report)
    weights, facts = zip(*(training.layer(index) for index in range(1, len(character.stages))), strict=True)
    sketches = tuple(Drawing(drawing.name, drawing.stages[:1]) for drawing in character.drawings)
    record = {"run": run, "settings": asdict(settings), "layers": list(facts)}
    model = Model(
        Stored(character.name, character.stages, sketches, examples, settings.channels, weights, record)
    )
    if folder:
        model.save(folder)
        for path in _checkpoints(folder):
            path.unlink()
        with suppress(OSError):
            (folder / CHECKPOINTS).rmdir()
    return model


def trainable(source: Source) -> Character:
    """The character, if there is a layer to learn and every drawing has lines in each."""
    character = load(source)
    where = character.name if isinstance(source, Character) else source
    if len(character.stages) < 2:
        raise ParadeError(
            f"{where}: there is only one stage. Add a second, in folders such as 1-body, 2-mane."
        )
    for drawing in character.drawings:
        for stage, layer in zip(character.stages, drawing.layers, strict=True):
            if not len(layer.strokes):
                raise ParadeError(
                    f"{where}: {drawing.name} adds no lines in {stage}. Draw some, or remove it."
                )
    return character


def _identity(character: Character, settings: TrainSettings, recipe: Recipe) -> str:
    names = [(drawing.name, drawing.size) for drawing in character.drawings]
    digest = hashlib.sha256(repr((character.stages, names, settings, recipe)).encode())
    for drawing in character.drawings:
        for stage in drawing.stages:
            digest.update(stage.tobytes())
    return digest.hexdigest()


def _checkpoints(folder: Path) -> list[Path]:
    return sorted((folder / CHECKPOINTS).glob("layer-*.npz"))


def _claim(folder: Path, run: str, force: bool) -> Model | None:
    """Make sure that training may write in the folder. Returns this run's model if it is already there."""
    other = "was trained on other drawings or settings. Give a new folder, or add --force to start again."
    if force:
        require_free(folder, force)
        for path in _checkpoints(folder):
            path.unlink()
    elif paths := _checkpoints(folder):
        if any(Checkpoint.read(path).run != run for path in paths):
            raise ParadeError(f"{folder}: the unfinished model here {other}")
    elif (folder / DESCRIPTION).exists():
        model = Model.load(folder)
        if model.stored.training["run"] != run:
            raise ParadeError(f"{folder}: the model here {other}")
        return model
    else:
        require_free(folder, force, ours=[CHECKPOINTS])
    (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
    return None


class _Training:
    """The layers take turns in one pair of networks, which is then compiled only once."""

    def __init__(
        self,
        character: Character,
        examples: tuple[Example, ...],
        settings: TrainSettings,
        recipe: Recipe,
        folder: Path | None,
        run: str,
        report: Report,
    ) -> None:
        report(Progress("Training", 0))
        from parade.models import pix2pix

        self.stages, self.examples, self.settings, self.recipe = character.stages, examples, settings, recipe
        self.folder, self.report = folder, report
        self.trainer = pix2pix.Trainer(settings.channels, settings.reconstruction, settings.seed)
        self.painter = pix2pix.painter(self.trainer.generator)
        self.start = Checkpoint(run, self.trainer.state)

    def layer(self, index: int) -> tuple[list[Array], dict[str, Any]]:
        """Train one layer to its end. Returns its generator's weights, and facts for the record."""
        name, settings, count = self.stages[index], self.settings, len(self.stages) - 1
        path = self.folder / CHECKPOINTS / f"layer-{index}.npz" if self.folder else None
        point = Checkpoint.read(path) if path and path.exists() else self.start
        self.trainer.state = point.state
        pairs = Pairs(self.examples, index, self.recipe, settings.crop, settings.seed)
        # Numbers that training never reaches, so these warps are unseen.
        unseen = [pairs.pair(2**40 + POOL * number + number)[0] for number in range(18)]
        step, began, saved = point.step, time.monotonic() - point.seconds, -math.inf

        def done() -> float:
            if settings.minutes is None:
                return step / settings.steps
            return min(1, (time.monotonic() - began) / (60 * settings.minutes / count))

        def save() -> None:
            if self.folder and path:
                replace(point, state=self.trainer.state, step=step, seconds=time.monotonic() - began).save(
                    path
                )
                write_png(
                    self.folder / "preview" / f"{index + 1}-{name}.png", preview(self.painter, unseen[:5])
                )

        if self.folder:
            self.report(
                Progress(
                    "Training", (index - 1 + done()) / count, f"Previews of {name}: {self.folder / 'preview'}"
                )
            )
        while (share := done()) < 1:
            # A short warm-up, then level, then down to nothing, which settles a GAN as averaging would.
            rate = settings.learning_rate * min((step + 1) / 50, 1, 2 * (1 - share))
            if not math.isfinite(sum(self.trainer.step(*pairs.batch(step, settings.batch), rate))):
                raise diverged(name)
            step += 1
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                save()
                saved = time.monotonic()
            self.report(Progress("Training", (index - 1 + done()) / count))
        save()
        changed = check_generator(self.painter, unseen, name)
        verdict = "" if changed > 0.01 else " So far it only copies its draft; train it longer."
        self.report(Progress("Training", index / count, f"Trained {name} for {step:,} steps.{verdict}"))
        return self.trainer.generator.get_weights(), {"name": name, "steps": step, "changed": changed}
