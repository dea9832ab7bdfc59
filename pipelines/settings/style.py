"""Settings of neural style transfer, and of training its decoder."""

from dataclasses import dataclass

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.base import MAX_SIZE, Settings, names
from parade.pipelines.settings.files import require_choice

METHODS = ("gatys", "swap", "adain")
POOLINGS = ("max", "average")
PRESETS = ("painting", "cartoon")
USUAL_SIZE = 512
MAX_STYLES = 16


@dataclass(frozen=True)
class NetworkSettings(Settings):
    weights: str = "vgg16"
    """`vgg16`, `vgg19`, or a safetensors file of either."""
    pooling: str = "max"
    """`max` gives crisper edges, `average` a softer picture."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("pooling", self.pooling, POOLINGS)


@dataclass(frozen=True)
class StyleSettings(NetworkSettings):
    method: str = ""
    """One of `METHODS`. By default gatys, or adain if there is a `decoder`."""
    preset: str = "painting"
    """`cartoon` gives flat colour and clear lines."""
    decoder: str = ""
    """A file from `train_decoder`, with which adain takes one pass."""
    size: int | None = None
    """The result's longer side. By default the content's, or `USUAL_SIZE` if that is less."""
    paint_size: int = USUAL_SIZE
    """The side of the largest square that is worked on whole. A larger result is enlarged from that."""
    dpi: float = 150
    strength: float = 1.0
    """From 0, the content as it is, to 1, the style in full."""
    blend: tuple[float, ...] = ()
    """Each style's share. By default they are equal."""
    style_scale: float = 1.0
    """The painting's size beside the content's: 2 has larger brush strokes, 0.5 finer ones."""
    content_weight: float = 1.0
    """This and the next two multiply the method's usual weights. More keeps more of the content."""
    style_weight: float = 1.0
    tv_weight: float = 1.0
    """Of total variation. More is smoother."""
    effort: float = 1.0
    """Multiplies the number of steps, and so the time."""
    colours: int = 16
    """Of a cartoon."""
    keep_colours: bool = False
    keep_lines: bool = False
    figure_only: bool = False
    """Leave the paper around a drawing as it is. Transparency is always kept."""
    seamless: bool | None = None
    """Whether opposite edges must join. By default they do if the content's do."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("method", self.chosen, METHODS)
        require_choice("preset", self.preset, PRESETS)
        if self.decoder and self.chosen != "adain":
            raise ParadeError(f"A decoder is for the method adain, not {self.method}. Leave one of them out.")
        if not isinstance(self.seamless, bool | None):
            raise ParadeError(f"seamless is {self.seamless!r}; give true or false.")
        limits = {"size": (16, MAX_SIZE), "paint_size": (128, 1536), "dpi": (1, 2400), "strength": (0, 1)}
        limits |= dict.fromkeys(("content_weight", "style_weight", "tv_weight"), (0, 1000))
        others = {"style_scale": (0.25, 2.0), "effort": (0.01, 100.0), "colours": (2.0, 32.0)}
        for name, (low, high) in (*limits.items(), *others.items()):
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)
        try:
            object.__setattr__(self, "blend", tuple(map(float, names(self.blend))))
        except ValueError as error:
            raise ParadeError(f"blend is {self.blend!r}; give a number for each style, as in 3,1.") from error
        for share in self.blend:
            require_range("a share of blend", share, 0.001, 1000)

    @property
    def chosen(self) -> str:
        return self.method or ("adain" if self.decoder else "gatys")

    def shares(self, count: int) -> list[float]:
        """Of `count` styles. They add up to 1."""
        if not count and self.preset != "cartoon":
            raise ParadeError("There is no style. Give a painting after the content, or --preset cartoon.")
        require_range("the number of styles", count, 0, MAX_STYLES)
        if self.blend and len(self.blend) != count:
            raise ParadeError(f"blend has {len(self.blend)} shares for {count} styles; give one for each.")
        return [share / (sum(self.blend) or count) for share in self.blend or [1] * count]


@dataclass(frozen=True)
class DecoderSettings(NetworkSettings):
    minutes: float = 10
    steps: int | None = None
    """Train for this many steps instead, which gives the same decoder each time."""
    crop: int = 80
    """The side of the piece that each step learns from, rounded down to a multiple of 16."""
    learning_rate: float = 0.002

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("minutes", self.minutes, 0.01, 10_000)
        require_range("steps", 1 if self.steps is None else self.steps, 1, 10_000_000)
        require_range("crop", self.crop, 32, 512)
        require_range("learning_rate", self.learning_rate, 1e-6, 0.1)
