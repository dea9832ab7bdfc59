"""The process that trains. Its orders are one line of JSON; it ends as soon as its input does."""

import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from threading import Thread

from parade.errors import ParadeError
from parade.pipelines.course import trainable
from parade.pipelines.progress import Progress
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.train import train
from parade.studio.folder import Folder


def main() -> None:
    orders = json.loads(sys.stdin.readline())
    Thread(target=_end_with_input, daemon=True).start()
    if sys.platform != "win32":
        # The page comes first.
        os.nice(10)
    folder, told = Folder(Path(orders["folder"])), 0.0

    def report(progress: Progress) -> None:
        nonlocal told
        if progress.note or time.monotonic() - told > 0.25:
            told = time.monotonic()
            _tell(done=progress.done, note=progress.note if progress.done else "")

    try:
        character = replace(trainable(folder.drawings), name=folder.name)
        train(character, folder.model, TrainSettings(**orders["settings"]), force=True, report=report)
    except (ParadeError, OSError) as error:
        _tell(error=str(error))
        sys.exit(1)


def _tell(**event: object) -> None:
    sys.stdout.write(json.dumps(event) + "\n")
    sys.stdout.flush()


def _end_with_input() -> None:
    """That is on Stop, and also if the studio is killed. Every write is atomic, so any moment will do."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(2)


if __name__ == "__main__":
    main()
