"""Settings of training."""

from dataclasses import dataclass

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.base import Settings


@dataclass(frozen=True)
class TrainSettings(Settings):
    steps: int = 2000
    """For each layer."""
    minutes: float | None = None
    """For the whole chain. If given, it takes the place of `steps`."""
    batch: int = 8
    crop: int = 64
    """The side of a training crop, in working pixels."""
    width: int = 16
    """Channels of the generator's first block. The three deeper ones have 2, 4 and 4 times as many."""
    learning_rate: float = 1e-3
    reconstruction: float = 100.0
    """The weight of the reconstruction loss; the adversarial loss has 1."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("steps", self.steps, 1, 10_000_000)
        if self.minutes is not None:
            require_range("minutes", self.minutes, 0.01, 100_000)
        require_range("batch", self.batch, 1, 256)
        require_range("width", self.width, 2, 128)
        require_range("learning_rate", self.learning_rate, 1e-6, 1000)
        require_range("reconstruction", self.reconstruction, 0, 10_000)
        if self.crop not in range(32, 257, 32):
            raise ParadeError(f"crop is {self.crop}; give a multiple of 32 up to 256.")

    @property
    def channels(self) -> tuple[int, ...]:
        return self.width, 2 * self.width, 4 * self.width, 4 * self.width
