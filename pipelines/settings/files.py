"""Settings of what is written: colours, format and physical size."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from parade.errors import ParadeError, require_range
from parade.pipelines.settings.base import Settings
from parade.pipelines.settings.draw import DrawSettings

if TYPE_CHECKING:
    from parade.ink.palette import Palette
    from parade.ink.picture import Colour

PALETTES = {
    "savanna": ("#3d2817", "#f8efdc", "#f2bd5c,#cf7f3c,#f7d9a4,#a9b573"),
    "nursery": ("#5a5470", "#fdf8f3", "#fbd9a8,#f4b3ba,#b5ddd1,#c3cdf0"),
    "jungle": ("#10261e", "#3b7359", "#f4cd6b,#e58a4e,#f6ecd2,#a6cb8c"),
    "midnight": ("#0d1228", "#38488a", "#f7e3a3,#ee9d7f,#fbf6e9,#9ec3e6"),
    "candy": ("#4b1d3f", "#ffd9e2", "#fff7ee,#ff8fab,#ffd772,#8fdcd0"),
    "toile": ("#274b8f", "#f6f2e7", "#ffffff,#b9cbe8,#dfe8f5,#8ba7d6"),
    "chalk": ("#f4f1e8", "#25302d", "#34443f,#566b63,#42565e,#5e5148"),
}
"""Ink, ground and fills."""
FORMATS = {"png": ".png", "svg": ".svg", "ora": ".ora", "pdf": ".pdf"}
FORMATS |= dict.fromkeys(("plotter", "cutter", "vinyl"), ".svg")
UNITS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, '"': 25.4, "ft": 304.8, "'": 304.8}
NONE = ("none", "transparent")


def millimetres(name: str, length: str, low: float, high: float) -> float:
    """A length with its unit, such as 24in or 61cm, that must be from `low` to `high` millimetres."""
    match = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*([^\d\s]+)", length.strip().lower())
    if not match or match[2] not in UNITS:
        raise ParadeError(f"{name} is {length!r}; give a number and mm, cm, m, in or ft, as 24in or 60.5cm.")
    value = float(match[1]) * UNITS[match[2]]
    if not low <= value <= high:
        raise ParadeError(f"{name} is {length}; give a length from {low:,.0f} mm to {high:,.0f} mm.")
    return value


def require_choice(name: str, value: str, choices: Any) -> None:
    if value not in choices:
        raise ParadeError(f"{name} is {value!r}; choose from {', '.join(choices)}.")


@dataclass(frozen=True)
class ColourSettings(Settings):
    """A colour is a CSS name, `#rrggbb` or `rgb(r, g, b)`. Whatever is left empty stays as it was drawn."""

    palette: str = ""
    """One of `PALETTES`. The three below override its parts."""
    ink: str = ""
    fill: str = ""
    """One colour or several with commas between, or `none` for lines alone."""
    ground: str = ""
    """A colour, or `transparent`."""

    def __post_init__(self) -> None:
        given: Any = self.fill
        if isinstance(given, list | tuple):
            object.__setattr__(self, "fill", ",".join(map(str, given)))
        super().__post_init__()
        if self.palette:
            require_choice("palette", self.palette, PALETTES)
        self.colours()

    def colours(self) -> "Palette":
        from parade.ink.palette import Palette

        own = (self.ink, self.ground, self.fill)
        named = PALETTES.get(self.palette, own)
        ink, ground, fill = (
            first.strip().lower() or second for first, second in zip(own, named, strict=True)
        )
        fills = [] if fill in NONE else re.findall(r"(?:\([^)]*\)|[^,])+", fill)
        return Palette(
            ink=_colour("ink", ink) if ink else None,
            fills=tuple(_colour("fill", text) for text in fills),
            ground=_colour("ground", ground) if ground and ground not in NONE else None,
            transparent=ground in NONE,
            hollow=fill in NONE,
        )


@dataclass(frozen=True)
class FileSettings(ColourSettings):
    format: str = "png"
    """One of `FORMATS`."""
    dpi: float = 150
    print_size: str = ""
    """The longer side on paper, such as 12cm. By default, the pixels at `dpi`."""
    border: str = "2mm"
    """How far outside the ink the `cutter` format cuts."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("format", self.format, FORMATS)
        require_range("dpi", self.dpi, 10, 2400)
        _ = self.print_mm, self.border_mm

    @property
    def print_mm(self) -> float | None:
        return millimetres("print_size", self.print_size, 5, 5000) if self.print_size else None

    @property
    def border_mm(self) -> float:
        return millimetres("border", self.border, 0, 50)


@dataclass(frozen=True)
class DrawFileSettings(DrawSettings, FileSettings):
    """All that `parade draw` takes: what to draw, and how to write it."""


def _colour(name: str, text: str) -> "Colour":
    from PIL.ImageColor import getrgb

    # A shell takes # for the start of a comment, so it may be left out.
    text = re.sub(r"^(?=[0-9a-f]{6}$)", "#", text.strip())
    try:
        red, green, blue = getrgb(text)  # type: ignore[misc]
        bytes((red, green, blue))
    except ValueError as error:
        raise ParadeError(f"{name} is {text!r}; give an opaque colour, as navy or #1b2a49.") from error
    return red, green, blue
