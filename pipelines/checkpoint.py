"""Where the training of one layer stands, kept on disk so that the same command can resume it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.pipelines.stored import DAMAGE, listed, numbered, packed, unpacked, write_lasting

FORMAT_VERSION = 1
CHECKPOINTS = "checkpoints"


def checkpoint_path(folder: Path, index: int) -> Path:
    return folder / CHECKPOINTS / f"layer-{index}.npz"


def checkpoints_in(folder: Path) -> list[Path]:
    return sorted((folder / CHECKPOINTS).glob("layer-*.npz"))


def remove_checkpoints(folder: Path) -> None:
    for path in checkpoints_in(folder):
        path.unlink()
    with suppress(OSError):
        (folder / CHECKPOINTS).rmdir()


@dataclass(frozen=True, eq=False)
class Checkpoint:
    run: str
    """Identifies the drawings and the settings."""
    state: list[Array]
    step: int = 0
    seconds: float = 0.0

    def save(self, path: Path) -> None:
        facts = {"version": FORMAT_VERSION, "run": self.run, "step": self.step, "seconds": self.seconds}
        write_lasting(
            path, packed({k: np.array(v) for k, v in facts.items()} | numbered("state", self.state))
        )

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        try:
            arrays = unpacked(path.read_bytes())
            if arrays["version"] > FORMAT_VERSION:
                raise ParadeError(f"{path}: a newer version of giraffe-parade began this training. Upgrade.")
            return cls(
                str(arrays["run"]), listed("state", arrays), int(arrays["step"]), float(arrays["seconds"])
            )
        except DAMAGE as error:
            raise ParadeError(
                f"{path}: this checkpoint is damaged. Delete it to train its layer again."
            ) from error
