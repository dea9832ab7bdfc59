"""The studio's characters, and all that it holds in memory for each."""

import os
import re
from pathlib import Path
from threading import Lock

from parade.errors import ParadeError
from parade.pipelines.settings.train import TrainSettings
from parade.studio.figures import Figures
from parade.studio.folder import Folder, characters_in
from parade.studio.originals import Originals
from parade.studio.training import Training
from parade.studio.walls import Walls


class Desk:
    """One character's work."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.originals, self.figures, self.training = Originals(folder), Figures(folder), Training(folder)
        self.walls = Walls(folder, self.originals, self.figures)
        self.remembering = Lock()


class Studio:
    def __init__(self, root: str | Path, settings: TrainSettings | None = None) -> None:
        """`settings` are those of training; the page chooses only its length and seed."""
        self.root, self.settings = Path(root).resolve(), settings or TrainSettings()
        self.root.mkdir(parents=True, exist_ok=True)
        self.writing = Lock()
        """Hold this to add or remove files, so that two requests never choose one name."""
        self._desks: dict[Folder, Desk] = {}

    def desk(self, name: str) -> Desk:
        for folder in characters_in(self.root):
            if folder.name == name:
                return self._desks.get(folder) or self._desks.setdefault(folder, Desk(folder))
        raise ParadeError(f"There is no character {name!r} in the work folder. Choose another.")

    def reworded(self, message: str) -> str:
        """For the page: paths start at the work folder, and flags are called as their controls are."""
        message = message.replace(f"{self.root}{os.sep}", "")
        return re.sub(r"--force and | with --force(?! and)|(?<= )--(?=[a-z])", "", message)

    def close(self) -> None:
        for desk in self._desks.values():
            desk.training.stop()
