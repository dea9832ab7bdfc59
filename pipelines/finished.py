"""One new character, and its files."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from parade.errors import ParadeError
from parade.ink.export import cutter
from parade.ink.export.ora import encode_ora
from parade.ink.export.page import INCH, Page, Placed
from parade.ink.export.pdf import encode_pdf
from parade.ink.export.plotter import plotted
from parade.ink.export.raster import encode_print
from parade.ink.export.svg import encode_cuts, encode_svg
from parade.ink.figure import WHITE, Figure, painted
from parade.ink.files import encode_png, write_bytes
from parade.ink.geometry import Frame
from parade.ink.layer import Layer
from parade.ink.lift import lifted
from parade.ink.palette import Palette
from parade.ink.picture import Picture, blank, is_transparent, paper_colour, size_of
from parade.ink.render import inked
from parade.ink.silhouette import mask_of
from parade.pipelines.origin import recorded
from parade.pipelines.settings.files import FORMATS, FileSettings


@dataclass(frozen=True, eq=False)
class Finished:
    """One new character: a sketch, and the layers added to it, in the sketch picture's pixels."""

    name: str
    sketch: Picture
    outline: Layer
    """The sketch, traced."""
    layers: dict[str, Layer]
    origin: dict[str, Any]
    """What made it: `model` (a digest), `sketch` (a path, a name, or None), `number` and `settings`."""
    strokes: int
    """How many strokes were drafted."""
    kept: int
    """How many of those stand as drafted, not as the generator redrew them."""
    stage: str = "sketch"
    """What layered files call the sketch's own layer."""

    @cached_property
    def picture(self) -> Picture:
        return inked(self.sketch, list(self.layers.values()))

    @cached_property
    def figure(self) -> Figure:
        """All of it as strokes and shapes, the sketch too."""
        if not len(self.outline.strokes):
            raise ParadeError(
                f"{self.name}: it is a picture, not lines. Write it as PNG, in its own colours."
            )
        first = f"{self.stage} (drawn)" if self.stage in self.layers else self.stage
        return Figure.of({first: self.outline} | self.layers, paper_colour(self.sketch))

    def coloured(self, palette: Palette) -> Picture:
        """The picture in other colours. The sketch's lines are still its own pixels."""
        if palette == Palette():
            return self.picture
        image = Image.new("RGBA", size_of(self.sketch))
        for _, plane in self._planes(palette):
            image.alpha_composite(Image.fromarray(plane))
        return np.asarray(image if self._is_clear(palette) else image.convert("RGB"))

    def save(self, path: str | Path, **options: Any) -> None:
        """Write the format that the name ends in. `options` are the fields of `FileSettings`."""
        suffix = Path(path).suffix.lower()
        if suffix not in FORMATS.values():
            raise ParadeError(f"{path}: characters are saved as .png, .svg, .ora or .pdf. End the name so.")
        options.setdefault("format", suffix[1:])
        settings = FileSettings(**options)
        if suffix != FORMATS[settings.format]:
            raise ParadeError(
                f"{path}: the {settings.format} format's names end in {FORMATS[settings.format]}."
            )
        write_bytes(Path(path), self.encoded(settings))

    def encoded(self, settings: FileSettings) -> bytes:
        """The content of its file."""
        size, palette, origin = size_of(self.sketch), settings.colours(), recorded(self.origin, settings)
        dpi = max(size) * INCH / settings.print_mm if settings.print_mm else settings.dpi
        if settings.format == "png":
            return encode_print(Image.fromarray(self.coloured(palette)), dpi, origin)
        if settings.format == "ora":
            return encode_ora(self._planes(palette), self.coloured(palette), dpi, origin)

        figure = palette.on(self.figure).framed(Frame(INCH / dpi))
        page = Page(size[0] * INCH / dpi, size[1] * INCH / dpi, (Placed(figure),), None, origin)
        if settings.format == "plotter":
            return encode_svg(replace(page, placed=(Placed(plotted(figure)),)))
        if settings.format == "vinyl":
            return encode_cuts(page, cutter.of_lines(figure))
        if settings.format == "cutter":
            border = settings.border_mm
            roomy = replace(page, width=page.width + 2 * border, height=page.height + 2 * border)
            return encode_cuts(roomy, cutter.around(figure.framed(Frame(1, border, border)), border))
        # Plain white paper is left out, as vector drawings usually leave it.
        if not self._is_clear(palette) and (palette.ground or figure.paper != WHITE):
            page = replace(page, ground=palette.ground_for(figure.paper))
        return encode_svg(page) if settings.format == "svg" else encode_pdf(page)

    def _is_clear(self, palette: Palette) -> bool:
        return palette.transparent or (not palette.ground and is_transparent(self.sketch))

    def _planes(self, palette: Palette) -> Iterator[tuple[str, Picture]]:
        """Named RGBA layers from the bottom up, one at a time since each may be large."""
        size, figure = size_of(self.sketch), palette.on(self.figure)
        if not self._is_clear(palette):
            yield "paper", blank(size, np.array([*(palette.ground or figure.paper), 255]))
        for name, shapes in figure.beneath.items():
            yield name, painted(shapes, size, figure.pen.width)
        first, *added = figure.lines
        own = lifted(self.sketch, self.figure.pen.colour, palette.ink)
        own[mask_of(Layer.joined(list(self.layers.values())).hides, size) > 0, 3] = 0
        yield first, own
        for name in added:
            yield name, inked(blank(size, np.zeros(4)), [figure.lines[name]])

    def _repr_png_(self) -> bytes:
        return encode_png(self.picture)
