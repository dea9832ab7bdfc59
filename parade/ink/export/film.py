"""Looping animations, as GIF and WebP."""

import io

import numpy as np
from PIL import Image

from parade.ink.export.origin import Origin, record

SAMPLED = 8
"""A GIF's colours are chosen from this many of its frames."""


def encode_webp(frames: list[Image.Image], fps: float, origin: Origin) -> bytes:
    file = io.BytesIO()
    xmp = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><!--{record(origin).replace("--", "-%2D")}--></x:xmpmeta>'
    options = {"duration": _durations(len(frames), fps, 1), "loop": 0, "quality": 85, "method": 2}
    frames[0].save(file, "WEBP", save_all=True, append_images=frames[1:], xmp=xmp.encode(), **options)
    return file.getvalue()


def encode_gif(frames: list[Image.Image], fps: float, origin: Origin) -> bytes:
    """With one palette and no dithering, so that flat colour does not flicker."""
    sample = np.vstack([np.asarray(frame.convert("RGB")) for frame in frames[:: -(-len(frames) // SAMPLED)]])
    palette = Image.fromarray(sample).quantize(127, Image.Quantize.MEDIANCUT)
    colours = (palette.getpalette() or [])[: 3 * 127]
    clear = len(colours) // 3

    def indexed(frame: Image.Image) -> Image.Image:
        image = frame.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        if frame.mode == "RGBA":
            image.paste(clear, mask=Image.fromarray(np.asarray(frame)[..., 3] < 128))
        image.putpalette([*colours, 255, 0, 255])
        return image

    file, (first, *rest) = io.BytesIO(), map(indexed, frames)
    options = {"duration": _durations(len(frames), fps, 10), "loop": 0, "optimize": False}
    if frames[0].mode == "RGBA":
        options |= {"transparency": clear, "disposal": 2}
    first.save(file, "GIF", save_all=True, append_images=rest, comment=record(origin), **options)
    return file.getvalue()


def _durations(count: int, fps: float, tick: int) -> list[int]:
    """Milliseconds in whole ticks, which add up to the right length."""
    return [tick * int(ticks) for ticks in np.diff(np.round(np.arange(count + 1) * 1000 / fps / tick))]
