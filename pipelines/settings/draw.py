"""Settings of drawing with a model."""

import re
from dataclasses import dataclass

from parade.errors import require_range
from parade.pipelines.settings.base import names
from parade.pipelines.settings.vary import VarySettings


@dataclass(frozen=True)
class DrawSettings(VarySettings):
    layers: tuple[str, ...] = ()
    """Add only these, to a sketch that has the earlier ones. By default, all."""
    keep_canvas: bool = False
    """Cut added ink off at the sketch's edge instead of growing the canvas."""
    draft_only: bool = False
    """Leave the networks out."""

    novelty: float = 0.5
    """From 0, the layouts of the artist's own drawings, to 1, new ones throughout."""
    best_of: int = 2
    """How many drafts of each layer its critic chooses from. 1 is fastest, and the most varied."""
    reroll: tuple[str, ...] = ()
    """Layers to draw again while the rest stay: `spots`, then `spots:2` for yet another."""
    first: int = 0
    """The number of the first variation, so that any one can be made alone."""
    take: int = 0
    """0 is the variation itself. Each other take is a close relative, with its layers drawn anew."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("first", self.first, 0, 2**40)
        require_range("take", self.take, 0, 2**40)
        require_range("best_of", self.best_of, 1, 32)
        require_range("novelty", self.novelty, 0, 1)
        object.__setattr__(self, "layers", names(self.layers))
        object.__setattr__(self, "reroll", names(self.reroll))

    @property
    def rolls(self) -> dict[str, int]:
        """`reroll` as each layer's name and its number."""
        split = (re.fullmatch(r"(.*?)(?::(\d{1,9}))?", entry, re.DOTALL) for entry in self.reroll)
        return {match[1]: int(match[2] or 1) for match in split if match}
