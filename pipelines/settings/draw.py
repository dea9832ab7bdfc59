"""Settings of drawing with a model."""

from dataclasses import dataclass
from typing import Any

from parade.errors import require_range
from parade.pipelines.settings.vary import VarySettings


@dataclass(frozen=True)
class DrawSettings(VarySettings):
    layers: tuple[str, ...] = ()
    """Add only these, to a sketch that has the earlier ones. By default, all."""
    keep_canvas: bool = False
    """Cut added ink off at the sketch's edge instead of growing the canvas."""
    draft_only: bool = False
    """Leave the networks out."""

    first: int = 0
    """The number of the first variation, so that any one can be made alone."""
    take: int = 0
    """0 is the variation itself. Each other take is a close relative, with its layers drawn anew."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("first", self.first, 0, 2**40)
        require_range("take", self.take, 0, 2**40)
        given: Any = self.layers
        names = given if isinstance(given, list | tuple) else str(given).split(",")
        object.__setattr__(self, "layers", tuple(str(name).strip() for name in names))
