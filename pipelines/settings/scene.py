"""Settings of pictures with many characters: wallpaper and animation."""

from dataclasses import dataclass

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.files import ColourSettings, millimetres, require_choice
from parade.pipelines.settings.vary import WarpSettings

REPEATS = ("tossed", "half-drop", "brick", "grid", "mirror", "parade")
MOTIONS = ("parade", "morph")
FIGURE = 127.0
"""A figure's usual size in millimetres, where the tile has room."""
MAX_LENGTH = 30_000
MAX_FIGURES = 3_000
"""How many squares of a figure's size a tile may hold."""
MAX_PANEL = 100_000
MAX_FILM = 250_000_000
"""Pixels, in all the frames of an animation."""


@dataclass(frozen=True)
class CastSettings(WarpSettings, ColourSettings):
    draft_only: bool = False
    """Leave a model's networks out."""


@dataclass(frozen=True)
class WallpaperSettings(CastSettings):
    width: str = "24in"
    height: str = "24in"
    dpi: float = 150
    repeat: str = "tossed"
    """One of `REPEATS`."""
    figure: str = ""
    """A figure's longer side. By default 5in, or a third of the tile's shorter side if that is less."""
    gap: float = 0.08
    """The least space between figures, as a share of their size."""
    turn: float = 180
    """The most that a tossed figure is turned either way, in degrees."""
    n: int = 12
    """The most characters drawn for a tile or a panel. Any further figures are warped from these."""
    panels: int | None = None
    """Make this many endless panels instead of a tile."""
    panel: int | None = None
    """The number of the first, or only, endless panel."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("repeat", self.repeat, REPEATS)
        limits = {"dpi": (1, 2400), "gap": (0.01, 1), "turn": (0, 180), "n": (1, MAX_FIGURES)}
        for name, (low, high) in (limits | {"panels": (1, 200), "panel": (1, MAX_PANEL)}).items():
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)
        (width, height), figure = self.size_mm, self.figure_mm
        largest = min(width / 2, height / 2 if self.repeat == "tossed" else height)
        if figure > largest * 1.001:
            raise ParadeError(
                f"figure is {self.figure}; at this width and height, give up to {largest:.0f}mm."
            )
        if width * height > MAX_FIGURES * figure**2:
            raise ParadeError(
                f"{self.width} x {self.height} holds over {MAX_FIGURES:,} figures. Give a larger --figure."
            )

    @property
    def size_mm(self) -> tuple[float, float]:
        return millimetres("width", self.width, 10, MAX_LENGTH), millimetres(
            "height", self.height, 10, MAX_LENGTH
        )

    @property
    def figure_mm(self) -> float:
        if self.figure:
            return millimetres("figure", self.figure, 3, MAX_LENGTH)
        return min(FIGURE, min(self.size_mm) / 3)

    @property
    def numbers(self) -> range | None:
        """Of the endless panels, or None for a tile."""
        first = self.panel or 1
        return range(first, first + (self.panels or 1)) if self.panel or self.panels else None


@dataclass(frozen=True)
class AnimateSettings(CastSettings):
    motion: str = "parade"
    """One of `MOTIONS`."""
    n: int = 8
    """How many figures march, or how many variations one figure passes through."""
    size: int | None = None
    """The width in pixels: by default 960 for a parade, and 480 for a morph."""
    seconds: float | None = None
    """The length of the loop; by default, 1.2 for each of `n`."""
    fps: int = 20
    heading: str = "left"
    """The way that the first character faces as it was drawn, which is the way that all march."""
    first: int = 0
    """The number of the first character, which is the one that morphs."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("motion", self.motion, MOTIONS)
        require_choice("heading", self.heading, ("left", "right"))
        limits = {
            "n": (2, 100),
            "size": (64, 4096),
            "seconds": (0.5, 120),
            "fps": (2, 50),
            "first": (0, 10**6),
        }
        for name, (low, high) in limits.items():
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)
        if self.frames * self.pixels[0] * self.pixels[1] > MAX_FILM:
            raise ParadeError(
                f"The frames hold over {MAX_FILM // 10**6} megapixels. Lower --size, --seconds or --fps."
            )

    @property
    def frames(self) -> int:
        return max(2, round((self.seconds or 1.2 * self.n) * self.fps))

    @property
    def pixels(self) -> tuple[int, int]:
        if self.motion == "morph":
            return self.size or 480, self.size or 480
        return self.size or 960, (self.size or 960) // 3
