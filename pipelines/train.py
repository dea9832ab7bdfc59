"""Training the chain: one pix2pix for each layer."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.pipelines.checkpoint import CHECKPOINTS, Checkpoint, checkpoints_in
from parade.pipelines.course import Course, course_of
from parade.pipelines.layers import layer_indices
from parade.pipelines.learn import Learner
from parade.pipelines.model import Model
from parade.pipelines.output import require_free
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.sources import Source
from parade.pipelines.stored import DESCRIPTION, Generator, Stored, read_model


def train(
    source: Source,
    out: str | Path | None = None,
    settings: TrainSettings | None = None,
    *,
    recipe: Recipe | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Model:
    """Train a model of a character, or of a folder of A|B pairs.

    With a folder `out`, previews, checkpoints and the model are written there, and the same call
    again resumes. A different model or run in that folder is replaced only with `force`.
    """
    course, folder = (
        course_of(source, settings or TrainSettings(), recipe),
        None if out is None else Path(out),
    )
    settings = course.settings
    indices = layer_indices(course.stages, settings.layers)
    generators = _kept(course, indices, folder) if settings.layers else {}
    if folder and (finished := _claim(folder, course.run, force)):
        report(Progress("Training", 1, f"{folder} is already trained on these drawings."))
        return finished

    report(Progress("Training", 0, f"Previews, while it trains: {folder / 'preview'}" if folder else ""))
    learner, seconds = Learner(course, folder), settings.minutes and 60 * settings.minutes / len(indices)
    for turn, index in enumerate(indices):

        def tell(share: float, note: str = "", turn: int = turn) -> None:
            report(Progress("Training", (turn + share) / len(indices), note))

        generators[index] = learner.learn(index, seconds, tell)
        facts = generators[index].facts
        verdict = "" if facts["changed"] > 0.01 else " So far it only copies its draft; train it longer."
        tell(1, f"Trained {course.stages[index]} for {facts['steps']:,} steps.{verdict}")

    record = {"run": course.run, "settings": asdict(settings)}
    chain = tuple(generators[index] for index in sorted(generators))
    model = Model(
        Stored(course.name, course.stages, settings.preset, course.sketches, course.examples, chain, record)
    )
    if folder:
        model.save(folder)
        for path in checkpoints_in(folder):
            path.unlink()
        with suppress(OSError):
            (folder / CHECKPOINTS).rmdir()
    return model


def _kept(course: Course, indices: list[int], folder: Path | None) -> dict[int, Generator]:
    """The generators of the model in the folder that are not to be trained again."""
    if folder is None:
        raise ParadeError("Training some layers alone needs the folder of the model that has the others.")
    old = read_model(folder)
    if (old.stages, old.preset) != (course.stages, course.settings.preset):
        raise ParadeError(
            f"{folder}: the model here has other stages or another preset. Train all its layers."
        )
    kept = {index: generator for index, generator in enumerate(old.generators, 1) if index not in indices}
    for index, generator in kept.items():
        if generator.facts["source"] != course.sources[index]:
            raise ParadeError(
                f"{folder}: the drawings behind {course.stages[index]} have changed. Train it too."
            )
    return kept


def _claim(folder: Path, run: str, force: bool) -> Model | None:
    """Make sure that training may write in the folder. Returns this run's model if it is already there."""
    other = "was trained on other drawings or settings. Give a new folder, or add --force to replace it."
    if paths := checkpoints_in(folder):
        for path in paths:
            try:
                if Checkpoint.read(path).run != run:
                    raise ParadeError(f"{folder}: the unfinished model here {other}")
            except ParadeError:
                if not force:
                    raise
                path.unlink()
    elif (folder / DESCRIPTION).exists() and not force:
        model = Model.load(folder)
        if model.stored.training["run"] != run:
            raise ParadeError(f"{folder}: the model here {other}")
        return model
    else:
        require_free(folder, force, ours=[CHECKPOINTS])
    (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
    return None
