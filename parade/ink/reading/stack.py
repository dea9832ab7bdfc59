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
        top = Image.new("RGBA", self.size)
        pixels = plate.pixels() if plate.pixels else self.painted(plate.children)
        top.paste(Image.fromarray(widened(pixels, 4)), plate.corner)
        if plate.opacity < 1:
            top.putalpha(top.getchannel("A").point([round(a * max(plate.opacity, 0)) for a in range(256)]))
        if plate.blend in (NORMAL, THROUGH):
            canvas.alpha_composite(top)
            return
        # In strips, since blending is done in floating point.
        for y in range(0, self.size[1], 128):
            box = (0, y, self.size[0], min(y + 128, self.size[1]))
            below, above = (np.asarray(image.crop(box)) / np.float32(255) for image in (canvas, top))
            mixed = _blended(below, above, plate)
            canvas.paste(Image.fromarray((mixed.clip(0, 1) * 255 + 0.5).astype(np.uint8)), box)


def _showing(plates: Iterable[Plate]) -> Iterator[Plate]:
    for plate in plates:
        if plate.visible:
            yield plate
            yield from _showing(plate.children)


def _blended(below: Array, above: Array, plate: Plate) -> Array:
    """The W3C's compositing formulas, with psd-tools' blend functions."""
    (back, back_alpha), (front, alpha) = ((p[..., :3], p[..., 3:]) for p in (below, above))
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
