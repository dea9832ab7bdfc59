"""The layers of a PSD, ORA or SVG file, in one form, and how they are laid on one another.

They are called plates here, since a layer is what a stage adds.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, widened
from parade.ink.reading.limits import MAX_LAYER_PIXELS, Unusable, require_size

NORMAL, ERASE, CLIP, ATOP, THROUGH = "normal", "dst-out", "dst-in", "src-atop", "pass-through"
STRIP = 128


@dataclass(frozen=True, eq=False)
class Plate:
    """Pixels, which are decoded only if they show, or else a group of plates from the bottom up."""

    name: str
    pixels: Callable[[], Picture] | None = None
    size: Size = (0, 0)
    corner: tuple[int, int] = (0, 0)
    children: tuple["Plate", ...] = ()
    opacity: float = 1.0
    blend: str = NORMAL
    visible: bool = True


@dataclass(frozen=True, eq=False)
class Stack:
    size: Size
    plates: tuple[Plate, ...]
    merged: Callable[[], Picture] | None = None
    """The whole picture as the file's own program shows it, where the file has that."""

    def __post_init__(self) -> None:
        sizes = [plate.size for plate in _showing(self.plates)]
        for size in (self.size, *sizes):
            require_size(*size)
        if sum(width * height for width, height in sizes) > MAX_LAYER_PIXELS:
            raise Unusable(
                f"its visible layers hold over {MAX_LAYER_PIXELS // 10**6} megapixels. Merge or hide some."
            )

    def painted(self, plates: Iterable[Plate], ground: tuple[int, ...] = (0, 0, 0, 0)) -> Picture:
        """The plates from the bottom up on a ground, as RGBA."""
        canvas = Image.new("RGBA", self.size, ground)
        for plate in plates:
            self._paint(canvas, plate)
        return np.array(canvas)

    def _paint(self, canvas: Image.Image, plate: Plate) -> None:
        if not plate.visible:
            return
        if plate.blend == THROUGH and plate.opacity == 1:
            for child in plate.children:
                self._paint(canvas, child)
            return
        pixels = plate.pixels() if plate.pixels else self.painted(plate.children)
        (x, y), (width, height) = plate.corner, self.size
        left, top, right, bottom = (
            max(x, 0),
            max(y, 0),
            min(x + pixels.shape[1], width),
            min(y + len(pixels), height),
        )
        if plate.blend == CLIP:
            left, top, right, bottom = 0, 0, width, height
        image = Image.fromarray(widened(pixels, 4))
        if plate.opacity < 1:
            image.putalpha(
                image.getchannel("A").point([round(a * max(plate.opacity, 0)) for a in range(256)])
            )
        # In strips, since blending is done in floating point.
        for row in range(top, bottom if left < right else top, STRIP):
            box = (left, row, right, min(row + STRIP, bottom))
            above = image.crop((left - x, row - y, right - x, box[3] - y))
            if plate.blend in (NORMAL, THROUGH):
                canvas.alpha_composite(above, box[:2])
            else:
                mixed = _blended(np.asarray(canvas.crop(box)), np.asarray(above), plate)
                canvas.paste(Image.fromarray((mixed.clip(0, 1) * 255 + 0.5).astype(np.uint8)), box)


def _showing(plates: Iterable[Plate]) -> Iterator[Plate]:
    for plate in plates:
        if plate.visible:
            yield plate
            yield from _showing(plate.children)


def _blended(below: Array, above: Array, plate: Plate) -> Array:
    """The W3C's compositing formulas, with psd-tools' blend functions."""
    (back, back_alpha), (front, alpha) = (np.split(p / np.float32(255), [3], 2) for p in (below, above))
    if plate.blend in (ERASE, CLIP):
        return np.dstack([back, back_alpha * (alpha if plate.blend == CLIP else 1 - alpha)])
    if plate.blend == ATOP:
        return np.dstack([back + (front - back) * alpha, back_alpha])
    from psd_tools.composite.blend import BLEND_FUNC
    from psd_tools.constants import BlendMode

    mode = BlendMode.__members__.get(plate.blend.upper().replace("-", "_"))
    if mode not in BLEND_FUNC:
        raise Unusable(f"layer {plate.name!r} has the blend mode {plate.blend!r}. Merge it down, or hide it.")
    front = front + (BLEND_FUNC[mode](back, front) - front) * back_alpha
    total = alpha + back_alpha * (1 - alpha)
    return np.dstack([back + (front - back) * alpha / np.maximum(total, 1e-6), total])
