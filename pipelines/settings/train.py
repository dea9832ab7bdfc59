"""Settings of training."""

from dataclasses import dataclass

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.base import Settings, names


@dataclass(frozen=True)
class Preset:
    """What a preset gives to the settings that are left unset."""

    steps: int
    width: int
    learning_rate: float
    checkpoint_seconds: float


EXPERIMENT_SEEDS = 3

PRESETS = {
    "quick": Preset(steps=2000, width=16, learning_rate=1e-3, checkpoint_seconds=10),
    # Its steps are 200 epochs of the default 400 pairs; a checkpoint is 700 MB.
    "paper": Preset(steps=80_000, width=64, learning_rate=2e-4, checkpoint_seconds=300),
}


@dataclass(frozen=True)
class TrainSettings(Settings):
    preset: str = "quick"
    """`quick` redraws a draft with a small network. `paper` is Hesse's pix2pix on whole pictures."""
    steps: int | None = None
    """For each layer."""
    minutes: float | None = None
    """For the whole chain. If given, it takes the place of `steps`."""
    layers: tuple[str, ...] = ()
    """Train only these again, and keep the rest of the model that is in the folder."""
    direct: bool = False
    """Learn all the layers of lines in one step."""
    width: int | None = None
    """Channels of the generator's first block."""
    learning_rate: float | None = None
    reconstruction: float = 100.0
    """The weight of the reconstruction loss; the adversarial loss has 1."""
    batch: int = 8
    """Quick preset: crops in a step."""
    crop: int = 64
    """Quick preset: the side of a crop, in working pixels."""
    pairs: int = 400
    """Paper preset: the size of the fixed dataset that is made from drawings."""
    reverse: bool = False
    """For a folder of A|B pairs: learn A from B."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "layers", names(self.layers))
        if self.preset not in PRESETS:
            raise ParadeError(f"preset is {self.preset!r}; choose from {', '.join(PRESETS)}.")
        ranges = {
            "steps": (1, 100_000_000),
            "minutes": (0.01, 100_000),
            "width": (2, 96),
            "learning_rate": (1e-6, 1000),
            "reconstruction": (0, 10_000),
            "batch": (1, 256),
            "pairs": (1, 1_000_000),
        }
        for name, (low, high) in ranges.items():
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), low, high)
        if self.crop not in range(32, 257, 32):
            raise ParadeError(f"crop is {self.crop}; give a multiple of 32 up to 256.")

    @property
    def plan(self) -> Preset:
        """The preset, with these settings in place of its own."""
        preset = PRESETS[self.preset]
        return Preset(
            self.steps or preset.steps * (self.pairs if self.preset == "paper" else 400) // 400,
            self.width or preset.width,
            self.learning_rate or preset.learning_rate,
            preset.checkpoint_seconds,
        )
