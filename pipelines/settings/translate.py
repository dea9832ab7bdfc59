"""Settings of unpaired translation."""

from dataclasses import dataclass, fields, replace

from parade.errors import ParadeError, require_range
from parade.models.roses.plan import Plan
from parade.pipelines.settings.base import MAX_SIZE, Settings

PRESETS = {
    "quick": Plan(
        size=64,
        width=16,
        deep=False,
        crop=True,
        steps=5000,
        batch=4,
        learning_rate=0.015,
        averaging=0.99,
        rarity=0.75,
        disguise=0.5,
        noise=0.1,
        feedback=0.07,
        consistency=5,
        cycle=40,
        perceptual=0,
        recovery=2,
        diversity=0.15,
        outline=2,
        r1=0.02,
    ),
    "paper": Plan(
        size=256,
        width=128,
        deep=True,
        crop=False,
        steps=300_000,
        batch=7,
        learning_rate=2e-3,
        averaging=0.999,
        rarity=0,
        disguise=0,
        noise=0,
        feedback=1,
        consistency=10,
        cycle=20,
        perceptual=10,
        recovery=5,
        diversity=1,
        outline=0,
        r1=10,
    ),
}
SIZES = (16, 32, 64, 128, 256, 512)
FILMS = ("gif", "webp", "mp4")
STYLES = 6
MAX_STYLES = 1000


@dataclass(frozen=True)
class TranslatorSettings(Settings):
    """Of training. A setting that is left as None is the preset's; `Plan` says what each one means."""

    preset: str = "quick"
    """`quick` is for a CPU and some fifty pictures a side. `paper` is for a GPU and thousands."""
    minutes: float | None = None
    """If given, it takes the place of `steps`."""
    weights: str = "vgg16"
    """For the perceptual loss, if there is one: vgg16, vgg19 or a .safetensors file."""
    steps: int | None = None
    size: int | None = None
    width: int | None = None
    crop: bool | None = None
    batch: int | None = None
    learning_rate: float | None = None
    averaging: float | None = None
    rarity: float | None = None
    disguise: float | None = None
    noise: float | None = None
    feedback: float | None = None
    consistency: float | None = None
    cycle: float | None = None
    perceptual: float | None = None
    recovery: float | None = None
    diversity: float | None = None
    outline: float | None = None
    r1: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.preset not in PRESETS:
            raise ParadeError(f"preset is {self.preset!r}; choose from {', '.join(PRESETS)}.")
        if not isinstance(self.crop, bool | None):
            raise ParadeError(f"crop is {self.crop!r}; give true or false.")
        if self.size not in (None, *SIZES):
            raise ParadeError(f"size is {self.size}; choose from {', '.join(map(str, SIZES))}.")
        ranges = {
            "steps": (1, 100_000_000),
            "minutes": (0.01, 100_000),
            "width": (2, 128),
            "batch": (2, 32),
            "learning_rate": (1e-6, 1000),
            "averaging": (0, 0.99999),
            **dict.fromkeys(("rarity", "disguise", "noise", "feedback"), (0, 1)),
            **dict.fromkeys(
                ("consistency", "cycle", "perceptual", "recovery", "diversity", "outline", "r1"), (0, 1000)
            ),
        }
        for name, (low, high) in ranges.items():
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)

    @property
    def plan(self) -> Plan:
        """The preset, with these settings in place of its own."""
        given = {field.name: getattr(self, field.name, None) for field in fields(Plan)}
        return replace(PRESETS[self.preset], **{name: v for name, v in given.items() if v is not None})


@dataclass(frozen=True)
class TranslateSettings(Settings):
    """Of applying a model."""

    n: int | None = None
    """Random styles. By default none beside reference pictures, one for a film, and otherwise `STYLES`."""
    first: int = 0
    """The number of the first random style, so that any one can be made alone."""
    between: int = 0
    """Blends to put between each style and the next."""
    reverse: bool = False
    """From domain B to domain A."""
    size: int | None = None
    """The longer side of a result. By default the model's own scale or, with `keep_lines`, the input's."""
    keep_lines: bool = False
    """Lay the input's lines over the result."""
    film: str = ""
    """One of `FILMS`; by default mp4 for a video and gif for an animation. A still loops its styles."""
    fps: int | None = None
    """If given, the still inputs are the frames of one film, at this rate."""

    def __post_init__(self) -> None:
        super().__post_init__()
        ranges = {
            "n": (1, MAX_STYLES),
            "first": (0, 2**40),
            "between": (0, MAX_STYLES),
            "size": (16, MAX_SIZE),
            "fps": (1, 50),
        }
        for name, (low, high) in ranges.items():
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)
        if self.film not in ("", *FILMS):
            raise ParadeError(f"film is {self.film!r}; choose from {', '.join(FILMS)}.")


@dataclass(frozen=True)
class TranslatorScoreSettings(Settings):
    n: int = 16
    """Styles for each input."""
    reverse: bool = False
    """From domain B to domain A."""
    weights: str = "vgg16"
    """The pretrained features: vgg16, vgg19 or a .safetensors file."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("n", self.n, 2, 100)
