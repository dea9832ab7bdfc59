"""Settings of tracing, editing and styling curves."""

from dataclasses import dataclass

from parade.errors import require_range
from parade.pipelines.settings.base import MAX_SIZE, Settings
from parade.pipelines.settings.files import require_choice

METHODS = ("auto", "lines", "subject", "edges")
STILLS = ("svg", "png")


@dataclass(frozen=True)
class TraceSettings(Settings):
    method: str = "auto"
    """`lines` finds a drawing's centre lines, `subject` the edges of a photo's subject, `edges` all edges.
    `auto` chooses, and takes an SVG's own shapes."""
    tolerance: float | None = None
    """How many pixels a curve may stray from its traced line. By default 6% of the pen's width."""
    detail: float = 1.0
    """More keeps more and fainter edges of a photo."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("method", self.method, METHODS)
        require_range("detail", self.detail, 0.1, 10)
        if self.tolerance is not None:
            require_range("tolerance", self.tolerance, 0.05, 100)


@dataclass(frozen=True)
class EditSettings(TraceSettings):
    format: str = "svg"
    """Of the files in an output folder. A single file's name says its own."""
    size: int | None = None
    """The longer side in pixels. By default the drawing's own, or 512 for an animation."""
    keep_canvas: bool = False
    """Let lines run off the edge instead of growing the canvas."""
    seconds: float = 3.0
    """An animation's length, there and back."""
    fps: int = 15

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("format", self.format, STILLS)
        require_range("seconds", self.seconds, 0.5, 20)
        require_range("fps", self.fps, 4, 50)
        if self.size is not None:
            require_range("size", self.size, 16, MAX_SIZE)


@dataclass(frozen=True)
class CurveStyleSettings(TraceSettings):
    starts: int = 6
    """Each is tried briefly, and the best goes on."""
    steps: int = 100
    """Passes through the network, for all the starts together."""
    size: int = 192
    """The drawing's longer side in pixels, as the network sees it."""
    style_scale: float = 1.0
    """The style picture's size against the drawing's. More gives larger spikes and bumps."""
    each: bool = False
    """Also find how strongly each rule acts on each path. Such rules fit this drawing alone."""
    weights: str = "vgg16"
    """`vgg16`, `vgg19` or a safetensors file."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("starts", self.starts, 1, 100)
        require_range("steps", self.steps, 2 * self.starts, 10_000)
        require_range("size", self.size, 32, 768)
        require_range("style_scale", self.style_scale, 0.25, 4)
