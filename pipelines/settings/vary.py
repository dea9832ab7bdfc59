"""Settings of warped variations and datasets."""

from dataclasses import dataclass

from parade.errors import require_range
from parade.pipelines.settings.base import MAX_COUNT, MAX_SIZE, Settings

VARIATIONS = 48
"""How many `vary`, `make`, and `draw` without a sketch give by default."""
DATASET_SAMPLES = 400
DATASET_SIZE = 256


@dataclass(frozen=True)
class VarySettings(Settings):
    n: int | None = None
    """How many. Each command says what it does when this is not given."""
    strength: float = 1.0
    """Of the warps: 0 changes nothing, and 2 is wild."""
    size: int | None = None
    """The longer side of the results in pixels; by default, that of the input."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("strength", self.strength, 0, 3)
        if self.n is not None:
            require_range("n", self.n, 1, MAX_COUNT)
        if self.size is not None:
            require_range("size", self.size, 16, MAX_SIZE)
