"""The training loop of one layer, with its checkpoints and previews."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from parade.ink.files import write_png
from parade.pipelines.checkpoint import Checkpoint, checkpoint_path
from parade.pipelines.course import Course
from parade.pipelines.health import check_generator, diverged, preview
from parade.pipelines.stored import Generator, method_of


class Learner:
    """Layers take turns in one pair of networks, which is then compiled only once."""

    def __init__(self, course: Course, folder: Path | None) -> None:
        self._course, self._folder = course, folder
        self._networks: dict[int, tuple[Any, Any, Checkpoint]] = {}

    def learn(self, index: int, seconds: float | None, report: Callable[[float], None]) -> Generator:
        """Train stage `index` for its steps or, if given, for `seconds`. `report` gets the share done."""
        course, settings, plan = self._course, self._course.settings, self._course.settings.plan
        name, lesson, is_quick = course.stages[index], course.lesson(index), settings.preset == "quick"
        trainer, painter, point = self._networks_for(lesson.planes)
        path = checkpoint_path(self._folder, index) if self._folder else None
        point = Checkpoint.read(path) if path and path.exists() else point
        trainer.state = point.state
        unseen = [lesson.unseen(number) for number in range(9)]
        step, began, saved = point.step, time.monotonic() - point.seconds, time.monotonic()

        def done() -> float:
            return step / plan.steps if seconds is None else min(1, (time.monotonic() - began) / seconds)

        def save() -> None:
            if self._folder and path:
                Checkpoint(course.run, trainer.state, step, time.monotonic() - began).save(path)
                write_png(
                    self._folder / "preview" / f"{index + 1}-{name}.png", preview(painter, lesson, unseen[:5])
                )

        # The next batch is warped while this one is learned.
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(lesson.batch, step)
            while (share := done()) < 1:
                batch, coming = coming.result(), pool.submit(lesson.batch, step + 1)
                # A short warm-up, then level, then down to nothing, which settles a GAN as averaging would.
                schedule = min((step + 1) / 50, 1, 2 * (1 - share)) if is_quick else 1
                if not math.isfinite(sum(trainer.step(*batch, plan.learning_rate * schedule))):
                    raise diverged(name)
                step += 1
                if time.monotonic() - saved > plan.checkpoint_seconds:
                    saved = time.monotonic()
                    save()
                report(done())
        save()
        changed = check_generator(painter, unseen, name, drafted=is_quick)
        facts = {"steps": step, "changed": round(changed, 3), "source": course.sources[index]}
        return Generator(plan.width, lesson.planes, trainer.generator.get_weights(), facts)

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
