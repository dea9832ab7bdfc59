"""The one training loop: for so many steps or seconds, with batches made ahead and timed checkpoints."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from parade.errors import ParadeError

Batch = TypeVar("Batch")

CURE = (
    "No model was saved. Train again with --force and more --steps, another --seed or a lower learning_rate."
)


class TrainingError(ParadeError):
    """The input was sound, but a network came out useless."""


@dataclass(frozen=True)
class Loop(Generic[Batch]):
    name: str
    """Of what is learned, for messages."""
    batch: Callable[[int], Batch]
    """Depends on the step's number alone, so that a resumed run sees what an unbroken one would."""
    learn: Callable[[Batch, int, float], Sequence[float]]
    """From a batch, the step's number and the share of training done, to the losses."""
    save: Callable[[int, float], None]
    """Gets the steps and seconds so far, every `checkpoint_seconds` and at the end."""
    checkpoint_seconds: float

    def run(
        self,
        steps: int,
        seconds: float | None,
        report: Callable[[float], None],
        start: tuple[int, float] = (0, 0.0),
    ) -> int:
        """Train from `start`, as last saved, until `steps` or, if given, `seconds`. Returns the steps."""
        step, began, saved = start[0], time.monotonic() - start[1], time.monotonic()

        def done() -> float:
            return step / steps if seconds is None else min(1, (time.monotonic() - began) / seconds)

        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(self.batch, step)
            while (share := done()) < 1:
                batch, coming = coming.result(), pool.submit(self.batch, step + 1)
                if not math.isfinite(sum(self.learn(batch, step, share))):
                    raise diverged(self.name)
                step += 1
                if time.monotonic() - saved > self.checkpoint_seconds:
                    self.save(step, time.monotonic() - began)
                    saved = time.monotonic()
                report(done())
        self.save(step, time.monotonic() - began)
        return step


def diverged(name: str) -> TrainingError:
    return TrainingError(f"Training of {name} broke down: its numbers became NaN. {CURE}")
