"""Photoshop files, through psd-tools."""

import logging
import struct
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np

from parade.ink.picture import Picture
from parade.ink.reading.limits import require_layers, require_size
from parade.ink.reading.stack import Plate, Stack


def read_psd(content: bytes) -> Stack:
    from psd_tools import PSDImage

    logging.getLogger("psd_tools").setLevel(logging.CRITICAL)
    require_size(*struct.unpack(">II", content[14:22]))
    psd = PSDImage.open(BytesIO(content))
    layers = list(psd.descendants())
    require_layers(len(layers))

    def merged() -> Picture:
        return _rgba(psd.topil())

    plates = _plates(psd, psd.viewbox) if layers else (Plate("picture", merged, psd.size),)
    return Stack(psd.size, plates, merged if psd.has_preview() else None)


def _plates(group: Any, canvas: tuple[int, int, int, int]) -> tuple[Plate, ...]:
    """A clipped layer is painted with the one that it is clipped to."""
    return tuple(_plate(layer, canvas) for layer in group if not layer.clipping)


def _plate(layer: Any, canvas: tuple[int, int, int, int]) -> Plate:
    from psd_tools.constants import Tag

    name, blend = layer.name, layer.blend_mode.name.lower().replace("_", "-")
    left, top, right, bottom = layer.bbox
    require_size(right - left, bottom - top)
    is_plain = not (layer.has_mask() or layer.has_vector_mask() or layer.has_effects() or layer.clip_layers)
    opacity = layer.opacity * layer.tagged_blocks.get_data(Tag.BLEND_FILL_OPACITY, 255) / 255**2
    if is_plain and layer.is_group():
        return Plate(
            name, children=_plates(layer, canvas), opacity=opacity, blend=blend, visible=layer.visible
        )
    if is_plain and layer.has_pixels():
        # Many times faster than psd-tools' compositor, which the other layers need.
        pixels, size = cache(lambda: _rgba(layer.topil())), (right - left, bottom - top)
        return Plate(name, pixels, size, (left, top), opacity=opacity, blend=blend, visible=layer.visible)
    pixels, blend = cache(lambda: _rgba(layer.composite(canvas))), blend.replace("pass-through", "normal")
    return Plate(name, pixels, canvas[2:], blend=blend, visible=layer.visible)


def _rgba(image: Any) -> Picture:
    return np.zeros((1, 1, 4), np.uint8) if image is None else np.array(image.convert("RGBA"))
