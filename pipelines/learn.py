"""The training of one layer, with its checkpoints and previews."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from parade.augment.patches import VALUES, artist_patches
from parade.ink.files import write_png
from parade.ink.geometry import Array
from parade.pipelines.checkpoint import Checkpoint, checkpoint_path
from parade.pipelines.course import Course
from parade.pipelines.health import check_generator, preview
from parade.pipelines.loop import Loop
from parade.pipelines.stored import Generator, method_of


class Learner:
    """Layers take turns in one pair of networks, which is then compiled only once."""

    def __init__(self, course: Course, folder: Path | None) -> None:
        self._course, self._folder = course, folder
        self._networks: dict[int, tuple[Any, Any, Checkpoint]] = {}
        self._critics: Any = None

    def learn(self, index: int, seconds: float | None, report: Callable[[float], None]) -> Generator:
        """Train stage `index` for its steps or, if given, for `seconds`. `report` gets the share done."""
        course, settings, plan = self._course, self._course.settings, self._course.settings.plan
        name, lesson, is_quick = course.stages[index], course.lesson(index), settings.preset == "quick"
        trainer, painter, point = self._networks_for(lesson.planes)
        path = checkpoint_path(self._folder, index) if self._folder else None
        saved = Checkpoint.read(path) if path and path.exists() else point
        # A cluster's worker may have saved one more for a run that has since been replaced.
        point = saved if saved.run == course.run else point
        trainer.state = point.state
        unseen = [lesson.unseen(number) for number in range(9)]

        def save(step: int, spent: float) -> None:
            if self._folder and path:
                Checkpoint(course.run, trainer.state, step, spent).save(path)
                write_png(
                    self._folder / "preview" / f"{index + 1}-{name}.png", preview(painter, lesson, unseen[:5])
                )

        def learn(batch: tuple[Array, Array], step: int, share: float) -> list[float]:
            # A short warm-up, then level, then down to nothing, which settles a GAN as averaging would.
            schedule = min((step + 1) / 50, 1, 2 * (1 - share)) if is_quick else 1
            return list(trainer.step(*batch, plan.learning_rate * schedule))

        loop = Loop(name, lesson.batch, learn, save, plan.checkpoint_seconds)
        step = loop.run(plan.steps, seconds, report, (point.step, point.seconds))
        changed = check_generator(painter, unseen, name, drafted=is_quick)
        facts = {"steps": step, "changed": round(changed, 3), "source": course.sources[index]}
        has_drafts = is_quick and not course.examples[0].layers[index].is_colouring
        critic = self._critic(index, step) if has_drafts else []
        return Generator(plan.width, lesson.planes, trainer.generator.get_weights(), facts, critic)

    def _critic(self, index: int, most_steps: int) -> list[Array]:
        """It takes a second or two, and so needs no checkpoints."""
        from parade.models.critic_training import CriticTrainer

        self._critics = self._critics or CriticTrainer(VALUES, self._course.settings.seed)
        patches = artist_patches(self._course.examples, index)
        return list(self._critics.learn(patches, most_steps))

    def _networks_for(self, planes: int) -> tuple[Any, Any, Checkpoint]:
        """A trainer, its generator as a painter, and its untrained state."""
        if planes not in self._networks:
            settings = self._course.settings
            method = method_of(settings.preset)
            trainer = method.trainer(settings.plan.width, planes, settings.reconstruction, settings.seed)
            self._networks = {
                planes: (trainer, method.painter(trainer.generator), Checkpoint("", trainer.state))
            }
        return self._networks[planes]
