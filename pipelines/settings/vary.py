"""Settings of warped variations and datasets."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.base import MAX_COUNT, MAX_SIZE, Settings

VARIATIONS = 48
"""How many `vary`, `make`, and `draw` without a sketch give by default."""
DATASET_SAMPLES = 400
DATASET_SIZE = 256
FORMATS = ("stages", "ab", "npz")
MORPH_FRAMES = 8
MASK_FOLDERS = {"pins": r"^().*[/\\](?=.*[a-zA-Z])", "expression": r"^([^@]*@).*[/\\](?=.*[a-zA-Z])"}
"""In these settings a place may be the path of a mask. One that ends in a number is X/Y/RADIUS."""


@dataclass(frozen=True, kw_only=True)
class WarpSettings(Settings):
    """How one character differs from the next."""

    strength: float = 1.0
    """Of the warps: 0 changes nothing, and 2 is wild."""
    expression: str = ""
    """Words, each with an optional strength and place: `fat:0.5,curvy,curly@tail`."""
    pins: str = ""
    """Places to hold still: `face,feet`."""
    learned: float | None = None
    """Use warps learned from the drawings, with this novelty: 1 is as varied as they are."""
    keep_shapes: bool = False
    """Small free details, such as spots and eyes, are not stretched."""
    recipe_file: str = ""
    """A TOML recipe to use in place of the default one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("strength", self.strength, 0, 3)
        if self.learned is not None:
            require_range("learned", self.learned, 0, 3)


@dataclass(frozen=True)
class VarySettings(WarpSettings):
    n: int | None = None
    """How many. Each command says what it does when this is not given."""
    size: int | None = None
    """The longer side of the results in pixels; by default, that of the input."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n is not None:
            require_range("n", self.n, 1, MAX_COUNT)
        if self.size is not None:
            require_range("size", self.size, 16, MAX_SIZE)


@dataclass(frozen=True)
class DatasetSettings(VarySettings):
    format: str = FORMATS[0]
    pair: str = ""
    """For `ab`: two stages, by name or number, as `body,spots`. By default, the first and the last."""
    validation: float = 0.0
    """The share of the original drawings that are set aside, with all their samples."""
    resample: bool = False
    """Warp pixels, as other libraries do, so that lines thicken and thin with the figure."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("validation", self.validation, 0, 0.9)
        if self.format not in FORMATS:
            raise ParadeError(f"format is {self.format!r}; choose from {', '.join(FORMATS)}.")
        if self.pair and self.format != "ab":
            raise ParadeError("pair is for the format ab. Add --format ab, or leave pair out.")


def without_folders(settings: dict[str, Any]) -> dict[str, Any]:
    """Warp settings, and any others, as a result may record them: files by their names alone."""
    places = {
        name: ",".join(re.sub(pattern, r"\1", item) for item in settings[name].split(","))
        for name, pattern in MASK_FOLDERS.items()
    }
    return settings | places | {"recipe_file": PureWindowsPath(settings["recipe_file"]).name}
