"""Every default, once. Light to import, since the command line's help reads it."""

import tomllib
from dataclasses import dataclass, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from parade.errors import ParadeError, require_range

MAX_COUNT = 1_000_000
MAX_SIZE = 10_000

_ACCEPTED: dict[Any, Any] = {
    bool: bool,
    str: str,
    int: Integral,
    int | None: Integral | None,
    float: Real,
    float | None: Real | None,
}


@dataclass(frozen=True)
class Settings:
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), _ACCEPTED.get(field.type, object)
            if not isinstance(value, kind):
                raise ParadeError(f"{field.name} is {value!r}; give a value like {field.default or 1!r}.")
        require_range("seed", self.seed, 0, 2**31 - 1000)

    @classmethod
    def from_toml(cls, path: str | Path) -> Self:
        try:
            values = tomllib.loads(Path(path).read_text("utf-8-sig"))
        except ValueError as error:
            raise ParadeError(f"{path}: this is not TOML in UTF-8 ({error}). Correct it.") from error
        known = [field.name for field in fields(cls)]
        for key in values.keys() - known:
            raise ParadeError(f"{path}: there is no setting {key!r}. Choose from {', '.join(known)}.")
        try:
            return cls(**values)
        except ParadeError as error:
            raise ParadeError(f"{path}: {error}") from error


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


@dataclass(frozen=True)
class DrawSettings(VarySettings):
    layers: tuple[str, ...] = ()
    """Add only these, to a sketch that has the earlier ones. By default, all."""
    keep_canvas: bool = False
    """Cut added ink off at the sketch's edge instead of growing the canvas."""
    draft_only: bool = False
    """Leave the networks out."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given: Any = self.layers
        names = given if isinstance(given, list | tuple) else str(given).split(",")
        object.__setattr__(self, "layers", tuple(str(name).strip() for name in names))


VARIATIONS = 48
"""How many `vary`, `make`, and `draw` without a sketch give by default."""
DATASET_SAMPLES = 400
DATASET_SIZE = 256
