"""Training the chain: one pix2pix for each layer."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.pipelines.checkpoint import CHECKPOINTS, Checkpoint, checkpoints_in, remove_checkpoints
from parade.pipelines.claims import claimed, sweep
from parade.pipelines.course import Course, course_of
from parade.pipelines.layers import layer_indices
from parade.pipelines.lessons import learned
from parade.pipelines.model import Model
from parade.pipelines.output import require_free
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.sources import Source
from parade.pipelines.stored import DESCRIPTION, Generator, Stored, read_model
from parade.pipelines.workers import Workers


def train(
    source: Source,
    out: str | Path | None = None,
    settings: TrainSettings | None = None,
    *,
    recipe: Recipe | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Model:
    """Train a model of a character, or of a folder of A|B pairs.

    With a folder `out`, previews, checkpoints and the model are written there, and the same call
    again resumes. A different model or run in that folder is replaced only with `force`.

    The layers are trained one after another or, by `workers` processes or the Dask `cluster` at an
    address, side by side.
    """
    asked, folder = Workers(workers, cluster), None if out is None else Path(out)
    if cluster and not folder:
        raise ParadeError("Training on a cluster needs a folder that all its machines share. Give one.")
    if isinstance(source, str | Path) and Path(source).is_dir():
        source = asked.seen(Path(source))
    course = course_of(source, settings or TrainSettings(), recipe)
    settings = course.settings
    indices = layer_indices(course.stages, settings.layers)
    generators = _kept(course, indices, folder) if settings.layers else {}
    with claimed(folder) if folder else nullcontext():
        if folder and (finished := _prepare(folder, course.run, force)):
            report(Progress("Training", 1, f"{folder} is already trained on these drawings."))
            return finished

        report(Progress("Training", 0, f"Previews, while it trains: {folder / 'preview'}" if folder else ""))
        generators |= learned(course, indices, folder, asked, report)
        record = {"run": course.run, "settings": asdict(settings)}
        chain = tuple(generators[index] for index in sorted(generators))
        model = Model(
            Stored(
                course.name, course.stages, settings.preset, course.sketches, course.examples, chain, record
            )
        )
        if folder:
            model.save(folder)
            sweep(folder, CHECKPOINTS, "preview")
            remove_checkpoints(folder)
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


def _prepare(folder: Path, run: str, force: bool) -> Model | None:
    """Make sure that training may write in the folder. Returns this run's model if it is already there."""
    other = "was trained on other drawings or settings. Give a new folder, or add --force to replace it."
    sweep(folder, CHECKPOINTS, "preview")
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
        require_free(folder, force, ours=[CHECKPOINTS, "preview"] if (folder / CHECKPOINTS).is_dir() else [])
    (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
    return None
