"""Progress from the midst of long tasks in other processes, through a folder that all of them see."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from parade.pipelines.jobs.pool import IDLE_SECONDS, WorkerError


@dataclass(frozen=True)
class Relay:
    """Deleting the folder also stops the tasks, which Dask itself cannot do once they have begun."""

    folder: Path

    def sender(self, task: int) -> Callable[[float], None]:
        sent = -IDLE_SECONDS

        def send(share: float) -> None:
            nonlocal sent
            if not self.folder.is_dir():
                raise WorkerError(
                    f"{self.folder.parent}: a worker cannot see this folder. Share it with all."
                )
            if time.monotonic() - sent > IDLE_SECONDS:
                sent = time.monotonic()
                (self.folder / str(task)).write_text(repr(share))

        send(0.0)
        return send

    def share(self, task: int) -> float:
        """The last that was sent, or 0 if it is just being written."""
        with suppress(FileNotFoundError, ValueError):
            return float((self.folder / str(task)).read_text())
        return 0.0
